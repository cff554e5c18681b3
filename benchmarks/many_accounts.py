"""Pipes simulated sessions, each of a new account, through `crosstrace scan`, and follows its memory."""

import argparse
import json
import subprocess
import sys
import time
from itertools import islice

import psutil

from crosstrace.evaluation.simulator import Plan, simulate

_SESSIONS_PER_CAMPAIGN = 5000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--accounts", type=int, default=1_000_000)
    accounts = parser.parse_args().accounts
    plan = Plan(benign=accounts, campaigns=accounts // _SESSIONS_PER_CAMPAIGN)
    start = time.monotonic()
    command = [sys.executable, "-m", "crosstrace", "scan", "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as scan:
        for number, (session, _) in enumerate(islice(simulate(plan), accounts), 1):
            scan.stdin.write(json.dumps(session | {"account": f"u{number}"}) + "\n")
            if number % max(1, accounts // 10) == 0:
                memory = psutil.Process(scan.pid).memory_info().rss >> 20
                print(f"{number:10,} accounts {memory:6,} MB {time.monotonic() - start:6.0f} s", flush=True)
        print(*scan.communicate()[0].splitlines()[-4:], sep="\n")
    sys.exit(scan.returncode)


if __name__ == "__main__":
    main()
