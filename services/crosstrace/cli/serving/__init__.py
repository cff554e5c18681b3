"""Wires the services to a bus: all in one process on a journal, or one to a process on Kafka."""
