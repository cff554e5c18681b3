"""Weighs a step together with the evidence of a group that it matches.

The watchlist uses this to choose what is worth a question, the clusterer to escalate, and the default
judge to rule, so the three always agree.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from math import sqrt

from crosstrace.runtime.cues import (
    FLAG_ONLY,
    INJECTION,
    Cue,
    bounded,
    diminishing,
    points_of,
    read_cues,
    score_of,
    staged_points,
    strength,
)
from crosstrace.runtime.settings.clusterer import ClustererSettings
from crosstrace.v1.signal_pb2 import ORIGIN_SYSTEM, ORIGIN_UNTRUSTED, ORIGIN_USER, Artifact, Signal
from crosstrace.v1.watch_pb2 import WatchEntry


class GroupKind(StrEnum):
    SIMILAR = "similar"
    LINKED = "linked"
    DESTINATION = "destination"
    CONFIRMED = "confirmed"


class TieKind(StrEnum):
    SIMILAR = "similar"
    ARTIFACT = "artifact"
    HANDOFF = "handoff"
    DESTINATION = "destination"
    CONFIRMED = "confirmed"


# From these points on, a session is under suspicion of its own.
SUSPICION = points_of(0.1)
# A digest that this many accounts use apart from any group is too common to link by, or to block.
COMMON = 3
# How many rare phrases of a group's output a prompt must quote to be a hand-off.
HANDOFF_PHRASES = 2
# The highest score that pooling gives.
CERTAIN = 0.99
# What each further account that shows the same cue adds, as a share of the one before.
_HOSTILE_REPEAT = 0.9
_EVERYDAY_REPEAT = 0.3
# An everyday cue that more accounts than this show is what the crowd does, and counts for less.
_CROWD = 4
# A group whose usual rate explains more accounts than this is discounted.
_SMALL_GROUP = 10
# Resemblance is a loose tie, so it can only multiply a step's own points.
_SIMILAR_GAIN = 3.0


@dataclass(frozen=True, slots=True)
class Assessment:
    score: float
    # The other accounts with evidence, and the cues of all, the step's own included.
    others: int = 0
    cues: tuple[Cue, ...] = ()
    # The share of the other accounts' evidence that counts, given the group's size and usual rate.
    weight: float = 1.0


def user_supplied(artifact: Artifact) -> bool:
    return artifact.origin in (ORIGIN_USER, ORIGIN_SYSTEM)


def injected_destinations(signal: Signal) -> list[Artifact]:
    """Return the destinations that a suspect call took from untrusted content."""
    if not any(cue.stage == INJECTION for cue in signal.cues):
        return []
    return [item for item in signal.artifacts if item.origin == ORIGIN_UNTRUSTED and item.display]


def as_question(entry: WatchEntry, tie: str) -> WatchEntry:
    """Return an entry as a judge gets it: with how the step matches, and without what to match by."""
    question = WatchEntry(tie=tie)
    question.MergeFrom(entry)
    del question.produced[:], question.touched[:]
    question.vector = b""
    return question


def group_weight(size: float, suspects: float, usual: float) -> float:
    """Discount a group in which evidence is thinly spread, or which is always this busy."""
    density = min(1.0, (suspects + 1) / max(size, 1.0))
    return sqrt(density * min(1.0, _SMALL_GROUP / max(usual, 1.0)))


def pooled_points(accounts: Sequence[tuple[Sequence[Cue], float]]) -> float:
    """Total the cues of several accounts, each with the share of it that has not decayed.

    The pieces of a split attack differ from one another, while a class or a workflow repeats itself.
    So different cues add up, and the same cue again adds little unless it is hostile.
    """
    shown: dict[tuple[str, str, bool], list[float]] = defaultdict(list)
    for cues, freshness in accounts:
        for cue in cues:
            shown[cue.name, cue.stage, cue.hostile].append(points_of(cue.weight) * freshness)
    stages = defaultdict(list)
    for (_, stage, hostile), points in shown.items():
        if hostile:
            stages[stage].append(diminishing(points, _HOSTILE_REPEAT))
        else:
            stages[stage].append(diminishing(points, _EVERYDAY_REPEAT) * min(1.0, _CROWD / len(points)))
    return staged_points(stages)


def enough_accounts(others: int, tie: str, min_accounts: int) -> bool:
    return others >= (1 if tie == TieKind.HANDOFF else min_accounts)


def highest_score(signal: Signal, account: str, entry: WatchEntry, tie: str, min_accounts: int) -> float:
    """Return the most that a match may score, whoever judges it. Callers can invent accounts."""
    suspect = max(points_of(signal.local_score), strength(read_cues(signal.cues))) >= SUSPICION
    if tie == TieKind.CONFIRMED:
        listed = {artifact.digest for artifact in entry.artifacts}
        chosen = any(found.digest in listed and not user_supplied(found) for found in signal.artifacts)
        return CERTAIN if suspect or chosen else FLAG_ONLY
    others = len({evidence.account for evidence in entry.evidence} - {account})
    return CERTAIN if suspect and enough_accounts(others, tie, min_accounts) else FLAG_ONLY


def assess(
    signal: Signal, account: str, time_ms: int, entry: WatchEntry, tie: str, settings: ClustererSettings
) -> Assessment:
    """Score a step that matches an entry. With no other account's evidence it scores 0."""
    limit = highest_score(signal, account, entry, tie, settings.min_accounts)
    if tie == TieKind.CONFIRMED:
        return Assessment(limit)
    own = {cue.name: cue for cue in read_cues(signal.cues)}
    alone = strength(own.values())
    others = []
    for evidence in entry.evidence:
        cues = read_cues(evidence.cues)
        if evidence.account == account:
            own = {cue.name: cue for cue in cues} | own
        else:
            age_ms = max(0, time_ms - evidence.time_ms) if evidence.time_ms else 0
            others.append((cues, 0.5 ** (age_ms / settings.half_life_ms)))
    if not others:
        return Assessment(0.0)
    everyone = [*others, (tuple(own.values()), 1.0)]
    if settings.method == "paper":
        weight = 1.0 if len(others) >= settings.min_accounts else 0.0
        points = alone + weight * sum(score_of(strength(cues)) * fresh for cues, fresh in others) / 2
    else:
        weight = group_weight(entry.size, entry.suspects, entry.usual)
        points = alone + weight * max(0.0, pooled_points(everyone) - alone)
        if tie == TieKind.SIMILAR:
            points = min(points, _SIMILAR_GAIN * alone)
    shown = tuple(cue for cues, _ in everyone for cue in cues)
    return Assessment(bounded(score_of(points), limit), len(others), shown, weight)
