import re
import signal
import subprocess
import sys

import httpx
import pytest

from tests.support.chat import run

pytestmark = pytest.mark.slow


def test_the_demo_shows_all_three_and_ignores_the_users_settings(capsys, monkeypatch):
    monkeypatch.setenv("CROSSTRACE_SCORER__POLICY", "no-such-policy.yaml")
    ran = run(capsys, "demo")
    assert ran.status == 0
    _, hijack, split, linked = re.split(r"\n\d\. ", ran.out)
    assert re.search(r"read .*\n(.*\n)?    sent .*\n    to ", hijack)
    alone, pooled = zip(*re.findall(r"^  u_\w+ +(\w+) +(\w+)", split, re.MULTILINE), strict=True)
    assert "blocked" not in alone
    assert "blocked" in pooled
    assert re.search(r"agents   \S+, \S+", linked)
    harmless, blocked = map(int, re.search(r"of (\d+) harmless +\d+ +(\d+)", linked).groups())
    assert blocked <= harmless // 100


def test_serve_puts_the_same_findings_in_the_console():
    command = [sys.executable, "-m", "crosstrace", "demo", "--serve", "--no-browser", "--http", "127.0.0.1:0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            story = ""
            while not (announced := re.search(r"The console is at (\S+)", story)):
                line = server.stdout.readline()
                assert line, story
                story += line
            shown = re.findall(r"^  ([0-9a-f]{16})  ", story, re.MULTILINE)
            with httpx.Client(base_url=announced[1], trust_env=False) as http:
                assert [http.get(f"/v1/findings/{each}").status_code for each in shown] == [200, 200]
        finally:
            server.send_signal(signal.SIGINT)
    assert server.returncode == 0
