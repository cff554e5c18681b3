"""Turns text into vectors."""

from crosstrace.runtime.settings import Settings
from crosstrace.scorer.embedding.base import Embedder
from crosstrace.scorer.embedding.hashed import HashedEmbedder

__all__ = ["Embedder", "make_embedder"]


def make_embedder(settings: Settings) -> Embedder:
    return HashedEmbedder()
