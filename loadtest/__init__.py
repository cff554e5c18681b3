"""Replays traffic at crosstrace on a fixed schedule, and measures it from the outside."""
