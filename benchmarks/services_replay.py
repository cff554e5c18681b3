"""Replays the campaigns corpus for three tenants through real processes, with two scorers and two clusterers.

First in step, where the verdicts must be those of `scan`. Then freely, for the watchlist's delay.
"""

import argparse
import gzip
import json
import os
import sys
import tempfile
import time
from collections import Counter
from itertools import islice
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from scripts.local import replay
from scripts.local.broker import missing_program
from scripts.local.cluster import Cluster
from scripts.local.observer import Observer

# Kafka's partitioner spreads these over both clusterers.
TENANTS = ("north", "south", "west")
REPLICAS = {"scorer": 2, "clusterer": 2}


def in_step(folder: Path, rounds: list[list[replay.Json]]) -> bool:
    settings = {"ingest": replay.OLD_TRAFFIC, "kafka": {"batch_wait_ms": 0, "linger_ms": 0}}
    with Cluster(folder, REPLICAS, settings) as cluster, Observer(cluster.settings.kafka) as observer:
        replay.replay_in_step(cluster, observer, rounds)
        observer.drain(cluster)
        served = replay.served_verdicts(observer, TENANTS)
        updates, mixed = replay.foreign_findings(observer, TENANTS)
    expected = replay.scan_verdicts(cluster.settings, rounds)
    differing = sum(served.get(key) != expected.get(key) for key in served.keys() | expected.keys())
    pooled = sum(any(r["class"] == "campaign" for r in verdict["reasons"]) for verdict in expected.values())
    print(f"in step: {len(expected):,} verdicts, {pooled:,} with cross-account evidence; {differing} differ")
    print(f"         {updates:,} updates to findings; {mixed} hold another tenant's ids")
    return not differing and not mixed


def freely(folder: Path, rounds: list[list[replay.Json]], rate: float) -> None:
    buckets: Counter[float] = Counter()
    with Cluster(folder, REPLICAS, {"ingest": replay.OLD_TRAFFIC}) as cluster:
        started = time.monotonic()
        for index, sessions in enumerate(rounds):
            time.sleep(max(0, started + index * len(TENANTS) / rate - time.monotonic()))
            replay.observe(cluster, sessions)
        reached = len(rounds) * len(TENANTS) / (time.monotonic() - started)
        with Observer(cluster.settings.kafka) as observer:
            observer.drain(cluster)
        for scorer in cluster.services["scorer"]:
            for sample in scorer.samples("watchlist_delay_seconds_bucket"):
                buckets[float(sample.labels["le"])] += int(sample.value)
    total = buckets[float("inf")]
    p50, p99 = (min(le for le, count in buckets.items() if count >= share * total) for share in (0.5, 0.99))
    print(f"freely, at {reached:.0f} sessions/s: {total:,} watchlist changes reached a scorer")
    print(f"         delay from the signal: p50 <= {p50:g} s, p99 <= {p99:g} s")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="?", default=os.environ.get("CROSSTRACE_CORPORA"))
    parser.add_argument("--limit", type=int, help="take only the first sessions")
    parser.add_argument("--rate", type=float, default=60, help="sessions a second in the free run")
    parser.add_argument("--only", choices=["in-step", "freely"])
    args = parser.parse_args()
    path = Path(args.corpora or "") / "campaigns.jsonl.gz"
    if not path.exists() or missing_program():
        print("skipped: this needs Java, Maven and a corpus folder (an argument or CROSSTRACE_CORPORA)")
        return 0
    with gzip.open(path) as lines:
        rounds = list(replay.for_tenants(map(json.loads, islice(lines, args.limit)), TENANTS))
    with tempfile.TemporaryDirectory(prefix="crosstrace-replay-") as folder:
        equal = args.only == "freely" or in_step(Path(folder, "in-step"), rounds)
        if args.only != "in-step":
            freely(Path(folder, "freely"), rounds, args.rate)
    return 0 if equal else 1


if __name__ == "__main__":
    sys.exit(main())
