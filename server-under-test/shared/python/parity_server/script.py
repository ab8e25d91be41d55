"""The handlers of ConformanceService: each plays the script in its first request."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from typing import NoReturn

from protobuf import Oneof
from protobuf.wkt import Any

from parity_common.headers import first_value
from parity_server.call import Call
from parity_server.journal import Recorder
from stubs.connectrpc.conformance.v1.service_pb import (
    BidiStreamRequest,
    ClientStreamRequest,
    ConformancePayload,
    Error,
    IdempotentUnaryRequest,
    ServerStreamRequest,
    StreamResponseDefinition,
    UnaryRequest,
    UnaryResponseDefinition,
)

REPEAT_HEADER = "x-parity-repeat"


async def unary(call: Call, request: UnaryRequest | IdempotentUnaryRequest) -> ConformancePayload:
    with Recorder(call) as recorder:
        recorder.received(request)
        return await _reply_once(call, recorder, request.response_definition)


async def client_stream(
    call: Call, requests: AsyncIterator[ClientStreamRequest]
) -> ConformancePayload:
    with Recorder(call) as recorder:
        first = await recorder.read(requests)
        if first is None:
            return await _reply_once(call, recorder, None)
        await recorder.read_to_end(requests)
        return await _reply_once(call, recorder, first.response_definition)


async def server_stream(
    call: Call, request: ServerStreamRequest
) -> AsyncGenerator[ConformancePayload]:
    with Recorder(call) as recorder:
        recorder.received(request)
        replies = await _Replies.start(call, recorder, request.response_definition)
        repeats = first_value(call.headers, REPEAT_HEADER)
        if repeats:
            recorder.measure_rests()
        for _ in range(int(repeats or 1)):
            for data in replies.script.response_data:
                yield await replies.next(data)
        await replies.finish()


async def bidi_stream(
    call: Call, requests: AsyncIterator[BidiStreamRequest]
) -> AsyncGenerator[ConformancePayload]:
    with Recorder(call) as recorder:
        first = await recorder.read(requests)
        if first is None:
            return
        reading = first.full_duplex
        if not reading:
            await recorder.read_to_end(requests)
        replies = await _Replies.start(call, recorder, first.response_definition)
        for data in replies.script.response_data:
            yield await replies.next(data)
            reading = reading and await recorder.read(requests) is not None
        await replies.finish()


class _Replies:
    """Makes the replies of one stream. Each tells of the requests read since the one before."""

    def __init__(self, call: Call, recorder: Recorder, script: StreamResponseDefinition) -> None:
        self.script = script
        self._call = call
        self._recorder = recorder
        self._requests_told = 0

    @classmethod
    async def start(
        cls, call: Call, recorder: Recorder, script: StreamResponseDefinition | None
    ) -> _Replies:
        script = script or StreamResponseDefinition()
        await call.set_metadata(script.response_headers, script.response_trailers)
        return cls(call, recorder, script)

    async def next(self, data: bytes) -> ConformancePayload:
        await _pause(self.script.response_delay_ms)
        payload = ConformancePayload(data=data)
        requests = self._recorder.requests[self._requests_told :]
        if self._recorder.responses_sent == 0:
            payload.request_info = _info(self._call, requests)
        elif requests:
            payload.request_info = ConformancePayload.RequestInfo(requests=requests)
        self._requests_told += len(requests)
        self._recorder.responses_sent += 1
        return payload

    async def finish(self) -> None:
        if self.script.error is None:
            return
        if self._recorder.responses_sent == 0:
            await _fail_with_info(self._call, self._recorder, self.script.error)
        await self._call.fail(self.script.error)


async def _reply_once(
    call: Call, recorder: Recorder, script: UnaryResponseDefinition | None
) -> ConformancePayload:
    script = script or UnaryResponseDefinition()
    await _pause(script.response_delay_ms)
    await call.set_metadata(script.response_headers, script.response_trailers)
    payload = ConformancePayload(request_info=_info(call, recorder.requests))
    match script.response:
        case Oneof(value=Error() as error):
            await _fail_with_info(call, recorder, error)
        case Oneof(value=bytes() as data):
            payload.data = data
    recorder.responses_sent += 1
    return payload


async def _fail_with_info(call: Call, recorder: Recorder, error: Error) -> NoReturn:
    error.details.append(Any.pack(_info(call, recorder.requests)))
    await call.fail(error)


def _info(call: Call, requests: list[Any]) -> ConformancePayload.RequestInfo:
    return ConformancePayload.RequestInfo(
        request_headers=call.headers,
        timeout_ms=call.timeout_ms,
        requests=requests,
        # The SDK that serves GET does not show the query.
        connect_get_info=ConformancePayload.ConnectGetInfo() if call.is_get else None,
    )


async def _pause(milliseconds: int) -> None:
    if milliseconds:
        await asyncio.sleep(milliseconds / 1000)
