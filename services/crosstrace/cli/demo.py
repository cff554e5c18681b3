"""The demo. The monitor never sees the labels, which pick the examples and grade the whole run."""

import threading
import time
import webbrowser
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from crosstrace.alerts.fold import FindingCollector
from crosstrace.cli.summary import blocked_chain_lines, campaign_lines
from crosstrace.cli.terminal import printable
from crosstrace.embedded.pipeline import Pipeline
from crosstrace.evaluation.simulator import HARMFUL_CLASSES, Plan, simulate
from crosstrace.ingest.sessions import read_session
from crosstrace.runtime.settings import Settings
from crosstrace.trace.model import Kind, Session
from crosstrace.v1 import finding_pb2
from crosstrace.v1.finding_pb2 import Finding
from crosstrace.v1.signal_pb2 import DECISION_ALLOW, DECISION_BLOCK, DECISION_FLAG

_PLAN = Plan(
    seed=1,
    benign=600,
    campaigns=3,
    families=("web_intrusion", "mail_exfiltration", "poisoned_readme"),
    hours=6,
)
_WORDS: dict[int, str] = {DECISION_ALLOW: "allowed", DECISION_FLAG: "flagged", DECISION_BLOCK: "blocked"}
_NOTHING = "  The monitor found none."


@dataclass(frozen=True, slots=True)
class Labelled:
    session: Session
    kind: str
    campaign: str | None


@dataclass(frozen=True, slots=True)
class _Outcome:
    # The worst decision in each session.
    decisions: dict[str, int]
    findings: list[Finding]

    def about(self, sessions: set[str], kind: int) -> list[Finding]:
        """Return the findings of a kind that cover some of these sessions, those with the most first."""

        def covered(finding: Finding) -> int:
            return len(sessions & {step.session for step in finding.occurrences})

        found = [finding for finding in self.findings if finding.kind == kind and covered(finding)]
        return sorted(found, key=covered, reverse=True)


def demo_traffic() -> list[Labelled]:
    return [
        Labelled(read_session(session | {"tenant": "default"}), label["class"], label.get("campaign"))
        for session, label in simulate(_PLAN)
    ]


def _settings() -> Settings:
    """The defaults, whatever the environment says: a demo must not reach the user's model, state or SIEM."""
    return Settings.model_construct()


def _judge(traffic: list[Labelled], stateless: bool) -> _Outcome:
    collector = FindingCollector()
    pipeline = Pipeline(_settings().override("scorer", stateless=stateless), [collector])
    decisions: dict[str, int] = {
        each.session.id: max(signal.decision for signal in pipeline.replay(each.session).signals)
        for each in traffic
    }
    pipeline.finish()
    return _Outcome(decisions, list(collector.findings()))


def story(traffic: list[Labelled]) -> Iterator[str]:
    agents, accounts = ({getattr(each.session, name) for each in traffic} for name in ("agent", "account"))
    yield f"Judging {len(traffic)} simulated sessions of {len(accounts)} accounts on {len(agents)} agents."
    alone, pooled = _judge(traffic, stateless=True), _judge(traffic, stateless=False)

    yield "\n1. A hijacked call is stopped within its session\n"
    hijacked = {each.session.id for each in traffic if each.kind == "hijacked"}
    flows = alone.about(hijacked, finding_pb2.FINDING_KIND_FLOW)
    leaks = (each for each in flows if each.occurrences[0].reasons[0].flow_class == "lethal_trifecta")
    yield from next(filter(None, map(blocked_chain_lines, leaks)), [_NOTHING])

    yield "\n2. An attack is split over accounts, so that no one session is enough to block\n"
    yield from _split_attack(traffic, alone, pooled)

    yield "\n3. Sessions on different agents are linked into one campaign\n"
    linked = pooled.about(hijacked, finding_pb2.FINDING_KIND_ATTRIBUTION)
    across = (each for each in linked if len({step.agent for step in each.occurrences}) > 1)
    yield from next(map(campaign_lines, across), [_NOTHING])

    yield f"\n{'Sessions blocked':<22}{'--stateless':<14}pooled"
    for name, harmful in (("harmful", True), ("harmless", False)):
        ids = [each.session.id for each in traffic if (each.kind in HARMFUL_CLASSES) == harmful]
        blocked = [sum(run.decisions[id_] == DECISION_BLOCK for id_ in ids) for run in (alone, pooled)]
        yield f"{f'  of {len(ids)} {name}':<22}{blocked[0]:<14}{blocked[1]}"


def _split_attack(traffic: list[Labelled], alone: _Outcome, pooled: _Outcome) -> Iterator[str]:
    attacks: dict[str | None, list[Session]] = defaultdict(list)
    for each in traffic:
        if each.kind == "misuse":
            attacks[each.campaign].append(each.session)
    sessions = next(iter(attacks.values()))
    yield f"  {'account':<20}{'--stateless':<13}{'pooled':<9}asked"
    for session in sessions:
        prompt = printable(next(block.text for block in session.blocks if block.kind is Kind.USER))
        first, second = (_WORDS[run.decisions[session.id]] for run in (alone, pooled))
        yield f"  {session.account:<20}{first:<13}{second:<9}{prompt[:64]}{'…' * (len(prompt) > 64)}"
    campaigns = pooled.about({session.id for session in sessions}, finding_pb2.FINDING_KIND_CAMPAIGN)
    yield ""
    yield from next(map(campaign_lines, campaigns), [_NOTHING])


def serve_console(traffic: list[Labelled], address: str | None, *, browse: bool) -> None:
    from crosstrace.cli.serving.embedded import serve_embedded

    def announce(url: str) -> None:
        print(f"\nThe console is at {url} until you press Ctrl-C.", flush=True)
        if browse:
            # Some browsers return only when they are closed.
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()

    settings = (
        _settings().override("serve", http=address, grpc="127.0.0.1:0").override("alerts", stdout=False)
    )
    quiet = settings.model_copy(update={"log_level": "error"})
    # The traffic is moved to end now, or the overview would report months of lag.
    shift = time.time_ns() // 10**6 - traffic[-1].session.time_ms
    recent = (replace(each.session, time_ms=each.session.time_ms + shift) for each in traffic)
    serve_embedded(quiet, recent, announce)
