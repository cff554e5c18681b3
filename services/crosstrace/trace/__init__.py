"""The session model, and the text handling that every service shares."""
