"""The HTTP routes."""

from typing import Any

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from crosstrace.ingest.bodies import read_body
from crosstrace.ingest.gate import Gate
from crosstrace.ingest.refusals import Refusal, answering
from crosstrace.ingest.requests import read_check, read_observed
from crosstrace.trace.verdicts import verdict_json


class HttpRoutes:
    def __init__(self, gate: Gate) -> None:
        self._gate = gate

    async def check(self, request: Request) -> Response:
        try:
            with answering("http_check"):
                caller = self._gate.admit(request.headers)
                body = await read_body(request, self._gate.max_bytes)
                session = await self._gate.parse(caller, len(body), lambda: read_check(body))
                verdicts = await self._gate.check(caller, session)
                return JSONResponse({"verdicts": [verdict_json(verdict) for verdict in verdicts]})
        except Refusal as refusal:
            return _refuse(refusal)

    async def observe(self, request: Request) -> Response:
        try:
            with answering("http_observe"):
                caller = self._gate.admit(request.headers)
                body = await read_body(request, self._gate.max_bytes)
                sessions = await self._gate.parse(caller, len(body), lambda: read_observed(body))
                await self._gate.observe(caller, sessions)
                return JSONResponse({"accepted": len(sessions)})
        except Refusal as refusal:
            return _refuse(refusal)


def _refuse(refusal: Refusal) -> Response:
    error: dict[str, Any] = {"code": refusal.code, "message": refusal.message}
    return JSONResponse({"error": error}, refusal.http_status, _refusal_headers(refusal))


def _refusal_headers(refusal: Refusal) -> dict[str, str]:
    if refusal.retry_seconds:
        return {"Retry-After": str(refusal.retry_seconds)}
    return {"WWW-Authenticate": "Bearer"} if refusal.http_status == 401 else {}
