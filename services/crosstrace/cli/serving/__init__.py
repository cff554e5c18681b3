"""Wires the services to a bus: all in one process on a journal, or one to a process on Kafka."""

from importlib.util import find_spec

from crosstrace.runtime.errors import UserError


def require_kafka() -> None:
    if not (find_spec("aiokafka") and find_spec("faust")):
        raise UserError("this needs the Kafka clients: install crosstrace with its `kafka` extra")
