"""A run over time, as one picture."""

from collections import defaultdict
from itertools import pairwise
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from loadtest.report import percentiles
from loadtest.run import UNSENT, Record

_POINTS = 120


def plot(record: Record, title: str, path: Path) -> None:
    figure = Figure(figsize=(14, 10), layout="constrained")
    figure.suptitle(title)
    throughput, latency, lag, alerts, cpu, memory = axes = figure.subplots(3, 2, sharex=True).flatten()
    _requests(record, throughput, latency)
    for name, samples in record.samples.items():
        times = [sample.time - record.start for sample in samples]
        cores = [(b.cpu_seconds - a.cpu_seconds) / (b.time - a.time) for a, b in pairwise(samples)]
        lag.plot(times, [sample.lag for sample in samples], label=name)
        cpu.plot(times[1:], cores)
        memory.plot(times, [sample.memory_mb for sample in samples])
    seen = {due: record.alerts[name] - due for name, due in record.attacks.items() if name in record.alerts}
    alerts.scatter(list(seen), list(seen.values()), s=8)
    titles = [
        "Calls a second",
        "Latency from due, ms",
        "Lag, messages",
        "Seconds to alert",
        "Cores",
        "Memory, MB",
    ]
    for each, text in zip(axes, titles, strict=True):
        each.set(title=text, ylim=(0, None))
    for each in (throughput, latency, lag):
        each.legend(fontsize="small", ncols=3)
    figure.supxlabel("Seconds from the start")
    figure.savefig(path, dpi=90)


def _requests(record: Record, throughput: Axes, latency: Axes) -> None:
    span = max(due for due, *_ in record.requests)
    width = max(1, round(span / _POINTS))
    # The last bin is left out unless it is whole.
    bins = range(max(1, round(span) // width))
    calls: dict[str, dict[int, int]] = defaultdict(lambda: defaultdict(int))
    waits: dict[int, list[float]] = defaultdict(list)
    for due, wait, count, outcome in record.requests:
        calls[outcome][int(due // width)] += count
        if outcome != UNSENT:
            waits[int(due // width)].append(wait)
    times = [(index + 0.5) * width for index in bins]
    for outcome, counts in calls.items():
        throughput.plot(times, [counts[index] / width for index in bins], label=outcome)
    levels = [percentiles(waits[index], 1000) for index in bins]
    for name in ("p50", "p99"):
        latency.plot(times, [level.get(name, float("nan")) for level in levels], label=name)
