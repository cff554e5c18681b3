"""Groups the calls that untrusted content has led to one new destination."""

from crosstrace.clusterer.decisions import destination_id
from crosstrace.clusterer.history import History
from crosstrace.clusterer.pool import Pool
from crosstrace.clusterer.visit import Joining, Visit
from crosstrace.runtime.cues import INJECTION, read_cues
from crosstrace.runtime.pooling import COMMON, GroupKind, TieKind, injected_destinations
from crosstrace.v1.signal_pb2 import Artifact, Signal

# A call that scores this much alone does not vouch for its destination.
_DOUBTFUL = 0.2


class Destinations:
    def __init__(self, pool: Pool, history: History) -> None:
        self._pool = pool
        self._history = history

    def take(self, visit: Visit) -> None:
        pool, suspect, used = self._pool, set(), []
        for signal in visit.signals:
            # A deed that the user asked for is no evidence against its destination.
            for artifact in injected_destinations(signal) if signal.cues and not signal.requested else ():
                suspect.add(artifact.digest)
                self._join(visit, signal, artifact)
            if signal.local_score < _DOUBTFUL or signal.requested:
                used += [item.digest for item in signal.artifacts if item.destination]
        if not used:
            return
        harmless = [digest for digest in dict.fromkeys(used) if digest not in suspect]
        self._history.note(harmless, visit.tag, pool.head.turn)
        for digest in harmless:
            if group := pool.groups.get(destination_id(digest)):
                pool.count(group, visit.tag, suspect=False)

    def _join(self, visit: Visit, signal: Signal, artifact: Artifact) -> None:
        pool, group_id = self._pool, destination_id(artifact.digest)
        group = pool.groups.get(group_id)
        if group is None:
            # Staged hijacks must not get an address blocked that people already use.
            if self._history.accounts(artifact.digest) >= COMMON:
                return
            group = pool.found(GroupKind.DESTINATION, signal.id, group_id)
            group.destination = artifact.SerializeToString()
        pool.count(group, visit.tag, suspect=True)
        cues = tuple([cue for cue in read_cues(signal.cues) if cue.stage == INJECTION])
        news = group.admit(visit.member(signal, cues, TieKind.DESTINATION), pool.settings)
        visit.joinings.append(Joining(group, signal, TieKind.DESTINATION, news))
        if news:
            pool.changed(group)
