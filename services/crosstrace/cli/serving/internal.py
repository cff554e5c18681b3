"""The gRPC services that only other services call."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any

import grpc
from grpc.aio import ServicerContext

from crosstrace.runtime import rpc
from crosstrace.runtime.handler import Unavailable
from crosstrace.runtime.process import Process
from crosstrace.trace.model import Session
from crosstrace.trace.wire import from_wire
from crosstrace.v1 import service_pb2_grpc
from crosstrace.v1.service_pb2 import CheckResponse, Verdict
from crosstrace.v1.session_pb2 import Event
from crosstrace.v1.watch_pb2 import Escalation, Ruling

# Not UNAVAILABLE, on which the caller would hand the same request to every other replica.
_FAILED = grpc.StatusCode.ABORTED


async def serve_scorer(process: Process, check: Callable[[Session], Awaitable[Sequence[Verdict]]]) -> None:
    class Servicer(service_pb2_grpc.ScorerServicer):
        async def Score(self, request: Event, context: "ServicerContext[Any, Any]") -> CheckResponse:
            try:
                return CheckResponse(verdicts=await check(from_wire(request.session)))
            except Unavailable as error:
                await context.abort(_FAILED, str(error))

    server = rpc.make_server(rpc.INTERNAL_OPTIONS)
    service_pb2_grpc.add_ScorerServicer_to_server(Servicer(), server)
    await _start(process, server, "crosstrace.v1.Scorer")


async def serve_judge(
    process: Process, rule: Callable[[Escalation, float | None], Awaitable[Ruling]]
) -> None:
    class Servicer(service_pb2_grpc.JudgeServicer):
        async def Rule(self, request: Escalation, context: "ServicerContext[Any, Any]") -> Ruling:
            try:
                return await rule(request, context.time_remaining())
            except Unavailable as error:
                await context.abort(_FAILED, str(error))

    server = rpc.make_server(rpc.INTERNAL_OPTIONS)
    service_pb2_grpc.add_JudgeServicer_to_server(Servicer(), server)
    await _start(process, server, "crosstrace.v1.Judge")


async def _start(process: Process, server: grpc.aio.Server, name: str) -> None:
    settings = process.settings
    await rpc.start_server(process, server, [name], rpc.internal_credentials(settings), settings.serve.grpc)
