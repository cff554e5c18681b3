"""Rules on escalations."""
