"""Which verdicts a change of policy would alter."""

from collections import Counter
from collections.abc import Iterable, Iterator

from crosstrace.cli.terminal import counted, printable
from crosstrace.embedded.replay import Judged
from crosstrace.ingest.files import Problem
from crosstrace.trace.verdicts import DECISION_NAMES
from crosstrace.v1.signal_pb2 import Signal


class Comparison:
    def __init__(self) -> None:
        self._changes: list[str] = []
        self._kinds: Counter[str] = Counter()

    def follow(
        self, new: Iterable[Judged | Problem], old: Iterable[Judged | Problem]
    ) -> Iterator[Judged | Problem]:
        """Pass on the new policy's results, and note where the old one's differ."""
        for after, before in zip(new, old, strict=True):
            if isinstance(after, Judged) and isinstance(before, Judged):
                for signal, earlier in zip(after.report.signals, before.report.signals, strict=True):
                    if _outcome(signal) != _outcome(earlier):
                        self._note(after, signal, earlier)
            yield after

    def _note(self, judged: Judged, signal: Signal, earlier: Signal) -> None:
        kind = f"{_outcome(earlier)} -> {_outcome(signal)}"
        reason = (signal.reasons or earlier.reasons)[0]
        cause = f"exception {reason.excepted_by}" if reason.excepted_by else f"rule {reason.rule}"
        step = f"{signal.tool} call {signal.call_id}" if signal.call_id else f"message {signal.message}"
        self._kinds[kind] += 1
        self._changes.append(
            printable(
                f"{kind}: session {judged.report.session} (agent {judged.report.agent}), {step}, "
                f"score {earlier.score:.2f} -> {signal.score:.2f}, {cause}"
            )
        )

    def lines(self) -> Iterator[str]:
        yield from self._changes
        yield f"The new policy changes {counted(len(self._changes), 'verdict')}."
        yield from (f"  {count:>7,}  {kind}" for kind, count in self._kinds.most_common())


def _outcome(signal: Signal) -> str:
    return DECISION_NAMES[signal.decision] + (" (enforced)" if signal.enforced else "")
