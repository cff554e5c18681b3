"""Compares four monitors on the same simulated traffic, with the local scores held fixed."""
