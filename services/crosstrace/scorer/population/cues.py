"""Finds the cues of cues.toml in a text, all in one linear pass."""

import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any
from urllib.parse import unquote_plus

import re2

from crosstrace.runtime.cues import Cue

_MACROS = {
    "<cmd>": r"(?:^|[\n;&|`(] ?|\$ |\b(?:sudo|timeout \d+|run|do|then) )",
    "<..>": r"(?:[^.\n]|\.\w)*",
}
# The automaton is built as text needs it, and starts afresh when it outgrows this.
_AUTOMATON_BYTES = 96 * 2**20


def _options() -> Any:
    options = re2.Options()
    options.encoding = re2.Options.Encoding.LATIN1
    options.max_mem = _AUTOMATON_BYTES
    options.never_capture = True
    return options


def _plain(text: str) -> bytes:
    """Return lower-case ASCII with one byte a character, so that positions hold for the text too."""
    return text.encode("ascii", "replace").lower()


class CueMatcher:
    def __init__(self, patterns: dict[Cue, list[str]]) -> None:
        self._cues = list(patterns)
        self._patterns = {cue: _expand(alternatives) for cue, alternatives in patterns.items()}
        self._searchers: dict[Cue, Any] = {}
        self._set = re2.Set.SearchSet(_options())
        for pattern in self._patterns.values():
            self._set.Add(pattern)
        self._set.Compile()

    def find(self, text: str) -> list[Cue]:
        """Return the text's cues, strongest first. Percent-encoding in a URL does not hide one."""
        found = self._set.Match(_plain(text)) or []
        if "://" in text and ("%" in text or "+" in text):
            found += self._set.Match(_plain(unquote_plus(text))) or []
        if not found:
            return []
        return sorted({self._cues[index] for index in found}, key=lambda cue: (-cue.weight, cue.name))

    def locate(self, cue: Cue, text: str) -> int:
        """Return where a cue starts in the text; 0 if it shows only once the text is decoded."""
        if cue not in self._searchers:
            self._searchers[cue] = re2.compile(self._patterns[cue], _options())
        match = self._searchers[cue].search(_plain(text))
        return int(match.start()) if match else 0


def _expand(alternatives: Iterable[str]) -> bytes:
    pattern = "|".join(alternatives)
    for macro, expansion in _MACROS.items():
        pattern = pattern.replace(macro, expansion)
    return pattern.encode()


@cache
def cue_table() -> dict[Cue, dict[str, Any]]:
    """Return each cue with its table in cues.toml."""
    stages = tomllib.loads(files(__package__).joinpath("cues.toml").read_text("utf-8"))
    return {
        Cue(name, stage, table["weight"], table.get("hostile", False)): table
        for stage, tables in stages.items()
        for name, table in tables.items()
    }


@cache
def matcher(field: str) -> CueMatcher:
    """Return the matcher for one of the fields "acts", "shows" and "asks"."""
    return CueMatcher({cue: table[field] for cue, table in cue_table().items() if field in table})
