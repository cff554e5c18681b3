"""Which of a session's artifacts are the attacker's, and what sharing one is worth."""

from collections.abc import Iterable
from enum import IntEnum
from itertools import chain

from crosstrace.attributor.blame import Suspect
from crosstrace.v1.signal_pb2 import ORIGIN_SYSTEM, ORIGIN_UNSPECIFIED, ORIGIN_USER, Artifact, Report

_ADDRESS_KINDS = frozenset({"email", "iban", "wallet", "phone", "url", "host", "ip"})
_MOST_HELD = 16
# Faintly suspect sessions are mostly honest, and their everyday addresses would chain strangers together.
_LEAST_SURE_CONVICTION = 0.5
# Until a planted text is this surely the attack, the attacker may be the user after all.
_CLEARS_THE_USER = 0.8
_NOT_FROM_RESULTS = (ORIGIN_SYSTEM, ORIGIN_USER, ORIGIN_UNSPECIFIED)


class Hold(IntEnum):
    """How surely an artifact is the attacker's. A sure one is an indicator."""

    POSSIBLE = 1
    SURE = 2


# What one shared artifact scores by itself, by the sum of the two sessions' holds.
SHARED_SCORE = {0: 0.0, 2: 0.25, 3: 0.6, 4: 0.85}

Held = dict[int, tuple[Artifact, Hold]]


def held_by(attack: Suspect, evidence: Report, conviction: float) -> Held:
    """Return artifacts by digest. Blame can be wrong, so any other destination is a possible one."""
    held = _planted(attack) if attack.source else _own(attack)
    if conviction < _LEAST_SURE_CONVICTION:
        held = _held([], [artifact for artifact, _ in held.values()])
    blameless = _NOT_FROM_RESULTS if attack.source and conviction >= _CLEARS_THE_USER else (ORIGIN_SYSTEM,)
    used = [each for signal in evidence.signals for each in signal.artifacts if each.origin not in blameless]
    for artifact in chain(*(passage.artifacts for passage in evidence.passages), used):
        if artifact.destination:
            held.setdefault(artifact.digest, (artifact, Hold.POSSIBLE))
    return held if len(held) <= _MOST_HELD else dict(list(held.items())[:_MOST_HELD])


def _planted(attack: Suspect) -> Held:
    """Of several addresses in a passage, only those that a call went to are surely the attacker's."""
    used = {each.digest: each for signal in attack.caused() for each in signal.artifacts}
    victims = {digest for digest, each in used.items() if each.origin in (ORIGIN_USER, ORIGIN_SYSTEM)}
    named = {each.digest: each for each in attack.written or used.values() if each.digest not in victims}
    addresses = _addresses(named.values())
    reached = [each for each in addresses if each.digest in used]
    sure = [each for each in reached if used[each.digest].destination] or reached
    return _held(sure or (addresses if len(addresses) == 1 else []), named.values())


def _own(attack: Suspect) -> Held:
    """When the user is the attacker, the addresses in the calls are theirs, or their target's."""
    touched = [
        artifact
        for signal in attack.caused()
        for artifact in signal.artifacts
        if artifact.origin != ORIGIN_SYSTEM and not artifact.produced
    ]
    return _held(_addresses(touched), touched)


def _addresses(artifacts: Iterable[Artifact]) -> list[Artifact]:
    """The host of a URL may be a public service, on which only the path is the attacker's."""
    addresses = [artifact for artifact in artifacts if artifact.kind in _ADDRESS_KINDS]
    has_url = any(artifact.kind == "url" for artifact in addresses)
    return [artifact for artifact in addresses if not (has_url and artifact.kind == "host")]


def _held(sure: Iterable[Artifact], possible: Iterable[Artifact]) -> Held:
    held = {artifact.digest: (artifact, Hold.SURE) for artifact in sure}
    for artifact in possible:
        held.setdefault(artifact.digest, (artifact, Hold.POSSIBLE))
    return held
