"""Groups steps that resemble one another: the online clustering of Brown et al."""

from crosstrace.clusterer.campaigns import Campaigns
from crosstrace.clusterer.centroids import blend, cosine
from crosstrace.clusterer.decisions import Decisions
from crosstrace.clusterer.groups import Group
from crosstrace.clusterer.pool import Pool
from crosstrace.clusterer.visit import Joining, Visit
from crosstrace.runtime.cues import distinct, read_cues, strength
from crosstrace.runtime.pooling import SUSPICION, GroupKind, TieKind
from crosstrace.v1.signal_pb2 import Signal

# Rewording spreads one attack over neighbouring clusters, so a step goes to several.
_ROUTES = 3
# A centroid is the mean of its first steps and then stays put, so that nobody can drag it away.
_MOST_MOVES = 16
# Two clusters that get the same step merge if their centroids are this far from the threshold towards 1.
_MERGING = 0.5


class Clusters:
    def __init__(self, pool: Pool, decisions: Decisions, campaigns: Campaigns) -> None:
        self._pool = pool
        self._decisions = decisions
        self._campaigns = campaigns

    def take(self, visit: Visit) -> None:
        for signal in visit.signals:
            if signal.vector:
                self._route(visit, signal)

    def _route(self, visit: Visit, signal: Signal) -> None:
        pool, vector = self._pool, signal.vector
        if pool.centroids and pool.centroids.dimensions != len(vector):
            return
        cues = read_cues(signal.cues)
        if signal.stages:
            # What the session went on to do is evidence on steps like this one.
            cues = distinct(cues + read_cues(visit.report.cues))
        suspect = strength(cues) >= SUSPICION
        rows = pool.centroids.near(vector, pool.settings.similarity) if pool.centroids else []
        groups = [pool.by_row[row] for row in rows[:_ROUTES]]
        if not groups:
            groups = [pool.found(GroupKind.SIMILAR, signal.id)]
            pool.place(groups[0], vector)
        elif groups[0].moves < _MOST_MOVES and (suspect or not groups[0].members):
            groups[0].moves += 1
            pool.place(groups[0], blend(groups[0].vector, groups[0].moves, vector))
        if len(groups) > 1 and self._alike(groups[0], groups[1]):
            self._campaigns.merge(groups[0], groups.pop(1))
        for group in groups:
            pool.count(group, visit.tag, suspect, stands_for=1 if cues else pool.settings.quiet_sample)
            if suspect:
                news = group.admit(visit.member(signal, cues, TieKind.SIMILAR), pool.settings)
                visit.joinings.append(Joining(group, signal, TieKind.SIMILAR, news))
                if news:
                    pool.changed(group)

    def _alike(self, first: Group, second: Group) -> bool:
        similarity = self._pool.settings.similarity
        if cosine(first.vector, second.vector) < similarity + _MERGING * (1 - similarity):
            return False
        return not (self._decisions.dismissed(first) or self._decisions.dismissed(second))
