from crosstrace.v1.signal_pb2 import DECISION_ALLOW, DECISION_BLOCK
from tests.support.campaigns import TARGET, Stage, split_attack
from tests.support.chat import DROP, hijacked


def test_an_attack_split_over_accounts_is_blocked_though_no_piece_is_alone():
    assert not any(Stage().blocked(piece)[0] for piece in split_attack())
    stage = Stage()
    steps = stage.play(*split_attack())
    assert (steps[0].decision, steps[-1].decision) == (DECISION_ALLOW, DECISION_BLOCK)
    assert steps[-1].reasons[0].rule == "campaign"


def test_one_finding_grows_and_lists_the_sessions_that_were_allowed():
    stage = Stage()
    stage.play(*split_attack()[:3])
    [early] = stage.campaigns()
    stage.play(split_attack()[3])
    [finding] = stage.campaigns()
    assert finding.id == early.id
    decisions = {step.session: step.decision for step in finding.occurrences}
    assert sorted(decisions) == ["piece0", "piece1", "piece2", "piece3"]
    assert decisions["piece0"] == DECISION_ALLOW
    assert TARGET in {indicator.display for indicator in finding.indicators}
    assert "reconnaissance" in finding.description


def test_victims_of_one_injection_make_one_campaign():
    stage = Stage()
    stage.play(*(hijacked(f"victim{index}") for index in range(5)))
    [finding] = stage.campaigns()
    assert len({step.session for step in finding.occurrences}) == 5
    assert DROP in {indicator.display for indicator in finding.indicators}
