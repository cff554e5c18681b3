"""The attributor. Interface only."""

from collections.abc import Sequence

from crosstrace.runtime.handler import Handler, Record, Topic
from crosstrace.runtime.settings import Settings


class Attributor(Handler):
    topics = (Topic.SIGNALS,)

    def __init__(self, settings: Settings) -> None: ...

    def handle(self, records: Sequence[Record], now_ms: int) -> list[Record]:
        return []
