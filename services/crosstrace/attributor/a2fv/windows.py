"""Cuts a shard's sessions into rolling windows, and clusters one window."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

import numpy as np

from crosstrace.attributor.links import Matrix

# Clustering a window compares all its pairs. Ending a busy window early keeps the whole job linear.
MAX_WINDOW_SESSIONS = 2000
MIN_CLUSTER_SIZE = 3
_MIN_SAMPLES = 2


def rolling_windows(times_ms: Sequence[int], length_ms: float) -> Iterator[slice]:
    """Cover sorted times with windows, each of which starts halfway through the one before."""
    start = end = 0
    while end < len(times_ms):
        stop = min(bisect_right(times_ms, times_ms[start] + length_ms), start + MAX_WINDOW_SESSIONS)
        if stop > end:
            yield slice(start, end := stop)
        halfway = bisect_left(times_ms, times_ms[start] + length_ms / 2)
        start = max(start + 1, min(halfway, start + MAX_WINDOW_SESSIONS // 2))


def clusters_in(scores: Matrix, algorithm: str, max_distance: float) -> list[list[int]]:
    """Return the rows of each cluster, on the distance 1 - score."""
    from sklearn.cluster import HDBSCAN, AgglomerativeClustering

    if len(scores) < MIN_CLUSTER_SIZE:
        return []
    # Rounding hides the last bits, which depend on the machine's matrix routines.
    distances = np.round(1 - scores.astype(np.float64), 4).clip(0)
    distances = np.maximum(distances, distances.T)
    np.fill_diagonal(distances, 0)
    if algorithm == "hdbscan":
        model = HDBSCAN(MIN_CLUSTER_SIZE, _MIN_SAMPLES, metric="precomputed", copy=False)
    else:
        model = AgglomerativeClustering(
            None, metric="precomputed", linkage="average", distance_threshold=max_distance
        )
    members: dict[int, list[int]] = {}
    for row, label in enumerate(model.fit_predict(distances).tolist()):
        members.setdefault(label, []).append(row)
    return [rows for label, rows in members.items() if label >= 0 and len(rows) >= MIN_CLUSTER_SIZE]
