"""One module a subcommand. Heavy imports stand inside `run`, so that `--help` stays quick."""
