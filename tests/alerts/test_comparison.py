import json
import re

import pytest

from tests.support.campaigns import split_attack
from tests.support.chat import benign, hijacked, run, write_sessions

POLICIES = {
    "observing": "mode: observe",
    "enforcing": "mode: enforce",
    "wary": "thresholds: {flag: 0.05, block: 0.2}",
    "excepting": "exceptions: [{id: archive, reason: our archive, tool: send_email}]",
}


@pytest.fixture
def scan(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in POLICIES.items():
        (tmp_path / name).write_text(text)
    write_sessions(tmp_path / "traffic", [benign(), hijacked(), hijacked(), *split_attack()])
    return lambda *options: run(capsys, "scan", "traffic", *options)


@pytest.mark.parametrize("new", ["enforcing", "wary", "excepting"])
def test_compare_lists_once_each_verdict_in_which_two_separate_scans_differ(scan, new):
    before, after = (
        [json.loads(line) for line in scan("--policy", name, "--verdicts", "-").out.splitlines()]
        for name in ("observing", new)
    )
    differing = [
        (now["session"], now["call_id"])
        for then, now in zip(before, after, strict=True)
        if (then["decision"], then["enforced"]) != (now["decision"], now["enforced"])
    ]
    ran = scan("--policy", new, "--compare", "observing", "--verdicts", "-")
    assert re.findall(r"session (\S+) .* call (\w+),", ran.err) == differing != []
    assert [json.loads(line) for line in ran.out.splitlines()] == after


@pytest.mark.parametrize(("new", "old"), [("excepting", "observing"), ("observing", "excepting")])
def test_an_exception_is_named_whether_it_is_added_or_taken_away(scan, new, old):
    assert re.search(r"call c3, .*, exception archive\n", scan("--policy", new, "--compare", old).out)


def test_a_missing_old_policy_is_named_before_any_work(scan):
    ran = scan("--policy", "wary", "--compare", "absent", "--verdicts", "-")
    assert (ran.status, ran.out, "absent" in ran.err) == (2, "", True)
