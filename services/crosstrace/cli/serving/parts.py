"""How each service joins a process, whichever bus is under it. A process imports only its own."""

import asyncio
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import structlog

from crosstrace.runtime.handler import Handler, Publisher, Topic, Unavailable
from crosstrace.runtime.lane import Consumer
from crosstrace.runtime.process import Process
from crosstrace.runtime.settings import Settings
from crosstrace.runtime.stage import HandlerStage
from crosstrace.runtime.state.points import PointStore
from crosstrace.v1.watch_pb2 import Escalation, Ruling

if TYPE_CHECKING:
    pass

_JUDGE_THREADS = 16
# The rest of a deadline is for the ruling's way back.
_JUDGE_SHARE = 0.85

_log = structlog.get_logger()


def stateful_consumer(
    process: Process, name: str, make_handler: Callable[[Settings], Handler], store: PointStore
) -> Consumer:
    thread, settings = process.threads(name), process.settings
    return Consumer(
        name,
        (Topic.SIGNALS,),
        lambda: HandlerStage(name, make_handler(settings), thread),
        store,
        settings.serve.checkpoint_seconds,
        unhurried=name != "clusterer",
    )


class Judging:
    """The judge, for scorers' questions and for the clusterer's. A slow model delays neither by the other."""

    def __init__(self, process: Process) -> None:
        from crosstrace.judge.service import JudgeService

        self._service = JudgeService(process.settings)
        self._timeout_seconds = process.settings.serve.judge_timeout_seconds
        self._threads = process.threads("rulings", _JUDGE_THREADS)
        background = process.threads("escalations")
        self.consumer = Consumer(
            "judge", self._service.topics, lambda: HandlerStage("judge", self._service, background)
        )

    async def rule(self, question: Escalation, timeout_seconds: float | None = None) -> Ruling:
        """Raises Unavailable."""
        timeout_seconds = timeout_seconds or self._timeout_seconds
        deadline = time.monotonic() + timeout_seconds * _JUDGE_SHARE

        def work() -> Ruling:
            return self._service.rule(question, max(0.001, deadline - time.monotonic()))

        try:
            if not self._service.blocks:
                return work()
            async with asyncio.timeout(timeout_seconds):
                return await asyncio.get_running_loop().run_in_executor(self._threads, work)
        except TimeoutError:
            raise Unavailable("the judge did not rule in time") from None
        except Exception as error:
            _log.exception("the judge failed")
            raise Unavailable("the judge failed") from error


def add_alerts(process: Process, state: Path, publisher: Publisher, *, to_topic: bool) -> Consumer:
    """Add the console and delivery. With `to_topic`, OCSF events also go to `publisher`."""
    from crosstrace.alerts.service import Alerts
    from crosstrace.alerts.web import install_console
    from crosstrace.runtime.keys import KeyRing

    keys = KeyRing(process.settings.auth)
    alerts = Alerts(process.settings, state)
    process.stack.callback(alerts.close)
    install_console(process.app, alerts, publisher, keys)
    process.spawn(alerts.deliver(publisher if to_topic else None))
    thread = process.threads("alerts")
    return Consumer(
        "alerts",
        alerts.topics,
        lambda: HandlerStage("alerts", alerts, thread, atomic=True),
        group=f"alerts-{alerts.store_id}",
        unhurried=True,
    )
