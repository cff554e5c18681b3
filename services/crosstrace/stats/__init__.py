"""Counts traffic and coverage, and reports silence and drops."""
