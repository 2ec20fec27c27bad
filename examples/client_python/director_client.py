"""A client for `director serve`, using only the standard library. Copy it into your own game."""
import json
import subprocess
from collections import deque
from types import TracebackType
from typing import Any

Json = dict[str, Any]


class DirectorError(Exception):
    """The director refused a request, which therefore changed nothing."""

    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = code


class Director:
    """Runs the director as a child process, and speaks JSON-RPC on its standard streams."""

    def __init__(self, rules: str, *options: str, program: str = "director") -> None:
        self._process = subprocess.Popen([program, "serve", rules, "--stdio", *options],
                                         stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                         encoding="utf-8")
        self._last_id = 0
        #: The latest notifications, once `subscribe` has been called.
        self.notifications: deque[Json] = deque(maxlen=1000)

    def call(self, method: str, **params: Any) -> Any:
        """Sends one request and gives its result."""
        requests, answers = self._process.stdin, self._process.stdout
        assert requests and answers
        self._last_id += 1
        request = {"jsonrpc": "2.0", "id": self._last_id, "method": method, "params": params}
        requests.write(json.dumps(request, allow_nan=False) + "\n")
        requests.flush()
        for line in answers:
            message = json.loads(line)
            if "error" in message:
                raise DirectorError(message["error"]["code"], message["error"]["message"])
            if "result" in message:
                return message["result"]
            self.notifications.append(message)
        raise ConnectionError(f"the director exited with status {self._process.wait()}")

    def close(self) -> None:
        """Ends the director's input, which is how it knows to stop."""
        self._process.communicate()

    def __enter__(self) -> "Director":
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None,
                 traceback: TracebackType | None) -> None:
        self.close()
