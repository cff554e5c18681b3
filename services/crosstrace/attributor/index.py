"""An inverted index from features to the groups that hold them."""

from collections.abc import Iterable, Sequence
from heapq import nsmallest
from math import log

from crosstrace.attributor.fingerprint import Block

# A search reads at most _PROBES lists of at most _LONGEST_LIST groups, however long the history is.
_PROBES = 24
_LONGEST_LIST = 48
# Until there are many groups, a feature that a few of them hold is not yet boilerplate.
_PRIOR_GROUPS = 8


class Index:
    """It counts groups, not sessions: a phrase that one campaign repeats a thousand times stays rare."""

    def __init__(self) -> None:
        self._holders: dict[str | int, list[int]] = {}
        # The logarithm of the number of holders, for features that have several.
        self._spread: dict[str | int, float] = {}
        self.groups = 0

    def add(self, group: int, features: Iterable[str | int]) -> None:
        for feature in features:
            holders = self._holders.setdefault(feature, [])
            holders.append(group)
            if len(holders) > 1:
                self._spread[feature] = log(len(holders))

    def remove(self, group: int, features: Iterable[str | int]) -> None:
        for feature in features:
            holders = self._holders[feature]
            holders.remove(group)
            if len(holders) > 1:
                self._spread[feature] = log(len(holders))
            elif holders:
                del self._spread[feature]
            else:
                del self._holders[feature]

    def holders(self, digest: int) -> Sequence[int]:
        """Return the groups that hold an artifact, or none if it is too common to say anything."""
        groups = self._holders.get(digest, ())
        return groups if len(groups) <= _LONGEST_LIST else ()

    def weigh(self, block: Block) -> Block:
        """Discount each feature by the number of groups that share it."""
        spread, scale, weighed = self._spread, log(self.groups + _PRIOR_GROUPS), block.copy()
        for feature in filter(spread.__contains__, block):
            weighed[feature] *= 1 - spread[feature] / scale
        return weighed

    def candidates(self, blocks: Sequence[Block], artifacts: Iterable[int], limit: int) -> list[int]:
        """Return the groups that share most of the rarest features, leaving out those far behind the best."""
        holders = self._holders
        found = [(value, holders[f]) for block in blocks[:2] for f, value in block.items() if f in holders]
        found.sort(key=lambda entry: len(entry[1]) / entry[0])
        votes: dict[int, float] = {}
        for value, groups in found[:_PROBES]:
            if len(groups) <= _LONGEST_LIST:
                for group in groups:
                    votes[group] = votes.get(group, 0) + value
        best = max(votes.values(), default=1)
        for digest in artifacts:
            for group in self.holders(digest):
                votes[group] = votes.get(group, 0) + best
        ranked = nsmallest(limit, [(-vote, group) for group, vote in votes.items() if vote >= best / 2])
        return [group for _, group in ranked]
