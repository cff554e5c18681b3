"""Block thresholds that hold a false-positive rate on benign sessions."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from scipy.stats import binom

from crosstrace.scorer.policy.effective import DEFAULT_BLOCK, DEFAULT_FLAG

CONFIDENCE = 0.95


@dataclass(frozen=True, slots=True)
class Calibration:
    """`supported_rate` is the lowest false-positive rate that a sample of this size can show."""

    block: float
    sessions: int
    would_block: int
    sessions_needed: int
    supported_rate: float


def calibrate(peaks: Sequence[float], rate: float, current: float = DEFAULT_BLOCK) -> Calibration:
    """Choose the lowest threshold that blocks at most `rate` of such sessions, with 95% confidence.

    `peaks` holds each benign session's highest score. A sample too small for the rate never lowers the
    current threshold. None goes below DEFAULT_FLAG, where scores stand for single weak signals.
    """
    count = len(peaks)
    needed = math.ceil(math.log(1 - CONFIDENCE) / math.log1p(-rate))
    # The most exceedances that would still be surprisingly few if the true rate were `rate`.
    spared = max(0, int(binom.ppf(1 - CONFIDENCE, count, rate)) - 1)
    above = (math.floor(sorted(peaks, reverse=True)[spared] * 10_000 + 1e-6) + 1) / 10_000
    block = min(1.0, max(above, DEFAULT_FLAG if count >= needed else current))
    return Calibration(
        block=block,
        sessions=count,
        would_block=sum(peak >= block for peak in peaks),
        sessions_needed=needed,
        supported_rate=1 - (1 - CONFIDENCE) ** (1 / count),
    )
