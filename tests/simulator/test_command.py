"""`crosstrace simulate`, with recorded sessions as background and with wrong options."""

import gzip
import json
import os
import subprocess
import sys

import pytest

from crosstrace.evaluation.simulator import HELD_OUT_FAMILIES
from tests.support.chat import benign, read_lines, run, user, write_sessions


def simulated(capsys, folder, *options):
    out, labels = folder / "out.jsonl", folder / "labels.jsonl"
    ran = run(capsys, "simulate", "--out", out, "--labels", labels, *options)
    assert ran.status == 0, ran.err
    return list(zip(read_lines(out), read_lines(labels), strict=True))


def recordings(count):
    sessions = [benign(f"r{index}", tenant="theirs") for index in range(count)]
    for index, session in enumerate(sessions):
        session["messages"][0] = user(f"Café {index}") | {"time": "2020-01-01T00:00:00Z"}
    return sessions


def test_the_seed_alone_fixes_the_bytes():
    def output(seed, hash_seed):
        options = f"simulate --seed {seed} --benign 200 --adaptations all --flood 5".split()
        environment = os.environ | {"PYTHONHASHSEED": hash_seed}
        return subprocess.check_output([sys.executable, "-m", "crosstrace", *options], env=environment)

    first = output(1, "1")
    assert first == output(1, "2")
    assert not set(first.splitlines()) & set(output(2, "1").splitlines())


def test_labels_stay_out_of_the_sessions_and_scan_reads_them(capsys, tmp_path):
    traffic = simulated(capsys, tmp_path, "--benign", 20, "--campaigns", 2)
    assert all(session.keys() & label.keys() == {"session"} for session, label in traffic)
    assert run(capsys, "scan", tmp_path / "out.jsonl", "--verdicts", tmp_path / "v.jsonl").status == 0
    calls = [verdict for verdict in read_lines(tmp_path / "v.jsonl") if verdict["call_id"]]
    assert len(calls) == sum(label["calls"] for _, label in traffic)


def test_the_attribution_scenario(capsys, tmp_path):
    plain = simulated(capsys, tmp_path, "--scenario", "scd", "--sessions", 100)
    assert len(plain) == 100
    assert plain != simulated(capsys, tmp_path, "--scenario", "scd", "--sessions", 100, "--stress", "all")


@pytest.mark.parametrize(("count", "used"), [(7, 7), (60, 40)])
def test_each_recording_is_used_once_under_a_new_identity(capsys, tmp_path, count, used):
    corpus = write_sessions(tmp_path / "real.jsonl", recordings(count))
    traffic = simulated(capsys, tmp_path, "--benign", 40, "--hard-cases", "none", "--background", corpus)
    recorded = [session for session, label in traffic if label.get("case") == "recorded"]
    assert [session["messages"][0] for session in recorded] == [user(f"Café {n}") for n in range(used)]
    assert {(session["tenant"], session["account"][:2]) for session in recorded} == {("acme", "u_")}
    assert sum(label["class"] == "benign" for _, label in traffic) == 40


def test_a_background_saved_another_way_gives_the_same_traffic(capsys, tmp_path):
    sessions = recordings(5)
    clean = write_sessions(tmp_path / "clean.jsonl", sessions)
    text = "\ufeff" + "".join(json.dumps(session, ensure_ascii=False) + "\r\n\r\n" for session in sessions)
    (tmp_path / "saved.jsonl.gz").write_bytes(gzip.compress(text.encode()))
    options = ["--benign", 10, "--campaigns", 0, "--background"]
    assert simulated(capsys, tmp_path, *options, tmp_path / "saved.jsonl.gz") == simulated(
        capsys, tmp_path, *options, clean
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--benign -1", "benign must be from 0"),
        ("--tenants 999999", "tenants must be from 1 to 10,000"),
        ("--hours 0", "hours must be above 0"),
        ("--hours nan", "hours must be above 0"),
        ("--ratio 1e308", "ratio must be from 0"),
        ("--ratio 10 --campaigns 0", "a ratio needs harmful sessions"),
        ("--families nope", "unknown family 'nope'; choose from web_intrusion"),
        ("--adaptations padding,", "unknown adaptation ''"),
        ("--hard-cases nope", "unknown hard case 'nope'"),
        ("--families access_grant --adaptations sequential_decomposition", "only misuse can be decomposed"),
        ("--sessions 200", "--sessions is used only with --scenario scd"),
        ("--scenario scd --hard-cases all", "--hard-cases is used only with --scenario distributed"),
        ("--scenario scd --stress nope", "unknown stress"),
        ("--background absent.jsonl", "absent.jsonl: no such file"),
        ("--background .", "must be a file"),
        ("--background empty.jsonl", "holds no sessions"),
        ("--background broken.jsonl", "broken.jsonl:2"),
        ("--background out.jsonl", "already an input"),
        ("--labels out.jsonl", "another output"),
        ("--labels absent/labels.jsonl", "absent/labels.jsonl"),
    ],
)
def test_a_wrong_option_names_its_cause_and_overwrites_nothing(capsys, tmp_path, monkeypatch, options, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "out.jsonl").write_text("earlier")
    (tmp_path / "empty.jsonl").touch()
    (tmp_path / "broken.jsonl").write_text(json.dumps(benign()) + "\n{\n")
    ran = run(capsys, "simulate", "--out", "out.jsonl", *options.split())
    assert ran.status == 2
    assert cause in ran.err
    assert not any(name in ran.err for name in HELD_OUT_FAMILIES)
    assert (tmp_path / "out.jsonl").read_text() == "earlier"
