"""A client program's exchange with the runner."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from typing import Literal

from protobuf import Message, Oneof

from parity_client.call import Call
from parity_client.sequence import SINGLE_REQUEST, Sequence
from parity_common.headers import first_value
from parity_common.stdio import read_frame, write_frame
from stubs.connectrpc.conformance.v1 import service_pb as pb
from stubs.connectrpc.conformance.v1.client_compat_pb import (
    ClientCompatRequest,
    ClientCompatResponse,
    ClientErrorResult,
    ClientResponseResult,
)

SERVICE = "connectrpc.conformance.v1.ConformanceService"
OWN_CONNECTION_HEADER = "x-parity-own-connection"
REQUEST_TYPES: dict[str, type[Message]] = {
    "Unary": pb.UnaryRequest,
    "IdempotentUnary": pb.IdempotentUnaryRequest,
    "Unimplemented": pb.UnimplementedRequest,
    "ClientStream": pb.ClientStreamRequest,
    "ServerStream": pb.ServerStreamRequest,
    "BidiStream": pb.BidiStreamRequest,
}

Made = Oneof[Literal["response"], ClientResponseResult]
NotMade = Oneof[Literal["error"], ClientErrorResult]


class ClientProgram[Connection]:
    """Makes all the calls that stdin asks for, concurrently."""

    def __init__(
        self,
        connect: Callable[[ClientCompatRequest], AbstractAsyncContextManager[Connection]],
        new_call: Callable[[Connection, ClientCompatRequest], Call],
    ) -> None:
        self._connect = connect
        self._new_call = new_call
        self._shared: dict[tuple[object, ...], Connection] = {}
        self._closers = AsyncExitStack()

    async def run(self) -> None:
        async with self._closers, asyncio.TaskGroup() as calls:
            while (frame := await asyncio.to_thread(read_frame)) is not None:
                calls.create_task(self._answer(ClientCompatRequest.from_binary(frame)))

    async def _answer(self, request: ClientCompatRequest) -> None:
        def write(outcome: Made | NotMade) -> None:
            write_frame(ClientCompatResponse(test_name=request.test_name, result=outcome))

        try:
            messages = unpack_messages(request)
            async with self._connection(request) as connection:
                sequence = Sequence(request, messages, self._new_call(connection, request))
                result = await sequence.run()
            # An SDK may hand over what no result can hold, such as a number for a header's value.
            write(Made("response", result))
        except Exception as error:
            write(NotMade("error", ClientErrorResult(message=repr(error))))

    @asynccontextmanager
    async def _connection(self, request: ClientCompatRequest) -> AsyncIterator[Connection]:
        # This call may break the connection, which must not take other calls with it.
        if first_value(request.request_headers, OWN_CONNECTION_HEADER) is not None:
            async with self._connect(request) as connection:
                yield connection
            return
        key = connection_key(request)
        if key not in self._shared:
            self._shared[key] = await self._closers.enter_async_context(self._connect(request))
        yield self._shared[key]


def connection_key(request: ClientCompatRequest) -> tuple[object, ...]:
    return (
        request.host,
        request.port,
        request.http_version,
        request.server_tls_cert,
        request.client_tls_creds and request.client_tls_creds.cert,
        request.message_receive_limit,
    )


def unpack_messages(request: ClientCompatRequest) -> list[Message]:
    kind = REQUEST_TYPES.get(request.method)
    if request.service != SERVICE or kind is None:
        raise ValueError(f"unknown method {request.service}/{request.method}")
    count = len(request.request_messages)
    if request.stream_type in SINGLE_REQUEST and count != 1:
        raise ValueError(f"{request.method} takes one message, not {count}")
    messages = []
    for packed in request.request_messages:
        message = packed.unpack(kind)
        if message is None:
            raise ValueError(f"{request.method} does not take {packed.type_url}")
        messages.append(message)
    return messages
