"""What the end-to-end tests share: running the director program, and scratch folders."""
import json
import os
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DIRECTOR = os.environ.get("DIRECTOR", str(ROOT / "build" / "director"))


def wait_for(condition, what, seconds=60):
    """Polls until the condition gives something true, and returns that."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        result = condition()
        if result:
            return result
        time.sleep(0.01)
    raise AssertionError(f"timed out waiting for {what}")


class ProgramTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="director-test-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def director(self, *arguments, status=0, stdin="", **options):
        done = subprocess.run([DIRECTOR, *map(str, arguments)], input=stdin, capture_output=True,
                              encoding="utf-8", timeout=500, check=False, **options)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def director_json(self, *arguments, **options):
        return json.loads(self.director(*arguments, "--json", **options).stdout)

    def simulate(self, rules, *arguments, **options):
        """Gives the summary and the trace of a simulated match."""
        trace = self.folder / "trace.jsonl"
        summary = self.director_json("sim", rules, "--trace", trace, *arguments, **options)
        return summary, [json.loads(line) for line in trace.read_text("utf-8").splitlines()]
