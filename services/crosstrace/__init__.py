"""crosstrace: a security monitor for LLM agents."""
