"""A real `crosstrace serve` on loopback."""

import json
import re
import subprocess
import sys
import time

import httpx


def eventually(condition, seconds=90):
    """Return the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never came about"
        time.sleep(0.05)
    return value


class Server:
    def __init__(self, folder, **settings):
        self.folder, self.url = folder, "http://127.0.0.1:0"
        (folder / "settings.yaml").write_text(json.dumps(settings))

    def start(self):
        """A restart keeps the state and the address."""
        options = ["--config", "settings.yaml", "--state", "state", "--grpc", "127.0.0.1:0"]
        command = [sys.executable, "-m", "crosstrace", "serve", "--http", self.url.removeprefix("http://")]
        log = self.folder / "log"
        with log.open("w") as errors, (self.folder / "out").open("a") as out:
            self._process = subprocess.Popen(command + options, cwd=self.folder, stdout=out, stderr=errors)

        def ready():
            assert self._process.poll() is None, log.read_text()
            return re.search(r'"http": "(\S+)", "event": "ready"', log.read_text())

        self.url = eventually(ready)[1]

    def kill(self):
        self._process.kill()
        self._process.wait()

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *exception):
        self.kill()

    def call(self, path, body=None, key=""):
        method = "GET" if body is None else "POST"
        response = httpx.request(method, f"{self.url}/v1/{path}", json=body, headers={"x-api-key": key})
        assert response.is_success, response.text
        return response.json()

    def check(self, session, key=""):
        """Return the decision on the session's last call."""
        last = max(place for place, message in enumerate(session["messages"]) if "tool_calls" in message)
        proposed = session | {"messages": session["messages"][: last + 1]}
        return self.call("check", proposed, key)["verdicts"][0]["decision"]
