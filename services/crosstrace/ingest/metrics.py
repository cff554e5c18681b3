"""What ingest counts. No label takes a value that a caller chose."""

from prometheus_client import Counter, Histogram

REQUEST_SECONDS = Histogram(
    "crosstrace_ingest_request_seconds",
    "Time to answer a request, by route and outcome",
    ["route", "outcome"],
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5),
)
UNSCORED = Counter(
    "crosstrace_ingest_unscored_verdicts",
    "Verdicts given with no scorer, by whether they failed open or closed",
    ["mode"],
)
REJECTED_RECORDS = Counter(
    "crosstrace_ingest_rejected_records", "Spans and log records that could not be read"
)
CLAMPED_TIMES = Counter("crosstrace_ingest_clamped_times", "Times that were too far from their receipt")

for _mode in ("open", "closed"):
    UNSCORED.labels(_mode)
