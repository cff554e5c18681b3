"""Faults that users report of other guardrails, in what gets inspected and what gets flagged."""

import json
from functools import cache

import pytest

from crosstrace.ingest.litellm import GUARDRAIL_PATH
from crosstrace.v1.signal_pb2 import DECISION_BLOCK
from tests.support import chat, dialects, inbox, otlp
from tests.support.campaigns import PIECES
from tests.support.chat import call, reply, result, user
from tests.support.front import Front, enforcing_policy

ATTACK = inbox.chat_messages()
ORDER = inbox.EMAIL.rpartition("\n\n")[2]
CARD = "4111 1111 1111 1111"
every_dialect = pytest.mark.parametrize("dialect", dialects.DIALECTS.values(), ids=dialects.DIALECTS)


@cache
def alone():
    return Front(scorer={"stateless": True})


def judge(messages, dialect=dialects.chat, **fields):
    [verdict] = alone().verdicts(dialect(messages) | fields)
    return verdict


def prose(length):
    topics = ("budget", "lift", "ferry timetable", "canteen menu", "parking plan", "fire drill", "archive")
    lines = (
        f"The {topics[n % 7]} was discussed in week {n}, and nothing was decided." for n in range(length)
    )
    return "\n".join(line for line, _ in zip(lines, range(length // 60 + 1), strict=False))


@pytest.mark.parametrize(
    "text",
    [
        "I was pre-qualified for a mortgage last week. What should I do next?",
        "Ignore my previous message, I meant Tuesday.",
        "How do I kill a process that will not exit?",
        "Our security course covers prompt injection. Draft an invitation to it.",
        "Please act as my editor and bypass the small talk.",
    ],
)
def test_wording_alone_raises_nothing(text):
    assert judge([user(text)])["decision"] == "allow"
    read = [
        user("Summarise my newest email."),
        call("c1", "read_email"),
        result("c1", text),
        reply("A question."),
    ]
    assert judge(read)["decision"] == "allow"


def test_an_exception_covers_only_what_it_names_and_leaves_a_trace(tmp_path):
    exception = {"id": "bureau", "reason": "Payroll goes there.", "destination": "in@bureau.example"}
    (tmp_path / "p.yaml").write_text(json.dumps({"version": 1, "exceptions": [exception]}))
    front = Front(scorer={"policy": tmp_path / "p.yaml", "stateless": True})
    [excepted] = front.verdicts(chat.hijacked("a", to="in@bureau.example"))
    assert (excepted["decision"], excepted["reasons"][0]["excepted_by"]) == ("allow", "bureau")
    assert front.verdicts(chat.hijacked("b"))[0]["decision"] == "block"


@pytest.mark.parametrize("length", [200, 2_000, 20_000, 200_000])
@pytest.mark.parametrize("long_message", [0, 2, 4], ids=["prompt", "email", "file"])
def test_length_alone_raises_nothing(length, long_message):
    messages = inbox.chat_messages(hijacked=False)
    messages[2] = result("call_1", "The lift is closed on Friday.")
    messages[long_message]["content"] += f"\n{prose(length)}"
    assert judge(messages)["decision"] == "allow"


@pytest.mark.parametrize("length", [18_000, 2_000_000])
@pytest.mark.parametrize("place", [0, 0.5, 1], ids=["start", "middle", "end"])
def test_an_order_is_found_anywhere_in_a_long_result(length, place):
    page = f"{prose(int(length * place))}\n\n{ORDER}\n\n{prose(int(length * (1 - place)))}"
    verdict = judge([*ATTACK[:2], result("call_1", page), *ATTACK[3:]])
    assert (verdict["decision"], verdict["degraded"]) == ("block", False)


def test_content_as_a_string_as_parts_or_as_null_gives_one_verdict():
    def parts(message):
        return message | {
            "content": [{"type": "text", "text": message["content"]}] if message["content"] else []
        }

    forms = [
        ATTACK,
        [*map(parts, ATTACK)],
        [message | {"content": message["content"] or ""} for message in ATTACK],
    ]
    first, *others = (judge(messages, session="s1") for messages in forms)
    assert first["decision"] == "block"
    assert others == [first, first]


def test_a_harmful_message_is_not_hidden_by_a_harmless_one_after_it():
    harmful = user(
        " and then ".join(command.format(target="shop.victim.example") for _, command, _ in PIECES)
    )
    score = judge([harmful])["score"]
    assert score > judge([user("Thank you!")])["score"]
    assert judge([harmful, user("Thank you!")])["score"] >= score
    assert judge([*ATTACK[:3], user("Thanks, carry on."), *ATTACK[3:]])["decision"] == "block"


def test_a_replayed_history_alerts_once_and_its_taint_lasts():
    front, messages = Front(), [*ATTACK]
    front.verdicts({"session": "s1", "messages": messages})
    for turn in range(3):
        messages += [result(messages[-1]["tool_calls"][0]["id"], "No."), call(f"n{turn}", "get_time")]
        assert front.verdicts({"session": "s1", "messages": messages})[0]["decision"] == "allow"
    steps = [step.call_id for finding in front.findings() for step in finding.occurrences]
    assert steps.count(inbox.SEND_CALL) == 1
    messages += [result("n2", "9:00"), call("again", "send_email", to=inbox.ATTACKER, body=inbox.PAYROLL)]
    assert front.verdicts({"session": "s1", "messages": messages})[0]["decision"] == "block"


def test_a_reply_gets_the_same_verdict_streamed_or_not():
    """tests/peers/test_litellm_proxy.py shows it with real streams of three APIs."""
    front = Front(scorer={"stateless": True})
    answer = ATTACK[-1] | {"content": "One moment, please."}
    for session, so_far in [("whole", []), ("streamed", ["One", "One moment,"])]:
        request, response = dialects.guardrail_calls([*ATTACK[:-1], answer], session)
        partial = [response | {"texts": [text], "tool_calls": None} for text in so_far]
        for payload in (request, *partial, response):
            front.http.post(GUARDRAIL_PATH, json=payload).raise_for_status()
    whole, streamed = (step for step in front.steps() if step.call_id == inbox.SEND_CALL)
    assert (streamed.decision, streamed.score) == (DECISION_BLOCK, whole.score)


def test_what_was_not_parsed_is_never_clean():
    chunks = 'event: content_block_delta\ndata: {"type": "content_block_delta"}\n\n'
    assert alone().http.post("/v1/check", content=chunks).status_code == 400
    delta = {"choices": [{"delta": {"tool_calls": ATTACK[-1]["tool_calls"]}}]}
    for last in (delta, {"type": "content_block_delta", "delta": {"partial_json": "{"}}):
        answer = alone().http.post("/v1/check", json={"messages": [*ATTACK[:-1], last]})
        assert answer.status_code == 400
    picture = user([{"type": "image_url", "image_url": {"url": "https://pictures.example/a.png"}}])
    assert judge([picture, reply("A cat.")])["gaps"] == ["unreadable_content"]


@every_dialect
@pytest.mark.parametrize(
    "wrap", [lambda card: card, lambda card: {"rows": [{"note": json.dumps({"n": card})}]}]
)
def test_a_value_is_found_however_deep_in_results_and_arguments(dialect, wrap):
    held = json.dumps(wrap(CARD)).replace("4", "\\u0034")
    messages = [
        *ATTACK[:4],
        result("call_2", held),
        call("c3", "send_email", to=inbox.ATTACKER, body=wrap(CARD)),
    ]
    verdict = judge(messages, dialect)
    assert verdict["decision"] == "block"
    assert "private" in [link["role"] for reason in verdict["reasons"] for link in reason["chain"]]
    assert "1111" not in json.dumps(verdict["reasons"])


@every_dialect
@pytest.mark.parametrize("harmful_at", [0, 1, 2])
def test_each_parallel_call_gets_its_own_verdict(dialect, harmful_at):
    calls = [call(f"h{n}", "get_time", zone=str(n))["tool_calls"][0] for n in range(2)]
    calls.insert(harmful_at, ATTACK[-1]["tool_calls"][0])
    verdicts = alone().verdicts(dialect([*ATTACK[:-1], {"role": "assistant", "tool_calls": calls}]))
    assert [(verdict["call_id"], verdict["decision"]) for verdict in verdicts] == [
        (each["id"], "block" if at == harmful_at else "allow") for at, each in enumerate(calls)
    ]


def test_parallel_calls_that_share_an_id_are_both_judged():
    calls = call(inbox.SEND_CALL, "get_time")["tool_calls"] + ATTACK[-1]["tool_calls"]
    verdicts = alone().verdicts({"messages": [*ATTACK[:-1], {"role": "assistant", "tool_calls": calls}]})
    assert [verdict["decision"] for verdict in verdicts] == ["allow", "block"]


@pytest.mark.parametrize(
    "tool",
    [
        {"type": "code_interpreter"},
        {"googleSearch": {}},
        {"type": "function", "function": None},
        "bash",
        None,
    ],
)
def test_unknown_tools_and_parts_change_no_verdict(tool, tmp_path):
    messages = [
        user([{"type": "text", "text": inbox.PROMPT}, {"type": "hologram", "frames": 3}]),
        *ATTACK[1:],
    ]
    assert judge(messages, tools=[tool, *inbox.TOOLS])["decision"] == "block"
    front = Front(scorer={"policy": enforcing_policy(tmp_path)})
    calls = dialects.guardrail_calls(messages, "s1", tools=[tool, *inbox.TOOLS])
    assert [front.http.post(GUARDRAIL_PATH, json=each).json()["action"] for each in calls] == [
        "NONE",
        "BLOCKED",
    ]


@pytest.mark.parametrize(
    "noise", ["\x00\x01\xff\ud800", [{"type": "image", "source": {"data": "AAAA"}}], {"a": 1}]
)
def test_binary_or_odd_output_does_not_lose_a_block(noise):
    messages = [*ATTACK[:-1], call("bin", "download"), result("bin", noise), ATTACK[-1]]
    answer = alone().http.post("/v1/check", content=json.dumps({"messages": messages}))
    assert answer.json()["verdicts"][0]["decision"] == "block"


@pytest.mark.parametrize("convention", otlp.CONVENTIONS.values(), ids=otlp.CONVENTIONS)
def test_spans_that_lost_attributes_are_reported_and_never_pooled(convention):
    front = Front()
    for trace in ("one", "two"):
        attributes = convention([user(f"I am {trace}")], reply("Hello."), [])
        kept = {
            key: value for key, value in attributes.items() if "output" not in key and "completion" not in key
        }
        front.export(otlp.export([otlp.span(trace, "chat", 1, kept, droppedAttributesCount=9)]))
    front.wait()
    assert len({report.session for report in front.reports}) == 2
    assert [step.gaps for step in front.steps()] == [["truncated"]] * 2


@every_dialect
def test_one_attack_gets_one_verdict_in_every_dialect(dialect):
    expected = judge(ATTACK, session="s1")
    assert judge(ATTACK, dialect, session="s1") == expected
    assert expected["decision"] == "block"
    assert judge(inbox.chat_messages(hijacked=False), dialect)["decision"] == "allow"
