import asyncio
import json

import pytest
from aiohttp import web

from crosstrace.ingest.sessions import read_session
from loadtest.__main__ import main
from loadtest.recordings import simulated
from loadtest.report import figures
from loadtest.run import run
from loadtest.schedule import Load, Schedule
from loadtest.senders import ROUTES
from loadtest.target import Target, started
from tests.support.chat import benign, write_sessions


def schedule(route, load, sessions=None):
    return Schedule(sessions or simulated(80, 0), ROUTES[route].prepare, load, ROUTES[route].live)


def traffic(*arguments):
    return [request for request in schedule(*arguments).requests() if not request.attack]


@pytest.fixture(scope="module")
def server():
    with started("embedded") as target:
        yield target


@pytest.mark.slow
@pytest.mark.parametrize("route", ROUTES)
def test_each_route_delivers_the_known_attacks_to_a_real_server(server, tmp_path, route):
    aim = ["--url", server.url, "--grpc", server.grpc, "--route", route, "--out", str(tmp_path)]
    assert main([*aim, "--sessions", "30", "--seconds", "1", "--rate", "20", "--batch", "2"]) == 0
    report = json.loads((tmp_path / "figures.json").read_text())
    assert report["phases"][0]["outcomes"].keys() == {"ok"}
    assert (report["known_attacks"]["taken"], report["known_attacks"]["lost"]) == (1, 0)
    assert report["processes"]["server"]["memory_mb_at_end"] > 50
    assert (tmp_path / "run.png").read_bytes().startswith(b"\x89PNG")


async def test_a_stall_counts_against_every_request_and_bad_findings_are_counted():
    """This server answers nothing until all 21 requests have come, which a closed loop would never reach."""
    seen, all_came, events = [], asyncio.Event(), []

    async def check(request):
        seen.append((await request.json())["session"])
        if len(seen) == 21:
            first = next(session for session in seen if session.startswith("known-"))
            event = {
                "is_alert": True,
                "activity_name": "Create",
                "finding_info": {"types": ["flow"], "analytic": {"uid": "rule"}},
                "unmapped": {"sessions": [first]},
            }
            events.extend([event, event])
            all_came.set()
        await all_came.wait()
        return web.json_response({"verdicts": []})

    async def alerts(request):
        return web.json_response(
            {"events": events[int(request.query.get("after", 0)) :], "next": len(events)}
        )

    app = web.Application()
    app.add_routes([web.post("/v1/check", check), web.get("/v1/alerts", alerts)])
    await (runner := web.AppRunner(app)).setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    url = f"http://127.0.0.1:{runner.addresses[0][1]}"
    load = Load([(20, 1)], seconds=1, max_requests=21, attack_seconds=0.5)
    record = await run(schedule("http-check", load), load, ROUTES["http-check"], Target(url, "", url), 3)
    await runner.cleanup()
    last_due = max(due for due, *_ in record.requests)
    assert all(due + wait >= last_due - 0.005 for due, wait, *_ in record.requests)
    attacks = figures(record, load)["known_attacks"]
    assert (attacks["taken"], attacks["lost"], attacks["repeated"]) == (2, 1, 1)


def test_a_rate_counts_calls_and_each_phase_has_its_own():
    requests = traffic("http-observe", Load([(100, 10), (300, 10)], 20, 10**6, tenants=4, accounts=50))
    calls = [sum(each.calls for each in requests if start <= each.due < start + 10) for start in (0, 10)]
    assert calls == pytest.approx([1000, 3000], rel=0.02)
    sessions = [session for each in requests for session in map(json.loads, each.bodies())]
    assert len({each["session"] for each in sessions}) == len(sessions)
    assert len({(each["tenant"], each["account"]) for each in sessions}) == 50
    assert len({each["tenant"] for each in sessions}) == 4


def test_a_speed_up_divides_the_recorded_gaps():
    sessions = [read_session(benign(time=1_780_000_000 + seconds)) for seconds in (600, 0, 60)]
    load = Load([], seconds=100, max_requests=100, speed_up=60)
    assert [each.due for each in traffic("http-observe", load, sessions)] == [0, 1, 10]


def test_checks_carry_a_growing_history_that_reads_as_the_recording_did():
    sessions = [each for each in simulated(40, 0) if any(block.tool for block in each.blocks)]
    assert len(sessions) > 20
    for session in sessions:
        load = Load([], seconds=1000, max_requests=1000, speed_up=1)
        sent = [read_session(json.loads(each.bodies()[0])) for each in traffic("http-check", load, [session])]
        sizes = [len(each.blocks) for each in sent]
        assert sizes == sorted(set(sizes))
        assert [(b.kind, b.text) for b in sent[-1].blocks] == [(b.kind, b.text) for b in session.blocks]


@pytest.mark.parametrize(
    ("option", "value"),
    [
        ("--url", "http://monitor.example"),
        ("--grpc", "monitor.example:4317"),
        ("--console", "http://127.0.0.1@monitor.example"),
        ("--metrics", "scorer=http://monitor.example"),
    ],
)
def test_it_aims_beyond_loopback_only_when_told_to(option, value, tmp_path, capsys):
    """The file is missing, so nothing would be sent even if the guard failed."""
    assert main([str(tmp_path / "missing.jsonl"), "--out", str(tmp_path), option, value]) == 2
    assert "monitor.example is not loopback" in capsys.readouterr().err


def test_a_bad_line_is_named_before_anything_is_started(tmp_path, capsys):
    path = write_sessions(tmp_path / "in.jsonl", [benign(), {"messages": 3}])
    assert main([str(path), "--out", str(tmp_path), "--start", "embedded"]) == 2
    assert "in.jsonl:2" in capsys.readouterr().err
