"""Measures how well sessions are linked into campaigns."""
