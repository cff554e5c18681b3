"""`make chaos`."""

import argparse
import shutil
import signal
import sys
import tempfile
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random

from scripts.chaos.faults import FAULTS, schedule
from scripts.chaos.runs import run_cluster, run_embedded, wrongs
from scripts.local.broker import missing_program


def main() -> int:
    parser = argparse.ArgumentParser(prog="make chaos", description="Break the system under load, and count.")
    parser.add_argument("--faults", type=int, default=32, help="in the cluster; 0 leaves it out")
    parser.add_argument("--only", choices=FAULTS, action="append", metavar="FAULT", help="run just this one")
    parser.add_argument("--kills", type=int, default=10, help="of the embedded server; 0 leaves it out")
    parser.add_argument("--rate", type=float, default=20, help="sessions a second, at most")
    parser.add_argument("--seed", type=int, default=0, help="for the order of the faults")
    args = parser.parse_args()
    faults = args.only or list(islice(schedule(Random(args.seed)), args.faults))
    if faults and (program := missing_program()):
        parser.error(f"the Kafka broker needs `{program}`, which is not installed")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    folder, say = Path(tempfile.mkdtemp(prefix="crosstrace-chaos-")), partial(print, flush=True)
    say(f"State and logs are in {folder}, and stay there if the run fails.")
    failed = False
    for name, run, plan in (("services", run_cluster, faults), ("embedded", run_embedded, args.kills)):
        if plan:
            tally = run(folder / name, plan, args.seed, args.rate, say)
            say(f"\n{name}", *(f"{count:>9,}  {what}" for what, count in sorted(tally.items())), "", sep="\n")
            failed |= bool(wrongs(tally))
    if not failed:
        shutil.rmtree(folder)
    say("FAILED" if failed else "Nothing was lost or counted twice.")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
