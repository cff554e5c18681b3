"""How well pair scores and campaigns agree with labels."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import roc_auc_score, v_measure_score

from crosstrace.attributor.calibration import as_classes

Figures = dict[str, float | None]


@dataclass(frozen=True, slots=True)
class Truth:
    """A session's label. An attack that is in no campaign is an isolated one."""

    campaign: str | None
    benign: bool
    agent: str


class Pairs:
    """All pairs of some sessions. Rivals are two sessions of one agent that are both in some campaign."""

    def __init__(self, truth: Sequence[Truth]) -> None:
        self._upper = np.triu(np.ones((len(truth), len(truth)), bool), 1)
        campaigns = np.array(as_classes([each.campaign for each in truth]))
        agents = np.array(as_classes([each.agent for each in truth]))
        member = np.array([each.campaign is not None for each in truth])
        members = np.outer(member, member)[self._upper]
        self._same = members & np.equal.outer(campaigns, campaigns)[self._upper]
        self._rivals = members & np.equal.outer(agents, agents)[self._upper]

    def aucs(self, matrix: NDArray[np.floating]) -> Figures:
        scores = matrix[self._upper]
        return {
            "auc_all_pairs": auc(self._same, scores),
            "auc_rival_campaigns": auc(self._same[self._rivals], scores[self._rivals]),
        }


def auc(positive: NDArray[np.bool_], scores: NDArray[np.floating]) -> float | None:
    return round(float(roc_auc_score(positive, scores)), 4) if 0 < positive.sum() < len(positive) else None


def cluster_figures(truth: Sequence[Truth], found: Sequence[str | None]) -> Figures:
    """A figure is None where the labels hold no case of its kind."""
    linked = [(each, guess) for each, guess in zip(truth, found, strict=True) if guess is not None]
    members = [each for each in truth if each.campaign is not None]
    hits = [(each, guess) for each, guess in linked if each.campaign is not None]
    real = _pairs(each.campaign for each in members)
    claimed = _pairs(guess for _, guess in linked)
    right = _pairs((each.campaign, guess) for each, guess in hits)
    real_across = real - _pairs((each.campaign, each.agent) for each in members)
    right_across = right - _pairs((each.campaign, each.agent, guess) for each, guess in hits)
    classes = as_classes([each.campaign for each in truth])
    return {
        "pair_precision": _share(right, claimed),
        "pair_recall": _share(right, real),
        "pair_f1": _share(2 * right, claimed + real),
        "recall_across_agents": _share(right_across, real_across),
        "v_measure": round(float(v_measure_score(classes, as_classes(found))), 4),
        "benign_in_a_campaign": _share(
            sum(each.benign for each, _ in linked), sum(each.benign for each in truth)
        ),
    }


def _pairs(keys: Iterable[Hashable]) -> int:
    return sum(count * (count - 1) // 2 for count in Counter(keys).values())


def _share(part: int, whole: int) -> float | None:
    return round(part / whole, 4) if whole else None
