"""Pipes simulated sessions, each of a new account, through `crosstrace scan`, and follows its memory.

To keep the run short, a pool of sessions is reused, and benign ones end at the model's first turn.
"""

import argparse
import json
import subprocess
import sys
import time
from itertools import cycle, islice

import psutil

from crosstrace.evaluation.simulator import Plan, simulate

_POOL = Plan(benign=50_000, campaigns=10)


def shortened(session: dict, label: dict) -> str:
    """Return the session's JSON after its opening brace, with no time, id or account."""
    messages = session["messages"]
    if label["class"] == "benign":
        messages = messages[: [message["role"] for message in messages].index("assistant") + 1]
    return json.dumps({"agent": session["agent"], "messages": messages})[1:]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--accounts", type=int, default=1_000_000)
    accounts = parser.parse_args().accounts
    pool = [shortened(*each) for each in simulate(_POOL)]
    start = time.monotonic()
    command = [sys.executable, "-m", "crosstrace", "scan", "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as scan:
        for number, rest in enumerate(islice(cycle(pool), accounts), 1):
            names = f'"account": "u{number}", "session": "s{number}", "time": {1_780_000_000 + number // 12}'
            scan.stdin.write(f"{{{names}, {rest}\n")
            if number % max(1, accounts // 10) == 0:
                memory = psutil.Process(scan.pid).memory_info().rss >> 20
                print(f"{number:10,} accounts {memory:6,} MB {time.monotonic() - start:6.0f} s", flush=True)
        print(*scan.communicate()[0].splitlines()[-4:], sep="\n")
    sys.exit(scan.returncode)


if __name__ == "__main__":
    main()
