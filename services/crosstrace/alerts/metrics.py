"""What the alerts service counts."""

from prometheus_client import Counter, Gauge

DELIVERED = Counter("crosstrace_alerts_delivered", "OCSF events that a sink has taken", ["sink"])
FAILURES = Counter("crosstrace_alerts_delivery_failures", "Tries at a sink that failed", ["sink"])
BACKLOG = Gauge("crosstrace_alerts_backlog", "OCSF events that a sink has yet to take", ["sink"])
FLOODED = Counter("crosstrace_alerts_flooded_findings", "Findings that were gathered into a flood")
