# See docs/policy.md. Observe for a week before you enforce.
version: 1
