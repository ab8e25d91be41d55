"""When a client sends, reads, stalls and cancels.

Both SDKs pull requests from an iterator while replies are read, so the two directions are separate
coroutines, which take turns in full duplex.
"""

import asyncio
from collections.abc import AsyncIterator

from protobuf import Message, Oneof

from parity_client.call import Call, Upload
from stubs.connectrpc.conformance.v1.client_compat_pb import (
    ClientCompatRequest,
    ClientResponseResult,
)
from stubs.connectrpc.conformance.v1.config_pb import Code, StreamType
from stubs.connectrpc.conformance.v1.service_pb import Error

SINGLE_REQUEST = (StreamType.UNARY, StreamType.SERVER_STREAM)


class Sequence:
    def __init__(self, request: ClientCompatRequest, messages: list[Message], call: Call) -> None:
        self._request = request
        self._messages = messages
        self._call = call
        self._result = ClientResponseResult()
        self._turns_to_send = asyncio.Semaphore(0)
        self._uploader: asyncio.Task[object] | None = None
        self._ended = False
        self._cancel_timing = request.cancel and (
            request.cancel.cancel_timing or Oneof("after_close_send_ms", 0)
        )

    async def run(self) -> ClientResponseResult:
        result = self._result
        try:
            async for payload in self._call.replies(self._upload()):
                result.payloads.append(payload)
                await self._after_reply(len(result.payloads))
        except Exception as error:
            result.error = self._call.status(error) or Error(code=Code.UNKNOWN, message=repr(error))
        self._ended = True
        if self._uploader:
            # An SDK may leave its task waiting on our iterator, whose end would be a half-close.
            self._uploader.cancel()
        result.response_headers, result.response_trailers = self._call.metadata()
        return result

    def _upload(self) -> Upload:
        if self._request.stream_type in SINGLE_REQUEST:
            self._start_cancel_timer()
            return self._messages[0]
        self._result.num_unsent_requests = len(self._messages)
        return self._request_stream()

    async def _request_stream(self) -> AsyncIterator[Message]:
        for message in self._messages:
            if self._request.request_delay_ms:
                await asyncio.sleep(self._request.request_delay_ms / 1000)
            self._result.num_unsent_requests -= 1
            yield message
            if self._request.stream_type == StreamType.FULL_DUPLEX_BIDI_STREAM:
                await self._wait_for_turn()
        if self._cancel_timing and self._cancel_timing.field == "before_close_send":
            self._cancel()
            while True:
                await self._wait_for_turn()
        self._start_cancel_timer()

    async def _wait_for_turn(self) -> None:
        if self._ended:
            raise asyncio.CancelledError
        self._uploader = asyncio.current_task()
        try:
            await self._turns_to_send.acquire()
        finally:
            self._uploader = None

    async def _after_reply(self, count: int) -> None:
        stall = self._request.read_stall
        if stall and stall.after_num_responses == count:
            try:
                await asyncio.sleep(stall.duration_ms / 1000)
            except asyncio.CancelledError:
                # Where cancelling means interrupting this task, it is the SDK that must see it.
                self._cancel()
        if self._cancel_timing == Oneof("after_num_responses", count):
            self._cancel()
        self._turns_to_send.release()

    def _start_cancel_timer(self) -> None:
        match self._cancel_timing:
            case Oneof(field="after_close_send_ms", value=int() as milliseconds):
                asyncio.get_running_loop().call_later(milliseconds / 1000, self._cancel)

    def _cancel(self) -> None:
        if not self._ended:
            self._call.cancel()
