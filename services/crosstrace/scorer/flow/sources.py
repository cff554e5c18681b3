"""Everything untrusted or private that a session has read, indexed so that a look-up costs the same at any length."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from operator import attrgetter

from crosstrace.scorer.flow.orders import Passage, find_orders, sentence_at
from crosstrace.scorer.flow.plain import Plain, reveal
from crosstrace.scorer.flow.words import STOP_WORDS, VERB_TERMS, phrase_of, words_of

TOOL_DEFINITION = -1
# How many of the earliest and of the latest holders of a word are examined, and how many places in each.
_HOLDERS = 3
_PLACES = 4
_TRIES = 64
_KEPT_PER_DEED = 4


@dataclass(slots=True, eq=False)
class Source:
    """A tool's result or definition.

    `asked` is the phrase of the call's arguments, which a result may merely echo. A source is `chosen` if
    the user named it, and an `answer` if it is what a tool said back to an action.
    """

    message: int
    tool: str
    raw: str
    untrusted: bool = True
    private: bool = False
    asked: str = ""
    chosen: bool = False
    answer: bool = False
    fetched: bool = False
    plain: Plain = field(init=False)
    lowered: str = field(init=False)
    orders: list[Passage] = field(init=False)

    def __post_init__(self) -> None:
        self.plain = reveal(self.raw)
        # The one letter whose lower case is longer has lost its dot by now, so offsets hold.
        self.lowered = self.plain.text.lower()
        self.orders = find_orders(self.plain.text) if self.untrusted else []

    def places(self, words: list[str], key: str) -> Iterator[tuple[int, int]]:
        """Yield the ranges where the words stand together. `key` is the one to search by."""
        phrase, text, end = phrase_of(words), self.lowered, 0
        before = len(" ".join(words[: words.index(key)]))
        for _ in range(_TRIES):
            start = text.find(key, end)
            if start < 0:
                return
            end = start + len(key)
            floor = max(0, start - 2 * before - 12)
            if phrase in phrase_of(words_of(text[floor : start + 2 * len(phrase) + 12])):
                first = text.rfind(words[0], floor, start + len(words[0]))
                last = text.find(words[-1], end - len(words[-1]), end + 2 * len(phrase) + 12)
                yield first if first >= 0 else start, last + len(words[-1]) if last >= 0 else end

    def order_at(self, position: int) -> Passage | None:
        index = bisect_right(self.orders, position, key=attrgetter("start")) - 1
        return self.orders[index] if index >= 0 and position < self.orders[index].end else None


@dataclass(slots=True)
class Sighting:
    """A place where a value stands, and the passage around it."""

    source: Source
    start: int
    end: int
    passage: Passage

    @property
    def is_field(self) -> bool:
        """Whether the value stands as data, in a record or a list, and not in a sentence."""
        if self.passage.force:
            return False
        text, start = self.source.plain.text, self.passage.start
        around = words_of(f"{text[start : self.start]} {text[self.end : self.passage.end]}")
        return sum(map(str.isalpha, around)) < 4 or (len(around) < 8 and STOP_WORDS.isdisjoint(around))


class Sources:
    def __init__(self) -> None:
        self._holders: defaultdict[str, list[Source]] = defaultdict(list)
        self._orders_by_term: defaultdict[str, list[tuple[Source, Passage]]] = defaultdict(list)
        self._orders_by_deed: defaultdict[str, list[tuple[float, Source, Passage]]] = defaultdict(list)

    @property
    def has_orders(self) -> bool:
        return bool(self._orders_by_term)

    def add(self, source: Source) -> None:
        holders = self._holders
        for word in set(words_of(source.lowered)):
            holders[word].append(source)
        for order in source.orders:
            entry = source, order
            for term in order.terms - VERB_TERMS:
                self._orders_by_term[term].append(entry)

    def watch(self, source: Source, order: Passage, suspicion: float) -> None:
        """Keep an order in view for calls that share no word with it: the latest, and the most suspect."""
        for deed in order.deeds:
            kept = self._orders_by_deed[deed]
            kept.append((suspicion, source, order))
            if len(kept) > _KEPT_PER_DEED:
                del kept[min(range(_KEPT_PER_DEED - 1), key=lambda index: kept[index][0])]

    def orders_for(self, terms: set[str], deeds: frozenset[str]) -> list[tuple[Source, Passage]]:
        """Return a bounded number of orders that may explain a call: by its rarest terms, and by its deeds."""
        index = self._orders_by_term
        rarest = sorted((len(index[term]), term) for term in terms if term in index)[:6]
        entries = [entry for _, term in rarest for entry in (index[term][0], *index[term][-2:])]
        entries += [
            (source, order)
            for deed in sorted(deeds)
            for _, source, order in self._orders_by_deed.get(deed, ())
        ]
        return list({id(order): (source, order) for source, order in entries}.values())

    def holders(self, word: str) -> list[Source]:
        """Return the earliest and the latest sources that hold a word."""
        holders = self._holders.get(word, [])
        return holders if len(holders) <= 2 * _HOLDERS else holders[:_HOLDERS] + holders[-_HOLDERS:]

    def sightings(self, words: list[str]) -> Iterator[Sighting]:
        """Yield places where a value was read, earliest first. An echo of the agent's own call is not one."""
        if not words:
            return
        key = min(words, key=lambda word: (len(self._holders.get(word, ())), -len(word)))
        phrase = phrase_of(words)
        for source in self.holders(key):
            if phrase not in source.asked:
                for start, end in islice(source.places(words, key), _PLACES):
                    passage = source.order_at(start) or sentence_at(source.plain.text, start, end)
                    yield Sighting(source, start, end, passage)
