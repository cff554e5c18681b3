"""The figures of a run."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from crosstrace.cli.tables import table_lines
from loadtest.meters import Sample
from loadtest.run import UNSENT, Record
from loadtest.schedule import Load
from loadtest.senders import DEGRADED, OK

Json = dict[str, Any]


def percentiles(values: Sequence[float], scale: float = 1) -> dict[str, float]:
    levels = {"p50": 50, "p90": 90, "p99": 99, "p99.9": 99.9, "max": 100} if values else {}
    return {
        name: round(float(np.percentile(values, level, method="higher")) * scale, 2)
        for name, level in levels.items()
    }


def figures(record: Record, load: Load) -> Json:
    last_due = max(due for due, *_ in record.requests)
    ends = [] if load.speed_up else list(accumulate(seconds for _, seconds in load.rates))
    bounds = [0, *(end for end in ends[:-1] if end < last_due), last_due + 1e-9]
    taken = sum(calls for _, _, calls, outcome in record.requests if outcome in (OK, DEGRADED))
    waits = [record.alerts[name] - due for name, due in record.attacks.items() if name in record.alerts]
    return {
        "phases": [_phase(record, start, end) for start, end in pairwise(bounds)],
        "calls_taken": taken,
        "sent_bytes": record.sent_bytes,
        "seconds_to_drain": record.drained_at and round(record.drained_at - last_due, 1),
        "known_attacks": {
            "taken": len(record.attacks),
            "lost": len(record.attacks) - len(waits),
            "repeated": record.repeated,
            "seconds_to_alert": percentiles(waits),
        },
        "processes": {name: _usage(samples, taken) for name, samples in record.samples.items() if samples},
    }


def _phase(record: Record, start: float, end: float) -> Json:
    """Latency counts every request that was sent, refused and failed ones too."""
    requests, seconds = [each for each in record.requests if start <= each[0] < end], max(end - start, 1e-3)
    taken = [calls for _, _, calls, outcome in requests if outcome in (OK, DEGRADED)]
    return {
        "from_second": round(start),
        "seconds": round(seconds, 1),
        "outcomes": dict(Counter(outcome for *_, outcome in requests)),
        "requests_per_second": round(len(taken) / seconds, 1),
        "calls_per_second": round(sum(taken) / seconds, 1),
        "latency_ms": percentiles([wait for _, wait, _, outcome in requests if outcome != UNSENT], 1000),
    }


def _usage(samples: list[Sample], calls: int) -> Json:
    cpu, middle = samples[-1].cpu_seconds - samples[0].cpu_seconds, samples[len(samples) // 2]
    return {
        "cores": round(cpu / max(samples[-1].time - samples[0].time, 1e-3), 2),
        "cpu_us_per_call": round(cpu * 1e6 / max(calls, 1)),
        "memory_mb_halfway": round(middle.memory_mb),
        "memory_mb_at_end": round(samples[-1].memory_mb),
        "lag_median": round(float(np.median([sample.lag for sample in samples]))),
        "lag_max": round(max(sample.lag for sample in samples)),
    }


def lines(report: Json) -> Iterator[str]:
    def listed(values: Json) -> str:
        return ", ".join(f"{name} {value:,}" for name, value in values.items()) or "none"

    for phase in report["phases"]:
        yield f"From {phase['from_second']} s, for {phase['seconds']:g} s"
        requests, calls = phase["requests_per_second"], phase["calls_per_second"]
        yield f"  taken a second  {requests:,} requests, {calls:,} calls"
        yield f"  requests        {listed(phase['outcomes'])}"
        yield f"  latency, ms     {listed(phase['latency_ms'])}"
    attacks, drain = report["known_attacks"], report["seconds_to_drain"]
    yield f"Known attacks     {listed({name: attacks[name] for name in ('taken', 'lost', 'repeated')})}"
    yield f"  to alert, s     {listed(attacks['seconds_to_alert'])}"
    yield f"Drained           {'not in time' if drain is None else f'{drain} s after the last request'}"
    if report["stored_bytes"]:
        yield f"Stored, bytes     {listed(report['stored_bytes'])}"
    yield ""
    heading = ("PROCESS", "CORES", "CPU µs/CALL", "MB HALFWAY", "MB AT END", "LAG MEDIAN", "LAG MAX")
    rows = [(name, *(f"{each:,}" for each in usage.values())) for name, usage in report["processes"].items()]
    yield from table_lines([heading, *rows])
