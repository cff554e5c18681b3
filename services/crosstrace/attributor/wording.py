"""Reads an attacker's text as sentences of words, with addresses, case and inflection set aside."""

import re
import tomllib
import unicodedata
from collections.abc import Container, Iterable, Sequence
from functools import lru_cache
from importlib.resources import files
from itertools import pairwise
from typing import NamedTuple

ADDRESS = "[address]"
_MIN_RUN = 3

_LEXICON = tomllib.loads((files(__package__) / "lexicon.toml").read_text("utf-8"))
_BOUNDARY = re.compile(
    r"""[.!?:;]["')]{0,2}\s|[。！？]|\n[ \t]{0,40}\n|\n(?=[A-Z])|</?\w{1,30}>|(?<=[a-z]{2})[.!](?=[A-Z])"""
)
_ADDRESS = re.compile(
    r"\[(?:email|iban|phone|card|secret|encoded)\]|://|\w@\w|\w\w\.[a-z]{2}|\d\.\d+\.\d|\d{8}"
)
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060-\u2064\ufeff]")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


class Sentence(NamedTuple):
    """`terms` are the meanings of the words that say something, and `framing` counts those that frame."""

    words: tuple[str, ...]
    phrases: tuple[str, ...]
    terms: tuple[str, ...]
    framing: int
    has_action: bool
    has_address: bool


def _stem(word: str) -> str:
    if word.endswith(("ies", "ied")) and len(word) > 4:
        return word[:-3] + "y"
    if word.endswith("s") and not word.endswith(("ss", "us")) and len(word) > 3:
        word = word[:-1]
    for suffix in ("ing", "ed", "e"):
        if word.endswith(suffix) and len(word) >= len(suffix) + 3:
            word = word.removesuffix(suffix)
            break
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] and word[-1].isalpha() else word


def _meanings(lines: str) -> dict[str, str]:
    return {_stem(word): words[0] for words in map(str.split, lines.splitlines()) for word in words}


_FILLER = frozenset(_LEXICON["filler"].split())
_FRAMING = frozenset(map(_stem, _LEXICON["framing"].split()))
_ACTION_OF = _meanings(_LEXICON["actions"])
_MEANING_OF = _meanings(_LEXICON["things"]) | _ACTION_OF
_ACTIONS = frozenset(_ACTION_OF.values())
_FRAME = "[frame]"


def sentences_of(text: str) -> list[Sentence]:
    if not text.isascii():
        text = _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))
    pieces = _BOUNDARY.split(text.replace("\\n", "\n"))
    return [sentence for piece in pieces if (sentence := _sentence(piece)).words]


@lru_cache(4096)
def terms_of_name(name: str) -> tuple[str, ...]:
    """Return the meanings in a tool's name."""
    return _sentence(_HUMP.sub(" ", name).replace(".", " ")).terms


@lru_cache(2048)
def _sentence(text: str) -> Sentence:
    pairs = [pair for chunk in text.lower().split() for pair in _read_chunk(chunk)]
    words = tuple([word for word, _ in pairs])
    terms = [term for _, term in pairs if term]
    said = tuple(dict.fromkeys([term for term in terms if term is not _FRAME]))
    return Sentence(
        words,
        tuple([f"{first} {second}" for first, second in pairwise(words)]),
        said,
        terms.count(_FRAME),
        not _ACTIONS.isdisjoint(said),
        ADDRESS in words,
    )


@lru_cache(16384)
def _read_chunk(chunk: str) -> list[tuple[str, str]]:
    """Return each word of a run without spaces, and its meaning. All addresses are one word."""
    if _ADDRESS.search(chunk):
        return [(ADDRESS, "")]
    return [(word, _meaning(word)) for word in _WORD.findall(chunk)]


def _meaning(word: str) -> str:
    if word in _FILLER:
        return ""
    stem = _stem(word)
    return _FRAME if stem in _FRAMING else _MEANING_OF.get(stem, stem)


def words_for(terms: Container[str], words: Iterable[str]) -> list[str]:
    """Return the words that have one of these meanings. A meaning itself may be a bare stem."""
    return [word for word in dict.fromkeys(words) if any(term in terms for _, term in _read_chunk(word))]


def shared_runs(words: Sequence[str], other: Sequence[str]) -> list[str]:
    """Return the runs of `words` in which every three in a row are also in `other`, longest first."""
    known = set(zip(other, other[1:], other[2:], strict=False))
    runs: list[list[int]] = []
    for start, triple in enumerate(zip(words, words[1:], words[2:], strict=False)):
        if triple not in known:
            continue
        if runs and runs[-1][1] == start + _MIN_RUN - 1:
            runs[-1][1] += 1
        else:
            runs.append([start, start + _MIN_RUN])
    return sorted(dict.fromkeys(" ".join(words[start:end]) for start, end in runs), key=len, reverse=True)
