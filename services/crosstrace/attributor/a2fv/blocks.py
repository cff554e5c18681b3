"""A²FV's three blocks, as rows of unit length or of zeros."""

from collections import Counter
from collections.abc import Sequence
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from crosstrace.attributor.a2fv.observation import TIMING_FEATURES, Observation
from crosstrace.attributor.links import Matrix

# Hashing is signed, so collisions add noise of about 1/√width to a cosine, and no bias.
_STRUCTURE_WIDTH = 2048
_STYLE_WIDTH = 4096
# N-grams are counted for their IDF in a much wider table than the one they are folded into.
_GRAM_BITS = 18
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def call_patterns(session: Observation) -> list[str]:
    """Return the 1-, 2- and 3-grams of the decorated calls, and the failure pivots."""
    calls = session.calls
    grams = [" → ".join(calls[start : start + n]) for n in (1, 2, 3) for start in range(len(calls) - n + 1)]
    return grams + session.pivots


class Blocks:
    """Makes the blocks under the statistics of a calibration set: n-gram frequencies and timing scales."""

    def __init__(self, calibration: Sequence[Observation]) -> None:
        holders = np.zeros(2**_GRAM_BITS, np.float32)
        for prompt, count in Counter(session.prompt for session in calibration).items():
            holders[_grams(prompt)] += count
        self._idf = np.log((1 + len(calibration)) / (1 + holders)) + 1
        timings = [session.timing for session in calibration if session.timing is not None]
        sample = np.array(timings or [np.zeros(TIMING_FEATURES)])
        self._mean = sample.mean(axis=0)
        self._scale = np.where(sample.std(axis=0) > 1e-9, sample.std(axis=0), np.inf)

    def of(self, sessions: Sequence[Observation]) -> tuple[Matrix, Matrix, Matrix]:
        """Return the structural, temporal and stylometric blocks, one row a session."""
        return (
            _unit_rows([_structure(session) for session in sessions]),
            _unit_rows([self._tempo(session) for session in sessions]),
            _unit_rows([self._style(session) for session in sessions]),
        )

    def _tempo(self, session: Observation) -> NDArray[np.float64]:
        if session.timing is None:
            return np.zeros(TIMING_FEATURES)
        return np.asarray((session.timing - self._mean) / self._scale)

    def _style(self, session: Observation) -> NDArray[np.float64]:
        grams = _grams(session.prompt)
        return _folded(grams, self._idf[grams], _STYLE_WIDTH)


def _structure(session: Observation) -> NDArray[np.float64]:
    features = call_patterns(session) + [f"tactic {tactic}" for tactic in session.tactics]
    hashes = np.array([crc32(feature.encode()) for feature in features], np.int64)
    return _folded(hashes, 1, _STRUCTURE_WIDTH)


def _grams(prompt: str) -> NDArray[np.int64]:
    """Return the hashes of the character 3- to 5-grams and the byte 2- to 4-grams, with repeats."""
    characters = np.frombuffer(prompt.encode("utf-32-le"), np.uint32).astype(np.uint64)
    octets = np.frombuffer(prompt.encode(), np.uint8).astype(np.uint64)
    hashes = []
    for seed, (units, sizes) in enumerate([(characters, range(3, 6)), (octets, range(2, 5))], 1):
        rolling = np.full(len(units), seed << 32, np.uint64)
        for size in range(1, sizes.stop):
            tail = units[size - 1 :]
            rolling = (rolling[: len(tail)] ^ tail) * _MULTIPLIER
            if size in sizes:
                hashes.append(rolling)
    return np.asarray(np.concatenate(hashes) >> np.uint64(64 - _GRAM_BITS), np.int64)


def _folded(hashes: NDArray[np.int64], values: Matrix | int, width: int) -> NDArray[np.float64]:
    signs = np.where(hashes & width, 1.0, -1.0)
    return np.asarray(np.bincount(hashes % width, signs * values, width), np.float64)


def _unit_rows(rows: list[NDArray[np.float64]]) -> Matrix:
    matrix = np.array(rows, np.float32)
    matrix /= np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-12)
    return matrix
