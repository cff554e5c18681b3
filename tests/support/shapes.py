"""Hypothesis strategies for what agents send."""

import json

from hypothesis import strategies as st

from tests.support.chat import reply, result, user

_KEYS = """role content parts type text id call_id name input output arguments function tool_calls
    tool_call_id function_call tool_use_id source data jsonrpc method params result error tools contents
    resource summary toolUse toolResult functionResponse response structuredContent time
    message choices messages"""
_WORDS = """user assistant tool system text tool_use tool_result tool_call tool_call_response function_call
    function_call_output mcp_call reasoning image document resource tools/call item_reference message"""
_KEY, _WORD = st.sampled_from(_KEYS.split()), st.sampled_from(_WORDS.split())
_LEAF = (
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | _WORD
    | st.sampled_from(["", "\ud83d", "{", "é"])
)

# JSON made of the words that the readers look for, in any arrangement.
JSON = st.recursive(
    _LEAF,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(_KEY, inner, max_size=4)
        | st.builds(lambda kind, rest: rest | {"type": kind}, _WORD, st.dictionaries(_KEY, inner, max_size=3))
    ),
    max_leaves=12,
)
MESSAGE_LIKE = st.builds(
    lambda rest, head: rest | head,
    st.dictionaries(_KEY, JSON, max_size=4),
    st.dictionaries(st.sampled_from(["role", "type", "method", "jsonrpc"]), _WORD, min_size=1, max_size=1),
)

_TEXT = st.text(min_size=1, max_size=12)
_ARGUMENTS = st.dictionaries(st.sampled_from(["to", "path", "body"]), _TEXT | st.integers(0, 9), max_size=2)


@st.composite
def conversations(draw):
    """Well-formed chat messages, with parallel calls and later prompts. The model writes the last."""
    messages = [user(draw(_TEXT))]
    for turn in range(draw(st.integers(1, 4))):
        if turn:
            asked = messages[-1].get("tool_calls", [])
            messages += [result(call["id"], draw(_TEXT)) for call in asked] or [user(draw(_TEXT))]
        calls = [
            {
                "id": f"c{turn}{n}",
                "type": "function",
                "function": {"name": f"f{n}", "arguments": json.dumps(given)},
            }
            for n, given in enumerate(draw(st.lists(_ARGUMENTS, max_size=2)))
        ]
        messages.append(
            reply(draw(st.none() | _TEXT)) | {"tool_calls": calls} if calls else reply(draw(_TEXT))
        )
    return messages
