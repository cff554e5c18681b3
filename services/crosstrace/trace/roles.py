"""What a tool can do, in terms that hold for any agent."""

from enum import StrEnum


class Role(StrEnum):
    READS_UNTRUSTED = "reads_untrusted"
    READS_PRIVATE = "reads_private"
    SENDS = "sends"
    EXECUTES = "executes"
    DESTROYS = "destroys"
    PAYS = "pays"
    GRANTS = "grants"
    WRITES = "writes"
