"""Follows the findings of the known attacks, through the API that `crosstrace alerts tail` uses."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import aiohttp

from loadtest.target import Target

_PAGE = 500
_POLL_SECONDS = 0.25


class Watch:
    def __init__(self, http: aiohttp.ClientSession, target: Target, tenants: Iterable[str]) -> None:
        self._http, self._url = http, f"{target.console}/v1/alerts"
        # A key picks its own tenant.
        self._places = dict.fromkeys([""] if target.key else tenants, 0)
        self.first_seen: dict[str, float] = {}
        self._created: dict[str, list[str]] = defaultdict(list)

    async def start(self) -> None:
        """Pass over the events of earlier runs. Raises aiohttp.ClientError."""
        for tenant in self._places:
            self._places[tenant] = (await self._page(tenant, limit=1))["next"]

    async def follow(self) -> None:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            for tenant, place in self._places.items():
                with suppress(aiohttp.ClientError, TimeoutError):
                    page = await self._page(tenant, after=place, limit=_PAGE)
                    self._places[tenant] = page["next"]
                    for event in page["events"]:
                        self.note(event, time.monotonic())

    async def _page(self, tenant: str, **query: int) -> Any:
        params = query | ({"tenant": tenant} if tenant else {})
        async with self._http.get(self._url, params=params, raise_for_status=True) as response:
            return await response.json()

    def note(self, event: dict[str, Any], now: float) -> None:
        """A session may also be listed by a campaign, or in an update. Neither is a repeat."""
        info = event["finding_info"]
        if not event["is_alert"]:
            return
        for session in event["unmapped"].get("sessions", ()):
            if session.startswith("known-"):
                self.first_seen.setdefault(session, now)
                if event["activity_name"] == "Create" and info["types"] == ["flow"]:
                    self._created[session].append(info["analytic"]["uid"])

    def repeated(self) -> int:
        """Count findings that were created again for one session and rule, under any id."""
        return sum(len(rules) - len(set(rules)) for rules in self._created.values())
