"""What the call sequence needs from an SDK."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator

from protobuf import Message

from stubs.connectrpc.conformance.v1.service_pb import ConformancePayload, Error, Header

# The single message of a method that takes one, or else the stream of them.
Upload = Message | AsyncIterator[Message]


class Call(ABC):
    @abstractmethod
    def replies(self, upload: Upload) -> AsyncIterator[ConformancePayload]:
        """Makes the call. Raises whatever the SDK raises."""

    @abstractmethod
    def cancel(self) -> None: ...

    @abstractmethod
    def status(self, error: Exception) -> Error | None:
        """The RPC status that an exception of the SDK holds, if any."""

    @abstractmethod
    def metadata(self) -> tuple[list[Header], list[Header]]:
        """The headers and the trailers of the call, once it has ended."""
