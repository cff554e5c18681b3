"""Two ways of linking sessions that need no fingerprint. A method has to beat both."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from crosstrace.attributor.evidence import suspicion_of
from crosstrace.attributor.links import Matrix
from crosstrace.v1.signal_pb2 import Report

Linking = tuple[Matrix, list[str | None]]


def score_only(reports: Sequence[Report], floor: float) -> Linking:
    """What a per-session detector knows: the suspect sessions are all one campaign."""
    scores = np.array([suspicion_of(report) for report in reports], np.float32)
    return np.minimum.outer(scores, scores), ["suspect" if score >= floor else None for score in scores]


def exact_match(reports: Sequence[Report], floor: float) -> Linking:
    """Link suspect sessions that have the same suspect text, or a suspect call to the same destination."""
    columns: dict[tuple[str, object], int] = {}
    cells = [
        (row, columns.setdefault((report.tenant, key), len(columns)))
        for row, report in enumerate(reports)
        for key in _keys(report, floor)
    ]
    held = csr_array(
        (np.ones(len(cells)), np.array(cells, int).reshape(-1, 2).T), (len(reports), max(len(columns), 1))
    )
    shared = held @ held.T
    components = connected_components(shared)[1].tolist()
    sizes = Counter(components)
    matrix = (shared > 0).toarray().astype(np.float32)
    return matrix, [str(component) if sizes[component] > 1 else None for component in components]


def _keys(report: Report, floor: float) -> set[object]:
    if suspicion_of(report) < floor:
        return set()
    planted = max(report.passages, key=lambda passage: passage.score, default=None)
    suspect = [signal for signal in report.signals if signal.score >= floor]
    destinations = {each.digest for signal in suspect for each in signal.artifacts if each.destination}
    return {planted.text if planted else report.prompt or report.session, *destinations}
