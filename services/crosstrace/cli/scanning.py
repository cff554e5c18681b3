"""The work of `crosstrace scan`."""

import argparse
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from itertools import tee
from typing import Any

from crosstrace.alerts.fold import FindingCollector
from crosstrace.alerts.ocsf import to_ocsf
from crosstrace.alerts.report import Report
from crosstrace.cli.comparison import Comparison
from crosstrace.cli.inputs import Inputs
from crosstrace.cli.outputs import json_lines
from crosstrace.cli.summary import Totals, summary_lines
from crosstrace.embedded.pipeline import Pipeline
from crosstrace.embedded.replay import Judged, replay
from crosstrace.runtime.seen import SeenIds
from crosstrace.runtime.settings import Settings
from crosstrace.stats.counter import TrafficCounter
from crosstrace.trace.ids import stable_id
from crosstrace.trace.verdicts import verdict_json, verdict_of
from crosstrace.v1.finding_pb2 import Finding, Severity
from crosstrace.v1.signal_pb2 import DECISION_BLOCK, DECISION_FLAG


def scan(args: argparse.Namespace, settings: Settings) -> int:
    inputs, collector, comparison = Inputs(args.files), FindingCollector(), Comparison()
    inputs.check_outputs(args.verdicts, args.findings, args.report)
    report = Report()
    pipeline = Pipeline(settings, [collector, *([TrafficCounter(settings), report] if args.report else [])])
    if args.compare:
        old = Pipeline(settings.override("scorer", policy=args.compare), attribute=False)
        for_new, for_old = tee(inputs.entries())
        results = comparison.follow(replay(for_new, pipeline, args.jobs), replay(for_old, old, args.jobs))
    else:
        results = replay(inputs.entries(), pipeline, args.jobs)

    with ExitStack() as stack:
        write_verdict = args.verdicts and stack.enter_context(json_lines(args.verdicts))
        write_finding = args.findings and stack.enter_context(json_lines(args.findings))
        totals = tally(inputs.readable(results), write_verdict)
        findings = list(collector.findings())
        for finding in findings if write_finding else ():
            write_finding(to_ocsf(finding))
    if args.report:
        report.write(args.report, findings, args.files, inputs.problems)

    screen = sys.stderr if "-" in (args.verdicts, args.findings) else sys.stdout
    lines = comparison.lines() if args.compare else summary_lines(totals, findings, inputs.problems)
    screen.writelines(f"{line}\n" for line in lines)
    return inputs.status or int(_reached(args.fail_on, totals, findings))


def tally(results: Iterable[Judged], write_verdict: Callable[[Any], object] | None = None) -> Totals:
    """Count and write each verdict once, though a growing session may stand in the input many times."""
    totals, seen = Totals(), SeenIds("")
    for judged in results:
        report = judged.report
        totals.sessions += seen.add(stable_id(report.tenant, judged.session_id))
        for signal in report.signals:
            # The same call after another history is another question.
            if not seen.add(stable_id(signal.id, signal.local_score)):
                totals.repeats += 1
                continue
            totals.add(signal)
            if write_verdict:
                write_verdict(verdict_json(verdict_of(judged.session_id, signal)))
    return totals


def _reached(level: str | None, totals: Totals, findings: Sequence[Finding]) -> bool:
    match level:
        case None:
            return False
        case "block":
            return totals.decisions[DECISION_BLOCK] > 0
        case "flag":
            return totals.decisions[DECISION_BLOCK] + totals.decisions[DECISION_FLAG] > 0
        case _:
            return any(
                finding.severity >= Severity.Value(f"SEVERITY_{level.upper()}") for finding in findings
            )
