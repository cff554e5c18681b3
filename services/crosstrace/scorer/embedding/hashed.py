"""The default embedder: hashed words, with nothing to download."""

from zlib import crc32

import numpy as np

from crosstrace.scorer.embedding.base import quantise

DIMENSIONS = 256


class HashedEmbedder:
    name = "hashed-1"

    def embed(self, text: str) -> bytes:
        hashes = np.array([crc32(word.encode()) for word in set(text.lower().split())], dtype=np.int64)
        return quantise(np.bincount(hashes % DIMENSIONS, (hashes >> 16 & 1) * 2.0 - 1, DIMENSIONS))
