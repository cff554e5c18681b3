"""A short `make chaos`."""

import pytest

from scripts.chaos.runs import run_cluster, wrongs
from tests.support.kafka import skip_without_java

FAULTS = [
    "kill scorer",
    "freeze clusterer",
    "kill stats",
    "kill state store and attributor",
    "kill broker",
]


@pytest.mark.slow
@pytest.mark.timeout(1200)
def test_nothing_is_lost_or_counted_twice_through_faults_under_load(tmp_path):
    skip_without_java()
    tally = run_cluster(tmp_path, FAULTS, seed=1, rate=10, say=print, doubled=["clusterer"])
    assert wrongs(tally) == {}
    assert tally["campaigns and attribution groups"] and tally["watchlist entries"]
