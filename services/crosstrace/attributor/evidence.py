"""Cuts a session's reports down to the part that may be an attacker's doing."""

from crosstrace.runtime.probing import STALE_NAME
from crosstrace.trace.ids import stable_id
from crosstrace.v1.signal_pb2 import Passage, Report, Signal

_MAX_PASSAGES = 3
_MAX_SIGNALS = 16
_MAX_ARTIFACTS = 16
# A script is worth remembering, but is no attack by itself.
_SCRIPT_SUSPICION = 0.3


def suspicion_of(report: Report) -> float:
    """Return the highest score of a step or a passage. A passage counts whether or not it was obeyed."""
    highest = _SCRIPT_SUSPICION if STALE_NAME in report.probe_evidence else 0.0
    for signal in report.signals:
        highest = max(highest, signal.score)
    for passage in report.passages:
        highest = max(highest, passage.score)
    return highest


def gather(known: Report | None, report: Report, floor: float) -> Report:
    """Return a session's evidence: what is known of it, with the news in a report that may overlap.

    Evidence is a report of bounded size that starts at the first step or passage to score `floor`.
    """
    reports = [report] if known is None else [known, report]
    first = reports[0]
    passages = {_place(passage): passage for part in reports for passage in part.passages}
    signals = {signal.id: signal for part in reports for signal in part.signals}
    kept = [passage for passage in passages.values() if passage.score >= floor]
    kept.sort(key=lambda passage: (-passage.score, _place(passage)))
    start = min(
        [passage.position for passage in kept]
        + [signal.position for signal in signals.values() if signal.score >= floor],
        default=0,
    )
    steps = [signal for signal in signals.values() if signal.position >= start]
    steps.sort(key=lambda signal: (-signal.score, signal.position, signal.id))
    del steps[_MAX_SIGNALS:]
    blamed = _blamed_places(steps)
    kept.sort(key=lambda passage: -blamed.get(_place(passage), 0))
    evidence = Report(
        tenant=first.tenant,
        account=first.account,
        session=first.session,
        agent=first.agent,
        time_ms=first.time_ms or report.time_ms,
        prompt=first.prompt or report.prompt,
        passages=kept[:_MAX_PASSAGES],
        signals=steps,
        probe_evidence=sorted({kind for part in reports for kind in part.probe_evidence}),
    )
    for signal in evidence.signals:
        signal.vector = b""
        if len(signal.artifacts) > _MAX_ARTIFACTS:
            signal.artifacts.sort(key=lambda artifact: (not artifact.destination, artifact.produced))
            del signal.artifacts[_MAX_ARTIFACTS:]
    return evidence


def leading_signal(evidence: Report) -> Signal:
    """Return the step that stands for the session, or a stand-in if none has followed its passage yet."""
    return (
        evidence.signals[0] if evidence.signals else Signal(id=stable_id(evidence.tenant, evidence.session))
    )


def _blamed_places(signals: list[Signal]) -> dict[tuple[int, int], float]:
    """Return the message and offset of each untrusted text that a reason blames, with its highest score."""
    places: dict[tuple[int, int], float] = {}
    for signal in signals:
        for reason in signal.reasons:
            for link in reason.chain:
                if link.role == "untrusted":
                    place = (link.message, link.start)
                    places[place] = max(places.get(place, 0), reason.score)
    return places


def _place(passage: Passage) -> tuple[int, int]:
    return passage.source.message, passage.source.start
