import json

import pytest

from crosstrace.alerts.ocsf import Standing, to_ocsf
from crosstrace.alerts.vocabulary import Status
from crosstrace.v1.finding_pb2 import Finding, FindingKind
from tests.support.findings import assert_valid_ocsf, finding, indicator, step


@pytest.mark.parametrize("kind", FindingKind.values())
@pytest.mark.parametrize("status", Status)
def test_every_kind_and_status_is_valid(kind, status):
    event = to_ocsf(
        finding(kind=kind), Standing(status, sequence=1, comment="seen", url="https://a.example/")
    )
    assert_valid_ocsf(event)
    assert event["activity_name"] == ("Update" if status in (Status.NEW, Status.CONFIRMED) else "Close")


def test_a_finding_with_no_time_and_no_evidence_is_valid():
    event = to_ocsf(Finding(tenant="t", id="f"))
    assert_valid_ocsf(event)
    assert (event["time"], event["count"], event["activity_name"]) == (0, 1, "Create")


def test_atlas_ids_carry_their_parent_and_tactic():
    event = to_ocsf(finding(techniques=["AML.T0051.001", "AML.T9999"]))
    known, unknown = event["finding_info"]["attacks"]
    assert [known[part]["uid"] for part in ("tactic", "technique", "sub_technique")] == [
        "AML.TA0005",
        "AML.T0051",
        "AML.T0051.001",
    ]
    assert unknown["technique"] == {"uid": "AML.T9999"}
    assert event["unmapped"]["owasp"] == ["ASI01:2026", "LLM01:2026"]


@pytest.mark.parametrize(("enforced", "disposition"), [(False, "Detected"), (True, "Blocked")])
def test_only_an_enforced_block_is_reported_as_one(enforced, disposition):
    assert to_ocsf(finding(steps=[step(enforced=enforced)]))["disposition"] == disposition


def test_the_event_id_follows_the_content():
    uids = [to_ocsf(each)["metadata"]["uid"] for each in (finding(), finding(), finding(score=0.5))]
    assert uids[0] == uids[1] != uids[2]


def test_a_huge_finding_gives_a_bounded_event_with_the_true_count():
    long = "\N{COLLISION SYMBOL}" * 3000
    steps = [step(f"{n}{long}", account=f"{n}{long}", agent=f"{n}{long}", excerpt=long) for n in range(300)]
    indicators = [indicator(f"{n}{long}") for n in range(300)]
    event = to_ocsf(finding(steps=steps, indicators=indicators, title=long, description=long))
    assert_valid_ocsf(event)
    assert len(json.dumps(event)) < 128 * 1024
    assert event["count"] == 300
    assert event["metadata"]["is_truncated"]
    assert event["evidences"]
