"""Turns every dialect into the one session model, within stated limits."""
