"""One request over each route."""

import json
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial

import aiohttp
import grpc

from crosstrace.trace.model import Session
from crosstrace.v1.service_pb2 import CheckRequest, CheckResponse, ObserveRequest
from loadtest.bodies import Prepared, SessionJson, Spans
from loadtest.target import Target

OK, DEGRADED, REFUSED, FAILED = "ok", "degraded", "refused", "failed"
TIMEOUT_SECONDS = 20

Send = Callable[[list[bytes]], Awaitable[str]]


@dataclass(frozen=True, slots=True)
class Route:
    """`path` is an HTTP path, or a gRPC method if `over_grpc`. A `live` route answers with verdicts."""

    path: str
    prepare: Callable[[Session], Prepared]
    join: Callable[[list[bytes]], bytes]
    over_grpc: bool = False
    live: bool = False
    content_type: str = "application/json"


_LIVE, _WHOLE = partial(SessionJson, live=True), partial(SessionJson, live=False)
ROUTES = {
    "http-check": Route("/v1/check", _LIVE, b"".join, live=True),
    "grpc-check": Route(
        "/crosstrace.v1.Monitor/Check",
        _LIVE,
        lambda bodies: CheckRequest(session_json=bodies[0]).SerializeToString(),
        over_grpc=True,
        live=True,
    ),
    "http-observe": Route("/v1/observe", _WHOLE, lambda bodies: b"[" + b",".join(bodies) + b"]"),
    "grpc-observe": Route(
        "/crosstrace.v1.Monitor/Observe",
        _WHOLE,
        lambda bodies: ObserveRequest(sessions_json=bodies).SerializeToString(),
        over_grpc=True,
    ),
    "http-otlp": Route("/v1/traces", Spans, b"".join, content_type="application/x-protobuf"),
    "grpc-otlp": Route(
        "/opentelemetry.proto.collector.trace.v1.TraceService/Export", Spans, b"".join, over_grpc=True
    ),
}


@asynccontextmanager
async def sender(route: Route, target: Target) -> AsyncIterator[Send]:
    """Yield a function that sends once, with no retry. REFUSED is a clean, retryable refusal."""
    async with (_grpc if route.over_grpc else _http)(route, target) as send:
        yield send


@asynccontextmanager
async def _http(route: Route, target: Target) -> AsyncIterator[Send]:
    async def send(bodies: list[bytes]) -> str:
        try:
            async with http.post(target.url + route.path, data=route.join(bodies)) as response:
                body = await response.read()
        except (aiohttp.ClientError, TimeoutError):
            return FAILED
        if response.status != 200:
            return REFUSED if response.status in (429, 503) else FAILED
        degraded = route.live and any(verdict["degraded"] for verdict in json.loads(body)["verdicts"])
        return DEGRADED if degraded else OK

    async with aiohttp.ClientSession(
        headers=target.headers | {"content-type": route.content_type},
        timeout=aiohttp.ClientTimeout(TIMEOUT_SECONDS),
        connector=aiohttp.TCPConnector(limit=512),
    ) as http:
        yield send


@asynccontextmanager
async def _grpc(route: Route, target: Target) -> AsyncIterator[Send]:
    async def send(bodies: list[bytes]) -> str:
        try:
            reply = await method(route.join(bodies), timeout=TIMEOUT_SECONDS, metadata=metadata)
        except grpc.aio.AioRpcError as error:
            # A lost connection is UNAVAILABLE too, but only the server's own refusal says when to retry.
            return REFUSED if "grpc-status-details-bin" in error.trailing_metadata() else FAILED
        degraded = route.live and any(each.degraded for each in CheckResponse.FromString(reply).verdicts)
        return DEGRADED if degraded else OK

    metadata, options = tuple(target.headers.items()), [("grpc.enable_http_proxy", 0)]
    async with (
        grpc.aio.secure_channel(target.grpc, grpc.ssl_channel_credentials(), options)
        if target.url.startswith("https:")
        else grpc.aio.insecure_channel(target.grpc, options)
    ) as channel:
        method: grpc.aio.UnaryUnaryMultiCallable[bytes, bytes] = channel.unary_unary(route.path)
        yield send
