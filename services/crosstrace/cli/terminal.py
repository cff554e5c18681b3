"""Writes text that an agent or an attacker may have chosen to a terminal."""

import sys


def printable(text: str) -> str:
    """Return one line in which control, invisible and direction characters are spelt out."""
    line = " ".join(text.split())
    return line if line.isprintable() else "".join([c if c.isprintable() else ascii(c)[1:-1] for c in line])


def print_error(message: str) -> None:
    for line in message.split("\n"):
        print(f"crosstrace: {printable(line)}", file=sys.stderr)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
