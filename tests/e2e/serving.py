"""What the tests of the service share: a running server, and clients of it."""
import json
import os
import socket
import subprocess
from pathlib import Path

from program import DIRECTOR, ProgramTest, wait_for

RULES = """
director.facts { player = { health = 100 }, world = { alarm = false } }
local knobs = director.params { strength = { 5, min = 0, max = 50 } }
director.tempo { { "calm", duration = 2 }, { "storm", duration = math.huge } }
director.area { min = 3, radius = 10, sight = 0 }
director.kind("walker")
director.queue("wanderers", { cap = { storm = 3 }, every = 0.2 })
director.intensity_rule("hurt", {
  on = "damage",
  run = function(_, event) return event.amount end,
})
director.behaviour_rule("alarm", {
  on = "enter:storm",
  run = function() director.signal("music", { strength = knobs.strength }) end,
})
"""
PLAYER = {"id": 1, "x": 0.5, "y": 0.5}


class Client:
    def __init__(self, requests, answers):
        self.requests, self.answers = requests, answers
        self.notifications = []
        self.last_id = 0

    def send(self, line):
        self.requests.write((line.encode() if isinstance(line, str) else line) + b"\n")
        self.requests.flush()

    def exchange(self, line):
        self.send(line)
        while True:
            message = json.loads(self.answers.readline())
            if "method" not in message:
                return message
            self.notifications.append(message)

    def ask(self, method, **params):
        self.last_id += 1
        answer = self.exchange(json.dumps(
            {"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}))
        assert answer["id"] == self.last_id, answer
        return answer

    def call(self, method, **params):
        answer = self.ask(method, **params)
        assert "error" not in answer, answer
        return answer["result"]

    def refusal(self, method, **params):
        answer = self.ask(method, **params)
        assert "result" not in answer, answer
        return answer["error"]

    def value(self, code, **params):
        return self.call("eval", code=code, **params)["values"][0]

    def play(self, steps, **params):
        return [command for _ in range(steps)
                for command in self.call("tick", dt=0.1, **params)["commands"]]

    def heard(self, method):
        """The params of each such notification so far."""
        self.call("methods")
        return [each["params"] for each in self.notifications if each["method"] == method]

    def wait_to_hear(self, method, count=1):
        wait_for(lambda: len(self.heard(method)) >= count, f"{count} {method} notifications")
        return self.heard(method)[count - 1]


class ServingTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.environment = {**os.environ, "DIRECTOR_TOKENS": str(self.folder / ".tokens"),
                            "DIRECTOR_HISTORY": str(self.folder / ".history")}
        self.rules = self.write("rules/main.lua", RULES).parent

    def start(self, *arguments):
        self.log = self.folder / ".log"
        with self.log.open("ab") as log:
            self.server = subprocess.Popen([DIRECTOR, "serve", *map(str, arguments)],
                                           stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                           stderr=log, env=self.environment, cwd=self.folder)
        self.addCleanup(self.stop, self.server)

    def stop(self, server):
        """A clean exit is also what tells that the sanitizers found no leak."""
        if server.returncode is None:
            server.terminate()
            server.communicate(timeout=60)
        self.assertEqual(server.returncode, 0, self.log.read_text())

    def serve(self, *options, rules=None):
        self.start(rules or self.rules, "--stdio", *options)
        client = Client(self.server.stdin, self.server.stdout)
        client.call("methods")
        return client

    def listen(self):
        self.start(self.rules, "--listen", 0, "--json")
        announcement = json.loads(self.server.stdout.readline())
        self.port, self.token_file = announcement["port"], Path(announcement["token_file"])

    def connect(self, trusted=True):
        connection = socket.create_connection(("127.0.0.1", self.port), timeout=60)
        client = Client(connection.makefile("wb", 0), connection.makefile("rb"))
        client.socket = connection
        client.send = lambda line: connection.sendall(
            (line.encode() if isinstance(line, str) else line) + b"\n")
        client.close = lambda: [each.close()
                                for each in (client.requests, client.answers, connection)]
        self.addCleanup(client.close)
        if trusted:
            client.call("auth", token=self.token_file.read_text())
        return client
