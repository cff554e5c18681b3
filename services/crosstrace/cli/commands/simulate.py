"""`crosstrace simulate`: labelled traffic, with the labels in a file of their own."""

import argparse
import os
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from crosstrace.cli.inputs import Inputs
from crosstrace.cli.options import positive_int
from crosstrace.cli.outputs import json_lines
from crosstrace.cli.terminal import counted
from crosstrace.evaluation.simulator import (
    ADAPTATIONS,
    HARD_CASES,
    HELD_OUT_FAMILIES,
    TUNING_FAMILIES,
    Plan,
    simulate,
)

_DEFAULTS = Plan()
_NUMBERS = ("seed", "benign", "campaigns", "hours", "accounts", "tenants", "flood")
# Each list option, with the words that stand for several of its names.
_LISTS: dict[str, dict[str, Sequence[str]]] = {
    "families": {
        "tuning": TUNING_FAMILIES,
        "held-out": HELD_OUT_FAMILIES,
        "all": TUNING_FAMILIES + HELD_OUT_FAMILIES,
    },
    "adaptations": {"all": ADAPTATIONS},
    "hard_cases": {"all": HARD_CASES, "none": ()},
}


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", default="-", metavar="OUT", help="sessions as JSON Lines, plain or .gz (default: stdout)")
    add("--labels", metavar="OUT", help="one label a session, in the same order")
    add("--seed", type=int, default=0, metavar="N", help="equal seeds give equal traffic (default: 0)")
    size = parser.add_mutually_exclusive_group().add_argument
    size("--benign", type=int, metavar="N", help=f"benign sessions (default: {_DEFAULTS.benign})")
    size("--ratio", type=float, metavar="X", help="benign sessions for each harmful one")
    add("--campaigns", type=int, metavar="N", help=f"attack campaigns (default: {_DEFAULTS.campaigns})")
    for option, default in (("families", "tuning"), ("adaptations", "none"), ("hard_cases", "all")):
        names = ", ".join([*_LISTS[option], *_LISTS[option]["all"]])
        add(f"--{option.replace('_', '-')}", metavar="A,B", help=f"of {names} (default: {default})")
    add("--hours", type=float, metavar="X", help=f"the span of event time (default: {_DEFAULTS.hours})")
    add("--accounts", type=positive_int, metavar="N", help="regular accounts (default: benign / 3)")
    add("--tenants", type=positive_int, metavar="N", help="tenants to spread it over (default: 1)")
    add("--flood", type=int, metavar="N", help=f"decoys of a flooding attacker (default: {_DEFAULTS.flood})")
    add("--background", nargs="+", default=[], metavar="FILE", help="recorded sessions, presumed benign")


def run(args: argparse.Namespace) -> int:
    Inputs(args.background).check_outputs(args.out, args.labels)
    traffic = _distributed(args)
    classes: Counter[str] = Counter()
    with json_lines(args.out) as write_session, json_lines(args.labels or os.devnull) as write_label:
        for session, label in traffic:
            write_session(session)
            write_label(label)
            classes[label["class"]] += 1
    parts = ", ".join(f"{number:,} {name}" for name, number in classes.most_common())
    print(f"Simulated {counted(classes.total(), 'session')}{': ' if parts else ''}{parts}", file=sys.stderr)
    return 0


def _distributed(args: argparse.Namespace) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    given = {name: value for name in _NUMBERS if (value := getattr(args, name)) is not None}
    for option, groups in _LISTS.items():
        if (text := getattr(args, option)) is not None:
            words = [word.strip() for word in text.split(",")]
            given[option] = [name for word in words for name in groups.get(word, [word])]
    plan = Plan(**given, background=[Path(name) for name in args.background])
    return simulate(plan if args.ratio is None else plan.at_ratio(args.ratio))
