"""The one commit order."""

import asyncio
from collections.abc import Sequence

from crosstrace.runtime.handler import StateItem
from crosstrace.runtime.log import Cursor, Log
from crosstrace.runtime.state.checkpoints import Checkpoints


async def commit(
    log: Log, checkpoints: Checkpoints | None, cursor: Cursor, offset: int, changes: Sequence[StateItem]
) -> None:
    """Make the work on the messages before `offset` final. Their outputs must have been sent.

    Each step runs only if the one before it succeeded, so a crash at any point repeats work and never
    skips it. Raises Unavailable or Fenced.
    """
    # 1. Outputs. Saved state takes a message for done, and would not give its outputs again.
    await log.flush()
    # 2. State, with the offset that it reflects. A stateful consumer resumes from there.
    if checkpoints:
        await asyncio.to_thread(checkpoints.save, offset, changes)
    # 3. The offset, from which a stateless consumer resumes, and before which the journal forgets.
    await cursor.commit(offset)
