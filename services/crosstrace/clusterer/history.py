"""Tells rare digests from common ones, in bounded memory."""

from array import array
from collections.abc import Iterable, Iterator
from zlib import crc32

from crosstrace.runtime.handler import StateItem

# The most accounts that are counted for one digest.
MOST_COUNTED = 12
_CHUNK = 2048
_TAG_BITS = 16
_TAG_MASK = 2**_TAG_BITS - 1


def account_tag(account: str) -> int:
    """Return enough of a hash to count a few accounts apart, and too little to name one."""
    return crc32(account.encode()) & _TAG_MASK


class History:
    """A log of (digest, account) pairs that loses its oldest chunk as it fills, and an index over it."""

    KIND = "history"

    def __init__(self, tenant: str, capacity: int) -> None:
        self._tenant = tenant
        self._most_chunks = capacity // _CHUNK + 2
        # A chunk holds a digest, a tag, a digest, a tag and so on.
        self._chunks: dict[int, array[int]] = {0: array("Q")}
        self._newest = 0
        # The latest accounts of each digest, oldest first, each as its chunk's number above its tag.
        self._uses: dict[int, tuple[int, ...]] = {}
        self._changed: set[int] = set()
        self._stored: set[int] = set()

    def accounts(self, digest: int) -> int:
        return len(self._uses.get(digest, ()))

    def note(self, digests: Iterable[int], tag: int) -> None:
        """Count an account for each digest, once."""
        all_uses = self._uses
        for digest in digests:
            if uses := all_uses.get(digest, ()):
                # A common digest is logged again only when its count would otherwise start to lapse.
                age = self._newest - (uses[0] >> _TAG_BITS)
                if len(uses) == MOST_COUNTED and 2 * age < self._most_chunks:
                    continue
                if tag in [use & _TAG_MASK for use in uses]:
                    continue
            chunk = self._chunks[self._newest]
            chunk.append(digest)
            chunk.append(tag)
            all_uses[digest] = (*uses[1 - MOST_COUNTED :], self._newest << _TAG_BITS | tag)
            self._changed.add(self._newest)
            if len(chunk) == 2 * _CHUNK:
                self._start_chunk()

    def _start_chunk(self) -> None:
        self._newest += 1
        self._chunks[self._newest] = array("Q")
        self._changed.add(self._newest)
        while len(self._chunks) > self._most_chunks:
            oldest = next(iter(self._chunks))
            for digest in self._chunks.pop(oldest)[::2]:
                uses = self._uses.pop(digest, ())
                if uses and uses[-1] >> _TAG_BITS > oldest:
                    self._uses[digest] = tuple([use for use in uses if use >> _TAG_BITS > oldest])
            if oldest in self._stored:
                self._changed.add(oldest)
            else:
                self._changed.discard(oldest)

    def changes(self) -> Iterator[StateItem]:
        changed, self._changed = self._changed, set()
        self._stored = (self._stored | changed) & self._chunks.keys()
        for number in sorted(changed):
            payload = self._chunks[number].tobytes() if number in self._chunks else None
            yield StateItem(self._tenant, self.KIND, str(number), None if payload is None else b"1" + payload)

    def restore(self, items: Iterable[StateItem]) -> None:
        """A payload starts with one byte, the version, so that an empty chunk is not an empty payload."""
        chunks = sorted((int(item.key), array("Q", (item.payload or b"")[1:])) for item in items)
        self._chunks = dict(chunks) or self._chunks
        for number, chunk in chunks:
            self._newest = number
            self._stored.add(number)
            for digest, tag in zip(chunk[::2], chunk[1::2], strict=True):
                self._uses[digest] = (
                    *self._uses.get(digest, ())[1 - MOST_COUNTED :],
                    number << _TAG_BITS | tag,
                )
