"""What the tests of :forecast share."""
import base64
import contextlib
import json
import math
import os
import re
import subprocess

from program import DIRECTOR
from sweeping import SweepingTest


def band_of(title, text):
    found = re.search(title + r".*?8 in 10: ([\d.]+) to (more than )?([\d.]+)", text)
    return (float(found[1]), math.inf if found[2] else float(found[3])) if found else None


class Game:
    """`director serve`, which a console can attach to."""

    def __init__(self, process, environment):
        self.process, self.environment = process, environment
        self.address = "--connect=" + re.search(r"127.0.0.1:(\d+)", process.stderr.readline())[1]

    def call(self, method, **params):
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        print(json.dumps(request), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())["result"]

    def restore(self, path):
        self.call("restore", save=base64.b64encode(path.read_bytes()).decode())


class ForecastingTest(SweepingTest):
    def console(self, source, script, *arguments, **options):
        if isinstance(source, Game):
            source, options["env"] = source.address, source.environment
        return self.director("console", source, "--strict", *arguments, stdin=script, **options)

    @contextlib.contextmanager
    def game(self, rules):
        environment = {**os.environ, "DIRECTOR_TOKENS": str(self.folder)}
        with subprocess.Popen([DIRECTOR, "serve", rules, "--stdio", "--console", "0"],
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                              text=True, env=environment) as process:
            yield Game(process, environment)
            process.stdin.close()
