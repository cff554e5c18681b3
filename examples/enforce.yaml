# The smallest policy under which a block is acted on.
version: 1
mode: enforce
