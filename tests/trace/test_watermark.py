from hypothesis import given
from hypothesis import strategies as st

from crosstrace.trace.watermark import LEAP_MS, LEAP_WITNESSES, Watermark


@given(st.lists(st.integers(0, 10 * LEAP_MS)))
def test_it_never_goes_back(times):
    watermark = Watermark()
    for time_ms in times:
        before = watermark.now_ms
        assert watermark.advance(time_ms) == (time_ms or before)
        assert watermark.now_ms >= before


def test_one_wrong_clock_does_not_move_it_but_a_real_gap_does():
    watermark = Watermark(1000)
    watermark.advance(100 * LEAP_MS)
    watermark.advance(2000)
    assert watermark.now_ms == 2000
    for _ in range(LEAP_WITNESSES):
        watermark.advance(3 * LEAP_MS)
    assert watermark.now_ms == 3 * LEAP_MS
