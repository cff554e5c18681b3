"""The wire contract, generated from proto/crosstrace/v1 by `make proto`."""
