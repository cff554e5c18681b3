"""Stores findings, delivers them to a SIEM and serves the console."""
