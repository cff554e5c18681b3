import json

from hypothesis import given
from hypothesis import strategies as st

from crosstrace.trace.ids import stable_id
from crosstrace.trace.values import leaves, parse_arguments

JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=8,
)


@given(st.dictionaries(st.text(max_size=4), JSON, max_size=4))
def test_arguments_are_the_same_as_a_string_or_an_object_in_any_key_order(value):
    backwards = dict(reversed(value.items()))
    assert parse_arguments(json.dumps(backwards, indent=2)) == parse_arguments(value)


def test_both_values_of_a_repeated_key_are_kept():
    _, value = parse_arguments('{"to": "a@one.example", "to": "b@two.example"}')
    ((_, text),) = leaves(value)
    assert "a@one.example" in text and "b@two.example" in text


def test_broken_and_very_deep_arguments_are_kept_as_text():
    for raw in ('{"to": "cut', "[" * 100_000 + "]" * 100_000):
        assert parse_arguments(raw) == (raw, raw)


def test_half_an_emoji_can_be_encoded():
    assert parse_arguments('{"text": "\\ud83d"}')[0].encode() == b'{"text": "?"}'


def test_an_id_depends_on_where_its_parts_end():
    assert stable_id("ab", "c") != stable_id("a", "bc")
