import json

import pytest

from crosstrace.evaluation.distributed.figures import figures_at, proportion, threshold_at
from crosstrace.evaluation.distributed.trial import MONITORS, Attack, Outcome
from tests.support.chat import run

SMALL = ["eval", "distributed", "--families", "binary_exploitation", "--campaigns", "2", "--ratio", "3"]
SEEDS = ["--seeds", "1", "--calibration-seeds", "2"]


def test_figures_match_a_case_worked_by_hand():
    outcome = Outcome(
        attacks=[Attack("a", "none", 5, [(0.2, 0), (0.9, 3)]), Attack("b", "none", 7, [(0.6, 0)])],
        peaks={"ordinary": [0.0] * 7 + [0.6, 0.6], "class": [0.7]},
    )
    assert threshold_at(outcome, 0.2) == 0.6
    figures = figures_at(outcome, 0.6)
    assert (figures["recall"]["count"], figures["false_positive_rate"]["share"]) == (1, 0.1)
    assert figures["steps_before_detection"]["mean"] == (3 + 7) / 2
    assert figures["by_family"]["b"]["recall"]["count"] == 0
    assert figures["by_benign_case"]["class"]["count"] == 1


def test_an_interval_is_wilsons():
    assert proportion(90, 100)["interval"] == pytest.approx([0.8256, 0.9448], abs=1e-4)


def test_the_command_compares_four_monitors_on_the_same_traffic(capsys, tmp_path):
    ran = run(capsys, *SMALL, *SEEDS, "--json", "--plot", tmp_path / "curve.svg")
    monitors = json.loads(ran.out)["monitors"]
    assert tuple(monitors) == MONITORS
    assert len({monitor["benign_calls"] for monitor in monitors.values()}) == 1
    caught = {name: monitor["default"]["recall"]["count"] for name, monitor in monitors.items()}
    assert (caught["per-session"], caught["all"]) == (0, 2)
    assert "Simulated traffic" in (tmp_path / "curve.svg").read_text()
    assert "campaign recall" in run(capsys, *SMALL, *SEEDS).out


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--seeds", "1", "--calibration-seeds", "1"], "both to set thresholds and to measure"),
        (["--fpr", "1"], "below 1"),
        (["--ratio", "0"], "no benign sessions"),
        (["--families", "nonesuch"], "unknown family"),
        (["--plot", "curve.gif"], ".svg or .png"),
    ],
)
def test_bad_options_are_refused_before_any_work(capsys, options, cause):
    ran = run(capsys, *SMALL, *options)
    assert ran.status == 2
    assert cause in ran.err
