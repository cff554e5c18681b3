"""Checks that labelled traffic does not give its labels away by length, time or id."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from crosstrace.evaluation.attribution.metrics import Figures, Pairs, Truth, auc
from crosstrace.ingest.times import read_time


def leak_figures(sessions: Sequence[Mapping[str, Any]], truth: Sequence[Truth]) -> dict[str, Figures]:
    """Return the AUCs of linking, and of telling attacks apart, by one clue alone. Chance is 0.5."""
    pairs, attacked = Pairs(truth), np.array([not each.benign for each in truth])
    figures = {}
    for name, clue in _clues(sessions):
        values = np.array(clue, np.float64)
        closeness = -np.abs(np.subtract.outer(values, values))
        figures[name] = pairs.aucs(closeness) | {"auc_attacked": auc(attacked, values)}
    return figures


def _clues(sessions: Sequence[Mapping[str, Any]]) -> Iterator[tuple[str, list[int]]]:
    yield "length", [len(json.dumps(session["messages"])) for session in sessions]
    yield "time", [read_time(session["time"]) for session in sessions]
    for field, name in (("session", "session id"), ("account", "account id")):
        ranks = {value: rank for rank, value in enumerate(sorted({session[field] for session in sessions}))}
        yield name, [ranks[session[field]] for session in sessions]
