"""A real `crosstrace serve` with settings of its own, which a test may kill."""

import json
from contextlib import contextmanager

from scripts.local.server import Server
from tests.support.live import PATIENT


class Embedded(Server):
    def restart(self):
        self.kill()
        self.start()
        self.wait_ready()

    def call(self, path, body=None, key=""):
        method = "GET" if body is None else "POST"
        response = self.http.request(method, f"/v1/{path}", json=body, headers={"x-api-key": key})
        assert response.is_success, response.text
        return response.json()

    def check(self, session, key=""):
        """Return the decision on the session's last call."""
        last = max(place for place, message in enumerate(session["messages"]) if "tool_calls" in message)
        proposed = session | {"messages": session["messages"][: last + 1]}
        return self.call("check", proposed, key)["verdicts"][0]["decision"]


@contextmanager
def serving(folder, **settings):
    (folder / "settings.json").write_text(json.dumps({"serve": PATIENT} | settings))
    server = Embedded(folder, folder / "settings.json")
    try:
        server.restart()
        yield server
    finally:
        server.kill()
