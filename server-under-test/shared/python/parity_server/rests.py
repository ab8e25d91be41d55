"""Finds the longest time for which a handler gave no reply though its process was running."""

import asyncio
from collections.abc import Callable

from stubs.rpcparity.v1.journal_pb import Rest

TICK_MS = 25


class RestMeter:
    """Counts ticks, which a process that is kept from running does not get."""

    def __init__(self, responses_sent: Callable[[], int]) -> None:
        self._longest = Rest()
        self._ticking = asyncio.create_task(self._tick(responses_sent))

    def stop(self) -> Rest:
        self._ticking.cancel()
        return self._longest

    async def _tick(self, responses_sent: Callable[[], int]) -> None:
        duration_ms = 0
        while True:
            before = responses_sent()
            await asyncio.sleep(TICK_MS / 1000)
            duration_ms = duration_ms + TICK_MS if responses_sent() == before else 0
            if duration_ms >= self._longest.duration_ms:
                self._longest = Rest(responses_sent=responses_sent(), duration_ms=duration_ms)
