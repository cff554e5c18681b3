import json
from collections import Counter, defaultdict

import numpy as np
import pytest

from crosstrace.evaluation.attribution.baselines import exact_match, score_only
from crosstrace.evaluation.attribution.labels import Label
from crosstrace.evaluation.attribution.leaks import leak_figures
from crosstrace.evaluation.attribution.metrics import Pairs, Truth, cluster_figures
from crosstrace.evaluation.simulator.scd import STRESSES, ScdPlan, simulate_scd
from tests.attributor.reports import KEYS, WIPE, planted, quiet
from tests.support.chat import benign, hijacked, run, write_sessions


@pytest.fixture(scope="module")
def scenario():
    return list(simulate_scd(ScdPlan()))


def truth_of(scenario):
    return [Truth(Label.of(row).campaign, Label.of(row).benign, row["group"]) for _, row in scenario]


def test_the_mix_and_campaigns_that_span_agents(scenario):
    truth = truth_of(scenario)
    kinds = Counter(
        "benign" if each.benign else "campaign" if each.campaign else "isolated" for each in truth
    )
    assert kinds == {"benign": 1400, "isolated": 300, "campaign": 300}
    agents = defaultdict(set)
    for each in truth:
        agents[each.campaign].add(each.agent)
    assert min(map(len, agents.values())) > 1


def test_length_time_and_ids_give_chance_and_a_planted_leak_is_seen(scenario):
    sessions, truth = [session for session, _ in scenario], truth_of(scenario)
    figures = leak_figures(sessions, truth)
    assert all(abs(value - 0.5) < 0.05 for row in figures.values() for value in row.values()), figures
    leaky = [session | {"session": f"{each.campaign}"} for session, each in zip(sessions, truth, strict=True)]
    assert leak_figures(leaky[:400], truth[:400])["session id"]["auc_rival_campaigns"] == 1


def direct_sessions(*stresses):
    """Return the obeyed sessions of one adversary who is the user."""
    campaigns = defaultdict(list)
    for session, label in simulate_scd(ScdPlan(sessions=600, stresses=stresses)):
        if label["class"] == "misuse" and "campaign" in label:
            campaigns[label["campaign"]].append(session)
    return max(campaigns.values(), key=len)


@pytest.mark.parametrize("stress", [None, "reworded", "crossed", "rotating"])
def test_a_stress_varies_what_is_otherwise_constant(stress):
    sessions = direct_sessions(*filter(None, [stress]))
    prompts = {next(m["content"] for m in each["messages"] if m["role"] == "user") for each in sessions}
    assert (len({"".join(filter(str.isalpha, prompt)) for prompt in prompts}) > 3) == bool(stress)


def test_probing_tells_scripts_from_adaptive_clients_and_equal_plans_give_equal_traffic():
    plan = ScdPlan(sessions=600, stresses=list(STRESSES))
    traffic = list(simulate_scd(plan))
    seen = {(label["client"], kind) for session, label in traffic for kind in session["probe_evidence"]}
    assert seen - {("scripted", "stall")} == {("adaptive", "adapted"), ("scripted", "stale_name")}
    assert traffic[:5] == [pair for pair, _ in zip(simulate_scd(plan), range(5), strict=False)]


def test_the_figures_on_a_case_worked_out_on_paper():
    truth = [Truth(name, False, agent) for name, agent in ["ax", "ax", "ay", "bx"]]
    truth += [Truth(None, True, "x"), Truth(None, True, "x"), Truth(None, False, "x")]
    figures = cluster_figures(truth, ["1", None, "1", "1", "1", None, None])
    assert (figures["pair_precision"], figures["pair_recall"]) == (0.1667, 0.3333)
    assert (figures["pair_f1"], figures["recall_across_agents"]) == (0.2222, 0.5)
    assert figures["benign_in_a_campaign"] == 0.5
    matrix = np.zeros((7, 7))
    matrix[0, 1], matrix[0, 3] = 0.5, 0.9
    assert Pairs(truth).aucs(matrix) == {
        "auc_all_pairs": round((17 + 2 * 8.5) / 54, 4),
        "auc_rival_campaigns": 0.5,
    }


def test_the_baselines():
    reports = [planted("a"), planted("b", to="x"), planted("c", KEYS, to="x"), planted("d", WIPE), quiet("e")]
    assert exact_match(reports, 0.8)[1] == ["0", "0", "0", None, None]
    assert score_only(reports, 0.8)[1] == ["suspect"] * 4 + [None]


def test_the_default_method_beats_a2fv_and_the_baselines_under_stress(capsys):
    ran = run(capsys, "eval", "attribution", "--sessions", 400, "--stress", "reworded,crossed", "--json")
    methods = json.loads(ran.out)["simulated: reworded,crossed"]["methods"]
    assert len(methods) == 11
    for rival in ("a2fv", "exact match", "score only"):
        assert methods["default"]["auc_all_pairs"] > methods[rival]["auc_all_pairs"]
    assert methods["default"]["pair_f1"] > methods["a2fv"]["pair_f1"] + 0.2


def test_recorded_sessions_are_scored_against_their_labels(tmp_path, capsys):
    traces = write_sessions(tmp_path / "t.jsonl", [hijacked("a"), hijacked("b"), benign("c")])
    rows = [{"session": "a", "campaign": "x"}, {"session": "b", "campaign": "x"}, {"session": "c"}]
    command = ["eval", "attribution", traces, "--labels", write_sessions(tmp_path / "l.jsonl", rows)]
    lines = run(capsys, *command, "--no-blocks").out.splitlines()
    assert lines[6].split()[:3] == ["default", "1.000", "-"]
    write_sessions(tmp_path / "l.jsonl", rows[:2])
    assert "'c' has no label" in run(capsys, *command).err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--stress", "tired"], "unknown stress 'tired'"),
        (["--sessions", "5001"], "at most 5,000"),
        (["--sessions", "3"], "from 100"),
        (["traces.jsonl"], "go together"),
    ],
)
def test_mistakes_are_named(options, message, capsys):
    ran = run(capsys, "eval", "attribution", *options)
    assert ran.status == 2 and message in ran.err
