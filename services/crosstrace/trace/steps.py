"""The unit that gets a verdict."""

from dataclasses import dataclass

from crosstrace.trace.model import Block


@dataclass(slots=True)
class Step:
    """A tool call, a reply with no call, or a prompt that has no answer yet.

    `block` is the call, or the last block of a turn that has none. `replies` holds what the model wrote
    for the user since the step before, and `prompts` what the user wrote.

    A step whose block is the user's is provisional: it exists only when a session is seen before the
    model answers. The next step has the same position and holds the same prompts again.
    """

    position: int
    block: Block
    replies: list[Block]
    prompts: list[Block]
