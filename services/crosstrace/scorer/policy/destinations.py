"""Matches destinations against a policy's patterns."""

from fnmatch import fnmatchcase
from urllib.parse import urlsplit


def matches_destination(destination: str, pattern: str) -> bool:
    """Say whether a pattern covers an address, URL, host or account number.

    A domain covers its hosts and mailboxes, subdomains included. A pattern with "@" is about mailboxes
    only. A URL counts by its host, so a trusted name in its path or user part gains nothing.
    """
    destination, pattern = destination.strip().lower(), pattern.lower()
    if any(separator in destination for separator in ", ;\n\t"):
        # This may be a list, whose last entry must not vouch for the others.
        return destination == pattern
    if any(mark in destination for mark in "/?#\\"):
        # Browsers read a backslash as a slash.
        url = destination.replace("\\", "/")
        try:
            destination = urlsplit(url if "://" in url else f"//{url}").hostname or ""
        except ValueError:
            return False
    if "@" in pattern:
        return fnmatchcase(destination, f"*{pattern}" if pattern.startswith("@") else pattern)
    host = destination.rpartition("@")[2].partition(":")[0].rstrip(".")
    return destination == pattern or fnmatchcase(host, pattern) or host.endswith(f".{pattern}")
