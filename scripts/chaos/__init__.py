"""Breaks a running system under load, and counts from the outside what it lost."""
