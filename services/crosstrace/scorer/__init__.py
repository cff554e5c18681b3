"""Judges each step of a session, alone and against the watchlist."""
