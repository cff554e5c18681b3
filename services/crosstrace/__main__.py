"""Runs the command as `python -m crosstrace`."""

from crosstrace.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
