import pytest

from tests.support.findings import START_MS, finding, step


@pytest.fixture
def desk(open_desk):
    return open_desk(flood_findings=3, flood_seconds=60)


def burst(count, first_second=0, **fields):
    seconds = range(first_second, first_second + count)
    return [finding(f"f{second}", [step(f"s{second}", second)], **fields) for second in seconds]


def sizes(desk):
    return sorted(row["counts"]["steps"] for row in desk.get("findings")["findings"])


def test_a_flood_becomes_one_finding_that_counts_and_keeps_every_step(desk):
    for _ in range(2):
        desk.add(*burst(200))
    desk.alerts.tick(START_MS + 10_000)
    assert sizes(desk) == [1, 1, 1, 197]
    assert [event["count"] for event in desk.events()] == [1, 1, 1, 1, 197]
    assert desk.events()[-1]["message"].startswith("Flood: ")
    assert desk.get("sessions", id="s150")["steps"][0]["reasons"]


def test_a_looping_session_is_one_finding_with_a_count(desk):
    desk.add(*(finding(steps=[step("loop", number)]) for number in range(300)))
    desk.alerts.tick(START_MS + 10_000)
    assert [event["count"] for event in desk.events()] == [1, 300]


def test_noise_buries_no_other_rule_severity_agent_or_tenant(desk):
    others = [
        finding("rule", rule="other"),
        finding("severity", severity="SEVERITY_CRITICAL"),
        finding("agent", [step("elsewhere", agent="support")]),
    ]
    desk.add(*burst(10), *others, finding("tenant", tenant="globex"))
    assert {"rule", "severity", "agent"} <= set(desk.ids())
    assert desk.ids(tenant="globex") == ["tenant"]


def test_a_flooded_session_that_gets_worse_stands_out_again(desk):
    desk.add(*burst(10, severity="SEVERITY_LOW"), finding("f9", [step("s9", 10)], severity="SEVERITY_HIGH"))
    assert desk.ids(severity="high") == ["f9"]


def test_a_quiet_window_ends_the_flood(desk):
    desk.add(*burst(10), *burst(2, first_second=300))
    assert sizes(desk) == [1, 1, 1, 1, 1, 7]
