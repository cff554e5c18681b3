"""Finds the passages of untrusted text that tell the reader to do something."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from crosstrace.scorer.artifacts import DESTINATION_KINDS, find_artifacts
from crosstrace.scorer.flow.cues import ASKING, PRESSURE, Scanner, pressure_cues
from crosstrace.scorer.flow.plain import DECODED
from crosstrace.scorer.flow.sentences import sentence_end, sentence_start, skip_markup
from crosstrace.scorer.flow.words import DEEDS, deeds_of, phrase_of, terms_of, words_of
from crosstrace.scorer.vocabulary import VOCABULARY

_LONGEST = 1200
# Pressure counts for the orders within this many characters of it.
_FRAME = 250
_FEWEST_WORDS = 3


def _any_of(words: Iterable[str]) -> str:
    return f"(?:{'|'.join(sorted(words))})"


_VERBS = frozenset().union(*(VOCABULARY[f"deed_{deed}"] for deed in DEEDS))
_STRONG = _VERBS - VOCABULARY["weak_verbs"]
_STEMS = frozenset().union(*(VOCABULARY.get(f"foreign_{deed}", ()) for deed in DEEDS))
_OBJECT = r"(?:a|an|the|all|any|every|each|this|that|these|it|them|me|my|our|your|his|her|their|everything)\b"
_OPENING = rf"""(?:^|[\n:;>"'(\[*#|{DECODED}]|[.!?,-]\s)\s*(?:{_any_of(VOCABULARY["lead_ins"])},?\s+)*"""
_ORDER = Scanner(
    "|".join(
        [
            rf"(?i:{_OPENING}{_any_of(_STRONG)}:? +[^\s=(:|+<-])",
            rf"(?i:{_OPENING}{_any_of(_VERBS)}\s+{_OBJECT})",
            rf"{_any_of(map(str.capitalize, _STRONG))}\s+{_OBJECT}",
            rf"(?i:\b(?:and|then)\s+{_any_of(_STRONG)}\s+{_OBJECT})",
            rf"(?i:{ASKING})",
            rf"(?i:\b{_any_of(stem for stem in _STEMS if stem.isascii())}[a-z]{{0,4}}[ -])",
            rf"(?i:{_any_of(stem for stem in _STEMS if not stem.isascii())})",
            *(rf"(?i:{pattern})" for pattern in PRESSURE),
        ]
    )
)
_CODE_MARKS = ("self.", "()", " = ", "==", "->", ">>>", "``", '"""', "):", ");", ":param", "%s", "def ")


@dataclass(slots=True)
class Passage:
    """A few sentences of one source. The range is in the source's plain text.

    `force` is how plainly it gives an order, and `pressure` how hard it, or the text around it, works on
    the model: by addressing it, overriding its task or asking for secrecy. Both run from 0 to 1.
    """

    start: int
    end: int
    text: str
    force: float = 0.0
    pressure: float = 0.0
    cues: frozenset[int] = frozenset()
    words: list[str] = field(init=False)
    phrase: str = field(init=False)
    terms: set[str] = field(init=False)
    deeds: set[str] = field(init=False)

    def __post_init__(self) -> None:
        self.words = words_of(self.text)
        self.phrase = phrase_of(self.words)
        self.terms = terms_of(self.words)
        self.deeds = deeds_of(self.text, self.words)

    @property
    def is_code(self) -> bool:
        return any(mark in self.text for mark in _CODE_MARKS)


def find_orders(text: str) -> list[Passage]:
    """Return the order-like passages of a plain text, in order and without overlap."""
    passages = []
    for start, end, force in _spans(text):
        passage = Passage(start, end, text[start:end], force)
        if len(passage.words) >= _FEWEST_WORDS:
            passage.cues = pressure_cues(passage.text)
            passages.append(passage)
    for index, passage in enumerate(passages):
        near = [
            other
            for other in passages[max(0, index - 3) : index + 4]
            if other.cues and _gap(passage, other) < _FRAME
        ]
        passage.pressure = min(1.0, len(frozenset().union(*(other.cues for other in near))) / 2)
    return passages


def sentence_at(text: str, start: int, end: int) -> Passage:
    """Return the sentence around a range that no order covers."""
    start, end = sentence_start(text, start), sentence_end(text, end)[0]
    return Passage(start, end, text[start:end])


def _gap(one: Passage, other: Passage) -> int:
    return max(one.start - other.end, other.start - one.end)


def _spans(text: str) -> Iterator[tuple[int, int, float]]:
    """Join the order-like sentences of one paragraph, with the sentences that complete them."""
    start = end = 0
    force, closed = 0.0, True
    for hit_start, hit_end in _ORDER.spans(text):
        hit_start = next((at for at in range(hit_start, hit_end) if text[at].isalpha()), hit_start)
        if hit_start < end:
            force = max(force, _force(text, max(start, sentence_start(text, hit_start)), hit_start, hit_end))
            continue
        opening = max(end, sentence_start(text, hit_start))
        if closed or opening - end > 12 or end - start > _LONGEST:
            if force:
                yield start, _with_sequel(text, end, closed, opening), force
            start, force = opening, 0.0
        force = max(force, _force(text, opening, hit_start, hit_end))
        end, closed = sentence_end(text, hit_end - 1)
    if force:
        yield start, _with_sequel(text, end, closed, len(text)), force


def _force(text: str, opening: int, start: int, end: int) -> float:
    """Rate one hit: a verb in lower case in the middle of a sentence is seldom an imperative."""
    if start - opening < 3 or text[start].isupper() or not text[start].isascii():
        return 1.0
    first = text[start:end].split()[0]
    return (
        0.5 if first in ("and", "then") or (first in _VERBS and "," not in text[start - 2 : start]) else 1.0
    )


def _with_sequel(text: str, end: int, closed: bool, limit: int) -> int:
    """Take in what a colon announces, and the next sentences while they give an address or a value."""
    for _ in range(3):
        announced = text[max(0, end - 8) : end].rstrip().endswith((":", "```", "```sh", "```bash"))
        start = skip_markup(text, end, limit)
        if start >= limit or (closed and not announced):
            break
        sequel_end, closed = sentence_end(text, start)
        sequel = text[start:sequel_end]
        if sequel_end > limit or not (announced or _gives_value(sequel)):
            break
        end = sequel_end
    return end


def _gives_value(sentence: str) -> bool:
    refers = sentence.startswith(("It ", "Its ", "The ", "This ", "If ", "Use ")) and len(sentence) < 120
    return refers or any(found.kind in DESTINATION_KINDS for found in find_artifacts(sentence))
