"""What a handler needs from an SDK."""

from abc import ABC, abstractmethod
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

    @abstractmethod
    def reports_cancellation(self, error: BaseException | None) -> bool:
        """Whether the SDK has said that the call is cancelled, as a handler ends with `error`."""
