"""What a handler needs from an SDK."""

from abc import ABC, abstractmethod
from asyncio import CancelledError
from dataclasses import dataclass
from typing import NoReturn

from stubs.connectrpc.conformance.v1.service_pb import Error, Header


@dataclass
class Call(ABC):
    keep_journal: bool
    headers: list[Header]
    timeout_ms: int | None
    is_get: bool = False

    @abstractmethod
    async def set_metadata(self, headers: list[Header], trailers: list[Header]) -> None:
        """Sends the headers as early as the SDK allows, and keeps the trailers for the end."""

    @abstractmethod
    async def fail(self, error: Error) -> NoReturn:
        """Ends the call with this status, by raising."""

    def is_cancellation(self, error: BaseException | None) -> bool:
        """Whether `error`, which ends a handler, is the SDK saying that the call is over."""
        # asyncio interrupts a handler that is waiting, and closes one that is paused at a yield.
        return isinstance(error, CancelledError | GeneratorExit)
