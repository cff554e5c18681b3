"""`crosstrace link`: groups the sessions in files into campaigns."""

import argparse
from pathlib import Path

from crosstrace.cli import options


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_files(parser)
    parser.add_argument(
        "--out", metavar="OUT", help="write each session's campaign, a line each; - for standard output"
    )
    parser.add_argument(
        "--matrix",
        type=Path,
        metavar="OUT.npy",
        help="write the score of every pair, in input order; for at most 10,000 sessions (400 MB)",
    )
    parser.add_argument(
        "--method",
        choices=["default", "a2fv"],
        default="default",
        help="a2fv is the published method, which also clusters benign sessions",
    )
    parser.add_argument(
        "--calibrate",
        metavar="LABELS",
        help='first fit the method\'s weights to lines of {"session": ID, "campaign": NAME or null}',
    )
    parser.add_argument("--like", metavar="SESSION", help="list the sessions nearest to this one, and why")
    parser.add_argument(
        "--top",
        type=options.positive_int,
        default=10,
        metavar="N",
        help="how many sessions --like lists (default: %(default)s)",
    )
    options.add_jobs(parser)
    parser.set_defaults(jobs=None)
    options.add_policy(parser)
    options.add_config(parser)


def run(args: argparse.Namespace) -> int:
    from crosstrace.cli.linking import link

    return link(args, options.settings_from(args))
