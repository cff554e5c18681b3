"""`crosstrace eval attribution`."""

import argparse

from crosstrace.cli import options


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="recorded sessions; without any, it simulates them")
    add("--labels", metavar="LABELS", help='for FILE, lines of {"session": ID, "campaign": NAME or null}')
    add(
        "--stress",
        action="append",
        metavar="A,B",
        help="a simulated case: none, all, or some of reworded, crossed, shuffled, rotating and probing; "
        "may be repeated (default: none, each alone, reworded,crossed and all)",
    )
    add("--sessions", type=int, default=2000, metavar="N", help="simulated sessions (default: %(default)s)")
    add("--seed", type=int, default=1, metavar="N", help="of the simulation (default: %(default)s)")
    add("--no-blocks", action="store_true", help="leave out the rows for single blocks")
    add("--json", action="store_true", help="print the figures as JSON")
    options.add_jobs(parser)
    options.add_policy(parser)
    options.add_config(parser)


def run(args: argparse.Namespace) -> int:
    from crosstrace.cli.link_evaluation import evaluate

    return evaluate(args, options.settings_from(args))
