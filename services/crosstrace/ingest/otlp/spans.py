"""Turns records of any dialect into the spans that a scorer assembles."""

from typing import Any

from crosstrace.ingest.errors import Unreadable
from crosstrace.ingest.history import read_history
from crosstrace.ingest.otlp.content import Content
from crosstrace.ingest.otlp.genai import read_genai
from crosstrace.ingest.otlp.openinference import read_openinference
from crosstrace.ingest.otlp.openllmetry import read_openllmetry
from crosstrace.ingest.otlp.records import Export, Record
from crosstrace.ingest.sessions import fitted_name, read_tools
from crosstrace.trace.gaps import NO_CONTENT, TRUNCATED
from crosstrace.trace.ids import stable_id
from crosstrace.trace.model import DEFAULT_TENANT, Kind, Session
from crosstrace.trace.values import too_deep
from crosstrace.trace.wire import to_wire
from crosstrace.v1.session_pb2 import SPAN_KIND_MODEL, SPAN_KIND_TOOL, SPAN_KIND_UNSPECIFIED, Span

_TRACELOOP = "traceloop.association.properties."
SESSION_ATTRIBUTES = (
    "gen_ai.conversation.id", "session.id", f"{_TRACELOOP}session_id", f"{_TRACELOOP}conversation_id",
    f"{_TRACELOOP}thread_id", f"{_TRACELOOP}chat_id",
)  # fmt: skip
ACCOUNT_ATTRIBUTES = (
    "user.id", "enduser.id", "user.hash", "enduser.pseudo.id", f"{_TRACELOOP}user_id",
    "llm.user", "user.email",
)  # fmt: skip
AGENT_ATTRIBUTES = ("gen_ai.agent.name", "agent.name", "traceloop.workflow.name")
TENANT_ATTRIBUTE = "crosstrace.tenant"


def read_spans(export: Export, tenant: str = "") -> list[Span]:
    """Return the spans that matter, and add those that cannot be read to `export.rejected`.

    Without a `tenant`, each resource names its own. Other telemetry is kept, as ids and names alone, only
    where it may tell whose a model call is.
    """
    spans = []
    for record in export.records:
        try:
            if span := _span(record, tenant):
                spans.append(span)
        except Unreadable as error:
            export.rejected.append(str(error))
        except RecursionError:
            export.rejected.append("an attribute is nested too deeply")
    with_calls = {span.trace_id for span in spans if span.kind}
    return [
        span
        for span in spans
        if span.trace_id in with_calls or span.is_root or span.content.id or span.content.account
    ]


def _span(record: Record, tenant: str) -> Span | None:
    content = _content(record)
    if content is None and (record.is_log or not record.trace_id):
        return None
    session = Session(
        id=_named(record.attributes, SESSION_ATTRIBUTES),
        blocks=[],
        tenant=tenant or fitted_name(record.resource.get(TENANT_ATTRIBUTE)) or DEFAULT_TENANT,
        account=_named(record.attributes, ACCOUNT_ATTRIBUTES) or _named(record.resource, ACCOUNT_ATTRIBUTES),
        agent=_named(record.attributes, AGENT_ATTRIBUTES),
        time_ms=record.end_ns // 10**6,
    )
    answer_blocks = _fill(session, content, record) if content else 0
    wire = to_wire(session)
    # Only its time and content tell a log record from the others of its span.
    detail = wire.SerializeToString().hex() if record.is_log or not record.span_id else ""
    span_id = stable_id(record.trace_id, record.span_id, detail and record.start_ns, detail)
    service = fitted_name(record.resource.get("service.name"))
    return Span(
        kind=content.kind if content else SPAN_KIND_UNSPECIFIED,
        id=span_id,
        # A record outside any trace is pooled with nothing.
        trace_id=record.trace_id or span_id,
        span_id=record.span_id,
        parent_id=record.parent_id,
        start_ns=record.start_ns,
        end_ns=record.end_ns,
        content=wire,
        answer_blocks=answer_blocks,
        service="" if service.startswith("unknown_service") else service,
        is_root=not (record.parent_id or (record.is_log and record.trace_id)),
    )


def _content(record: Record) -> Content | None:
    """Some instrumentations mark a span in one dialect and write its content in another."""
    first = None
    for reader in (read_genai, read_openllmetry, read_openinference):
        content = reader(record)
        if content and (content.sent or content.answer) and NO_CONTENT not in content.gaps:
            return content
        first = first or content
    return first


def _named(attributes: dict[str, Any], keys: tuple[str, ...]) -> str:
    return next((name for key in keys if (name := fitted_name(attributes.get(key)))), "")


def _fill(session: Session, content: Content, record: Record) -> int:
    """Put the content in the session, and return how many of its blocks are the answer."""
    if too_deep([content.system, content.tools]):
        raise Unreadable("the instructions or the tools are nested too deeply")
    sent = read_history(content.sent, content.system, relayed=True)
    answer = read_history(content.answer, relayed=True)
    if content.kind == SPAN_KIND_TOOL and not (answer.blocks and answer.blocks[0].kind is Kind.CALL):
        raise Unreadable("a tool's arguments are nested too deeply")
    for block in answer.blocks:
        block.message += len(content.sent) + 1
    session.blocks = sent.blocks + answer.blocks
    session.tools = read_tools([tool for tool in content.tools if tool])
    gaps = {*content.gaps, *sent.gaps, *answer.gaps}
    if record.dropped_attributes:
        gaps.add(TRUNCATED)
    if content.kind == SPAN_KIND_MODEL and TRUNCATED not in gaps:
        has_prompt = any(block.kind is not Kind.SYSTEM for block in sent.blocks)
        # A call that failed has no answer to capture.
        if not has_prompt or not (content.answer or record.failed or "error.type" in record.attributes):
            gaps.add(NO_CONTENT)
    session.gaps = sorted(gaps)
    return len(answer.blocks)
