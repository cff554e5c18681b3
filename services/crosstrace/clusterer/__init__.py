"""Pools weak evidence across accounts, and publishes the watchlist."""
