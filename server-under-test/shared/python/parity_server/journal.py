"""Notes what a handler sees, and tells the runner if it asked."""

from collections.abc import AsyncIterator
from types import TracebackType
from typing import Self

from protobuf import Message
from protobuf.wkt import Any

from parity_common.headers import first_value
from parity_common.stdio import write_frame
from parity_server.call import Call
from parity_server.rests import RestMeter
from stubs.rpcparity.v1.journal_pb import InputEnd, Journal
from stubs.rpcparity.v1.wire_pb import HeaderField

ATTEMPT_HEADER = "x-test-case-name"


class Recorder:
    """A context that spans one handler."""

    def __init__(self, call: Call) -> None:
        self._call = call
        self.requests: list[Any] = []
        self.responses_sent = 0
        self._input_end = InputEnd.UNSPECIFIED
        self._rests: RestMeter | None = None

    def __enter__(self) -> Self:
        self._write(closed=False, cancelled=False)
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self._write(closed=True, cancelled=self._call.is_cancellation(error))

    def measure_rests(self) -> None:
        if self._call.keep_journal:
            self._rests = RestMeter(lambda: self.responses_sent)

    def received(self, request: Message) -> None:
        self.requests.append(Any.pack(request))

    async def read[Request: Message](self, requests: AsyncIterator[Request]) -> Request | None:
        try:
            request = await anext(requests, None)
        except BaseException:
            self._input_end = InputEnd.FAILED
            raise
        if request is None:
            self._input_end = InputEnd.CLEAN
        else:
            self.received(request)
        return request

    async def read_to_end[Request: Message](self, requests: AsyncIterator[Request]) -> None:
        while await self.read(requests) is not None:
            pass

    def _write(self, *, closed: bool, cancelled: bool) -> None:
        call = self._call
        longest_rest = self._rests.stop() if self._rests else None
        attempt = first_value(call.headers, ATTEMPT_HEADER) if call.keep_journal else None
        if attempt is None:
            return
        journal = Journal(
            attempt=attempt,
            closed=closed,
            request_headers=[HeaderField(name=h.name, value=h.value) for h in call.headers],
            timeout_ms=call.timeout_ms,
            requests=self.requests,
            input_end=self._input_end,
            cancelled=cancelled,
            responses_sent=self.responses_sent,
            longest_rest=longest_rest,
        )
        write_frame(journal)
