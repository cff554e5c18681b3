"""Every service in one process, on a journal and Qdrant's local mode."""

import asyncio
import fcntl
import socket
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import structlog

from crosstrace.attributor.service import Attributor
from crosstrace.cli.serving.intake import Intake, add_ingest, check_public_addresses
from crosstrace.cli.serving.observing import event_consumer
from crosstrace.cli.serving.parts import Judging, add_alerts, stateful_consumer
from crosstrace.cli.serving.scoring import Scoring
from crosstrace.clusterer.service import Clusterer
from crosstrace.runtime import metrics
from crosstrace.runtime.addresses import join_address, split_address
from crosstrace.runtime.errors import UserError
from crosstrace.runtime.handler import Record, Topic, Unavailable
from crosstrace.runtime.journal import Journal, JournalCursor
from crosstrace.runtime.lane import Consumer, Lane
from crosstrace.runtime.outbox import Outbox
from crosstrace.runtime.process import Process, run_process
from crosstrace.runtime.settings import Settings
from crosstrace.runtime.state.qdrant import LocalConnection, QdrantStore
from crosstrace.runtime.watch import WatchFollower
from crosstrace.stats.counter import TrafficCounter
from crosstrace.trace.model import Session
from crosstrace.v1.signal_pb2 import Report

# Consumers let messages gather, since each hand-over to a thread interrupts the Checks.
_LINGER_SECONDS = 0.02

_log = structlog.get_logger()


def serve_embedded(
    settings: Settings, preload: Iterable[Session] = (), on_ready: Callable[[str], object] | None = None
) -> None:
    """Serve until SIGTERM or SIGINT. Call it on the main thread. Raises UserError.

    The sessions of `preload` are judged first, as `scan` would judge them. Then the server is ready, and
    `on_ready` is given its URL.
    """
    check_public_addresses(settings)
    with _state_folder(settings.serve.state) as state:

        async def build(process: Process) -> None:
            server = _Server(process, state)
            await server.start()
            process.spawn(server.open_up(preload, on_ready))

        run_process("all", settings, build)


@contextmanager
def _state_folder(path: Path | None) -> Iterator[Path]:
    if path is None:
        with tempfile.TemporaryDirectory(prefix="crosstrace-") as temporary:
            yield Path(temporary)
        return
    # The journal holds raw agent text.
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    with (path / "lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UserError(f"{path} is in use by another server") from None
        yield path


class _Server:
    def __init__(self, process: Process, state: Path) -> None:
        self._process, self._state, self._settings = process, state, process.settings
        self._journal = Journal(state / "journal.sqlite")
        process.stack.callback(self._journal.close)
        self._outbox = Outbox(self._journal, self._settings)
        self._judging = Judging(process)
        self._scoring = Scoring(process, self._judging.rule, self._release)
        watchlist = self._journal.cursor("scorer", Topic.WATCHLIST)
        self._follower = WatchFollower(watchlist, self._journal, self._scoring.watch)
        self._lanes: dict[tuple[str, Topic], Lane] = {}
        self._cursors: dict[Lane, JournalCursor] = {}
        self._open = False

    async def start(self) -> None:
        process, settings = self._process, self._settings
        process.health.require("state loaded", lambda: self._open)
        await self._follower.load()
        process.spawn(self._follower.run(process.health))
        # They stop in the reverse order, so each can still take what those before it give out.
        for consumer in self._consumers():
            for topic in consumer.topics:
                linger = consumer.gathering_seconds(_LINGER_SECONDS)
                cursor = self._journal.cursor(consumer.name, topic, linger)
                lane = Lane(consumer, cursor, self._journal, process.health)
                self._lanes[consumer.name, topic], self._cursors[lane] = lane, cursor
                process.spawn(lane.run(), lane.stop)
        process.spawn(self._journal.maintain())
        process.spawn(self._outbox.run(), self._outbox.close)
        metrics.BACKLOG.set_function(self._backlog)
        intake = Intake(settings, self._scoring.check, self._journal, self._outbox, self._backlog)
        await add_ingest(process, intake, _grpc_address(settings))
        if settings.serve.state is None:
            _log.warning("nothing is kept after this server stops; give --state DIR to keep it")

    def _consumers(self) -> Iterator[Consumer]:
        process = self._process
        connection = LocalConnection(self._state / "qdrant")
        process.stack.callback(connection.close)
        store = QdrantStore(connection, self._settings.qdrant.prefix)
        yield add_alerts(process, self._state, self._journal, to_topic=False)
        yield stateful_consumer(process, "stats", TrafficCounter, store)
        if not self._settings.scorer.stateless:
            yield stateful_consumer(process, "attributor", Attributor, store)
            yield self._judging.consumer
            yield stateful_consumer(process, "clusterer", Clusterer, store)
        yield event_consumer(self._scoring)

    def _release(self, report: Report, records: Sequence[Record]) -> None:
        """The journal is quick enough to write before the answer, so a crash loses no Check's signals."""
        try:
            self._journal.append(records)
        except Unavailable:
            self._outbox.put(report, records)

    def _backlog(self) -> int:
        """All consumers share the process, so the slowest sets its capacity."""
        return max(lane.lag for lane in self._lanes.values())

    async def open_up(self, preload: Iterable[Session], on_ready: Callable[[str], object] | None) -> None:
        while not (self._process.http.url and all(lane.ready for lane in self._lanes.values())):
            await asyncio.sleep(0.02)
        if await self._replay(preload):
            while self._backlog():
                await asyncio.sleep(0.02)
        self._open = True
        _log.info("ready", http=self._process.http.url)
        if on_ready:
            on_ready(self._process.http.url)

    async def _replay(self, sessions: Iterable[Session]) -> int:
        pooling = [lane for (name, _), lane in self._lanes.items() if name in ("clusterer", "judge")]
        count = 0
        for session in sessions:
            count += 1
            await self._journal.send(await self._scoring.settle(await self._scoring.open(session)))
            while any(lane.lag for lane in pooling) or self._follower.lag:
                for lane in pooling:
                    self._cursors[lane].hurry()
                await asyncio.sleep(0)
            await asyncio.sleep(0)
        return count


def _grpc_address(settings: Settings) -> str:
    """The default port is OTLP's, which a collector on the same machine may well have taken."""
    address = settings.serve.grpc
    if "grpc" in settings.serve.model_fields_set:
        return address
    host, port = split_address(address)
    try:
        socket.create_server((host, port)).close()
    except OSError:
        _log.warning("the default gRPC port is taken, so another is used; choose one with --grpc", port=port)
        return join_address(host, 0)
    return address
