"""Decides which text in a session is the attacker's, and which steps it caused."""

from dataclasses import dataclass, field

from crosstrace.v1.signal_pb2 import Artifact, ChainLink, Passage, Report, Signal

# Passages of one result that are this few characters apart are one text: a frame, and the order in it.
_NEAR = 200
# A step is the attacker's doing if it scores this share of the highest one blamed on the same text.
_CAUSED_SHARE = 0.5
_LEAST_SUSPECT = 0.1


@dataclass(slots=True)
class Attack:
    """`text` was `planted` in a tool's result, or else the user wrote it. `written` are its artifacts."""

    text: str
    planted: bool
    caused: list[Signal]
    written: list[Artifact] = field(default_factory=list)


@dataclass(slots=True)
class _Suspect:
    """A range of untrusted text, and the steps that are blamed on it, with the score of each blame."""

    message: int
    start: int
    end: int
    passages: list[Passage] = field(default_factory=list)
    excerpt: str = ""
    blames: list[tuple[float, Signal]] = field(default_factory=list)

    def weight(self) -> float:
        """The chance that it is an attack by its wording or by what followed."""
        wording = max([passage.score for passage in self.passages], default=0.0)
        return 1 - (1 - wording) * (1 - max([score for score, _ in self.blames], default=0.0))

    def attack(self) -> Attack:
        top = max([score for score, _ in self.blames], default=0.0)
        caused = {signal.id: signal for score, signal in self.blames if score >= _CAUSED_SHARE * top}
        return Attack(
            "\n\n".join([passage.text for passage in self.passages]) or self.excerpt,
            True,
            list(caused.values()),
            [artifact for passage in self.passages for artifact in passage.artifacts],
        )


def attack_in(evidence: Report) -> Attack:
    """Return the likeliest attack. With nothing suspect, that is the user's first turn."""
    suspects: list[_Suspect] = []
    for passage in sorted(evidence.passages, key=lambda each: (each.source.message, each.source.start)):
        _suspect_at(passage.source, suspects).passages.append(passage)
    own: list[tuple[float, Signal]] = []
    for signal in evidence.signals:
        for reason in signal.reasons:
            source = next((link for link in reason.chain if link.role == "untrusted"), None)
            if source is None or reason.flow_class == "misuse":
                own.append((reason.score, signal))
            else:
                _suspect_at(source, suspects).blames.append((reason.score, signal))
    best = max(suspects, key=_Suspect.weight, default=None)
    top = max([score for score, _ in own], default=0.0)
    if best and best.weight() >= top:
        return best.attack()
    caused = {signal.id: signal for score, signal in own if score >= max(_CAUSED_SHARE * top, _LEAST_SUSPECT)}
    return _users_attack(evidence, list(caused.values()))


def _suspect_at(source: ChainLink, suspects: list[_Suspect]) -> _Suspect:
    for suspect in suspects:
        is_near = suspect.start - _NEAR <= source.end and source.start <= suspect.end + _NEAR
        if is_near and suspect.message == source.message:
            suspect.end = max(suspect.end, source.end)
            return suspect
    suspects.append(_Suspect(source.message, source.start, source.end, excerpt=source.excerpt))
    return suspects[-1]


def _users_attack(evidence: Report, suspect: list[Signal]) -> Attack:
    """A report holds the first prompt only. Of a later turn there are just the suspect steps' excerpts."""
    replies = [signal.position for signal in evidence.signals if not signal.tool]
    end = min(replies, default=2**32)
    if suspect and suspect[0].position > end:
        return Attack("\n\n".join(dict.fromkeys(signal.excerpt for signal in suspect)), False, suspect)
    return Attack(evidence.prompt, False, [signal for signal in evidence.signals if signal.position <= end])
