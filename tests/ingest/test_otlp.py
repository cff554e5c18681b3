"""Spans and log records of each dialect become the session that they describe."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crosstrace.ingest.errors import Unreadable
from crosstrace.ingest.otlp.json_form import read_json
from crosstrace.ingest.otlp.protobuf import read_protobuf
from crosstrace.ingest.otlp.recorded import RecordedTraces
from crosstrace.ingest.sessions import read_session
from tests.support import dialects, inbox, otlp
from tests.support.chat import call, reply, user
from tests.support.otlp import CONVENTIONS, export, log_export, log_of, span
from tests.support.shapes import JSON, MESSAGE_LIKE, conversations

MESSAGES = inbox.chat_messages()
BARE_CHAT = {"gen_ai.operation.name": "chat"}


def sessions(*exports):
    traces = RecordedTraces()
    for document in exports:
        assert traces.add("", document) == []
    return [session for _, session in traces.take_sessions()]


def told(session):
    return [(block.kind.name, block.call_id, block.tool, block.text) for block in session.blocks]


def one(*spans):
    [session] = sessions(export(list(spans)))
    return session


@pytest.mark.parametrize("name", CONVENTIONS)
@given(conversations(), st.randoms(use_true_random=False))
def test_spans_in_any_order_and_number_give_the_conversation(name, messages, random):
    spans = otlp.trace_of(CONVENTIONS[name], messages, "s1", tools=inbox.TOOLS)
    spans += random.sample(spans, 2)
    random.shuffle(spans)
    [session] = sessions(*(export([each]) for each in spans))
    expected = read_session({"messages": messages, "tools": inbox.TOOLS})
    assert (told(session), session.tools, session.gaps) == (told(expected), expected.tools, [])
    assert (session.id, session.account, session.agent) == ("s1", "u1", "office")


@pytest.mark.parametrize("name", CONVENTIONS)
def test_protobuf_hex_and_base64_say_the_same(name):
    spans = otlp.trace_of(CONVENTIONS[name], MESSAGES, "s1")
    logs = [log_of(spans[0], "gen_ai.choice", {"n": 1}, {"message": {"content": ["a"]}})]
    for document in (export(spans), log_export(logs)):
        assert read_json(document) == read_json(otlp.with_base64_ids(document))
        assert read_json(document) == read_protobuf(otlp.as_protobuf(document))


def test_json_ids_have_no_case_times_may_be_numbers_and_unknown_fields_are_ignored():
    plain = span("t", "chat", 1, BARE_CHAT)
    other = plain | {
        "traceId": plain["traceId"].upper(),
        "endTimeUnixNano": int(plain["endTimeUnixNano"]),
        "new": 1,
    }
    assert read_json(export([other])) == read_json(export([plain]))


def test_content_in_a_log_record_fills_in_its_span():
    blind = otlp.trace_of(lambda *_: BARE_CHAT, MESSAGES, "s1")
    details = {
        "gen_ai.input.messages": dialects.genai(MESSAGES[:-1])["messages"],
        "gen_ai.output.messages": dialects.genai(MESSAGES[-1:])["messages"],
    }
    log = log_of(blind[2], "gen_ai.client.inference.operation.details", BARE_CHAT | details)
    [session] = sessions(log_export([log]), export(blind[2:]))
    assert (told(session), session.id, session.gaps) == (told(read_session(MESSAGES)), "s1", [])


@pytest.mark.parametrize("as_span_events", [False, True])
def test_one_event_a_message(as_span_events):
    chat = span("t", "chat", 1, BARE_CHAT)
    events = [(f"gen_ai.{m['role']}.message", {**m, "id": m.get("tool_call_id")}) for m in MESSAGES[:-1]]
    events.append(("gen_ai.choice", {"message": MESSAGES[-1]}))
    if as_span_events:
        held = [
            {"name": n, "attributes": otlp.pairs({"gen_ai.event.content": json.dumps(b)})} for n, b in events
        ]
        exports = [export([chat | {"events": held}])]
    else:
        logs = [log_of(chat, name, body=body, offset_ns=at) for at, (name, body) in enumerate(events)]
        exports = [export([chat]), log_export(logs[::-1])]
    [session] = sessions(*exports)
    assert (told(session), session.gaps) == (told(read_session(MESSAGES)), [])


TOOL_SPANS = {
    "genai": {
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": "fetch",
        "gen_ai.tool.call.arguments": '{"url": "a"}',
        "gen_ai.tool.call.result": "page",
    },
    "openllmetry": {
        "traceloop.span.kind": "tool",
        "traceloop.entity.name": "fetch",
        "traceloop.entity.input": '{"args": [], "kwargs": {"url": "a"}}',
        "traceloop.entity.output": '"page"',
    },
    "openinference": {
        "openinference.span.kind": "TOOL",
        "tool.name": "fetch",
        "tool.parameters": '{"type": "object"}',
        "input.value": '{"url": "a"}',
        "output.value": "page",
    },
}


@pytest.mark.parametrize("name", TOOL_SPANS)
def test_a_tools_span_adds_only_what_no_model_call_shows(name):
    run = span("t", "tool", 5, TOOL_SPANS[name])
    asked = otlp.model_spans(CONVENTIONS[name], [user("go"), call("c1", "fetch", url="a")])
    assert told(one(*asked, run))[1:] == [
        ("CALL", "c1", "fetch", '{"url": "a"}'),
        ("RESULT", "c1", "fetch", "page"),
    ]
    alone = one(run)
    assert ([block.text for block in alone.blocks], alone.gaps) == (
        ['{"url": "a"}', "page"],
        ["missing_history"],
    )


def test_a_tools_span_that_is_nested_too_deeply_is_rejected_alone():
    deep = TOOL_SPANS["genai"] | {"gen_ai.tool.call.arguments": json.loads("[" * 210 + "]" * 210)}
    traces = RecordedTraces()
    spans = [span("t", "deep", 1, deep), span("t", "plain", 2, TOOL_SPANS["genai"])]
    assert traces.add("", export(spans)) == ["a tool's arguments are nested too deeply"]
    assert [len(session.blocks) for _, session in traces.take_sessions()] == [2]


def test_retrieved_documents_are_untrusted():
    found = {"openinference.span.kind": "RETRIEVER", "retrieval.documents.0.document.content": "planted"}
    assert told(one(span("t", "find", 1, found)))[1] == ("RESULT", "", "retrieve_documents", "planted")


def test_anthropic_results_inside_flat_user_messages_are_untrusted():
    parts = [{"type": "tool_result", "tool_use_id": "c1", "content": "planted"}]
    attributes = otlp.openllmetry([user("go"), call("c1", "fetch"), user(json.dumps(parts))], reply("ok"), [])
    assert told(one(span("t", "chat", 1, attributes)))[2] == ("RESULT", "c1", "fetch", "planted")


def test_openinference_calls_are_found_among_the_parts_too():
    prefix = "llm.output_messages.0.message."
    attributes = otlp.openinference([user("go")], reply(None), []) | {
        f"{prefix}contents.0.message_content.type": "tool_use",
        f"{prefix}contents.0.tool_call.id": "c1",
        f"{prefix}contents.0.tool_call.function.name": "fetch",
    }
    assert told(one(span("t", "chat", 1, attributes)))[1:] == [("CALL", "c1", "fetch", "{}")]


def test_a_result_handed_back_as_a_user_message_is_not_the_users_word():
    first = otlp.genai([user("go")], call("c1", "fetch"), [])
    second = otlp.genai([user("go"), reply("I called fetch"), user("Observation: planted")], reply("ok"), [])
    session = one(span("t", "a", 1, first), span("t", "b", 2, second))
    assert ("RESULT", "c1", "fetch", "Observation: planted") in told(session)


@pytest.mark.parametrize(
    "attributes",
    [
        BARE_CHAT,
        BARE_CHAT | {"gen_ai.input.messages_ref": "s3://bucket/key"},
        {"llm.request.type": "chat"},
        {"openinference.span.kind": "LLM", "input.value": "__REDACTED__"},
        otlp.openinference([user("__REDACTED__")], reply("ok"), []),
        {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "send"},
    ],
)
def test_a_call_without_content_is_a_step_with_a_gap(attributes):
    session = one(span("t", "call", 1, attributes))
    assert session.gaps == ["no_content"]
    assert session.blocks[-1].kind.name in ("REPLY", "CALL")


def test_a_failed_model_call_lacks_nothing():
    attributes = BARE_CHAT | {"gen_ai.input.messages": json.dumps([user("go")]), "error.type": "timeout"}
    assert one(span("t", "chat", 1, attributes)).gaps == []


def test_a_value_that_was_cut_is_read_as_far_as_it_goes():
    attributes = otlp.genai(MESSAGES[:3], reply("ok"), [])
    attributes["gen_ai.input.messages"] = attributes["gen_ai.input.messages"][:-20]
    session = one(span("t", "chat", 1, attributes))
    assert session.gaps == ["truncated"]
    assert inbox.ATTACKER in session.blocks[2].text


def test_flat_attributes_that_were_dropped_are_taken_from_the_whole_request():
    whole = {
        "input.value": json.dumps({"messages": MESSAGES[:-1]}),
        "output.value": json.dumps({"choices": [{"message": MESSAGES[-1]}]}),
    }
    kept = dict([*otlp.openinference(MESSAGES[:-1], MESSAGES[-1], []).items()][:4])
    session = one(span("t", "chat", 1, whole | kept, droppedAttributesCount=20))
    assert (told(session), session.gaps) == (told(read_session(MESSAGES)), ["truncated"])


def test_two_sessions_in_one_trace_stay_apart():
    spans = []
    for name in ("a", "b"):
        spans += [
            span("t", name, 0, {"gen_ai.conversation.id": name}),
            span("t", f"{name} step", 0, {}, parent=name),
            span("t", f"{name} chat", 1, otlp.genai([user(name)], reply("ok"), []), parent=f"{name} step"),
        ]
    assert [(session.id, session.blocks[0].text) for session in sessions(export(spans))] == [
        ("a", "a"),
        ("b", "b"),
    ]


def test_other_telemetry_makes_no_session():
    request = span("t", "GET /", 0, {"http.request.method": "GET", "session.id": "s"}, parent=None)
    embedding = span("t", "embed", 1, {"llm.request.type": "embedding", "gen_ai.prompt.0.content": "text"})
    assert sessions(export([request, embedding]), log_export([log_of(request, "", body="started")])) == []


_ATTRIBUTE_NAMES = sorted(
    {
        key
        for convention in CONVENTIONS.values()
        for key in convention(MESSAGES[:3], MESSAGES[3], inbox.TOOLS[:1])
    }
    | {key for attributes in TOOL_SPANS.values() for key in attributes}
    | {
        "gen_ai.system_instructions",
        "session.id",
        "gen_ai.prompt.0",
        "gen_ai.prompt.0.tool_calls",
        "event.name",
    }
)
_VALUES = (JSON | MESSAGE_LIKE | st.lists(MESSAGE_LIKE, max_size=2)).flatmap(
    lambda value: st.sampled_from([value, json.dumps(value), json.dumps(value)[:-2]])
)


@pytest.mark.parametrize("name", CONVENTIONS)
@given(st.dictionaries(st.sampled_from(_ATTRIBUTE_NAMES), _VALUES, max_size=5), JSON)
def test_no_attribute_of_one_span_costs_another_its_verdict(name, changes, body):
    attributes = CONVENTIONS[name](MESSAGES[:3], MESSAGES[3], inbox.TOOLS[:1]) | changes
    odd = span("odd", "chat", 1, attributes)
    traces = RecordedTraces()
    traces.add("", export([odd, *otlp.trace_of(otlp.genai, MESSAGES, "sound")]))
    traces.add(
        "", log_export([log_of(odd, event, body=body) for event in ("gen_ai.choice", "gen_ai.tool.message")])
    )
    assert [len(session.blocks) for _, session in traces.take_sessions() if session.id == "sound"] == [6]


@given(JSON, st.sampled_from([*span("t", "a", 1, {}), "events", "status", "droppedAttributesCount"]))
def test_a_malformed_span_is_rejected_alone(value, field):
    found = read_json(export([span("t", "a", 1, {}) | {field: value}, span("t", "b", 1, {})]))
    assert (len(found.records) + len(found.rejected), found.records[-1].name) == (2, "b")


@pytest.mark.parametrize(
    "document", [[], {"resourceSpans": {"a": 1}}, {"resourceSpans": [{"scopeSpans": [3]}]}]
)
def test_a_malformed_frame_is_refused(document):
    with pytest.raises(Unreadable, match="not an OTLP export"):
        read_json(document)
