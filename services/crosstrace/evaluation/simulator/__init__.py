"""Seeded, labelled traffic for measuring the monitor."""
