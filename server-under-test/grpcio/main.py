"""grpcio's asyncio server."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from typing import Any, NoReturn

import grpc
from connectrpc.conformance.v1 import service_pb2 as pb2
from connectrpc.conformance.v1 import service_pb2_grpc
from google.protobuf.message import Message as GoogleMessage
from google.rpc.status_pb2 import Status
from grpc_status import rpc_status
from protobuf import Message

from parity_common.grpcio_values import (
    from_google,
    from_metadata,
    receive_limit_option,
    to_google,
    to_metadata,
)
from parity_server import script
from parity_server.call import Call
from parity_server.program import HOST, announce, read_settings
from stubs.connectrpc.conformance.v1 import service_pb as pb
from stubs.connectrpc.conformance.v1.server_compat_pb import ServerCompatRequest

Context = grpc.aio.ServicerContext[Any, Any]


class GrpcCall(Call):
    def __init__(self, context: Context, keep_journal: bool) -> None:
        seconds = context.time_remaining()
        super().__init__(
            keep_journal=keep_journal,
            headers=from_metadata(context.invocation_metadata()),
            timeout_ms=None if seconds is None else round(seconds * 1000),
        )
        self._context = context

    async def set_metadata(self, headers: list[pb.Header], trailers: list[pb.Header]) -> None:
        self._context.set_trailing_metadata(to_metadata(trailers))
        await self._context.send_initial_metadata(to_metadata(headers))

    async def fail(self, error: pb.Error) -> NoReturn:
        # Error has the fields of google.rpc.Status, under the same numbers.
        status = rpc_status.to_status(to_google(Status, error))
        details = status.trailing_metadata if error.details else ()
        trailers = (*self._context.trailing_metadata(), *details)
        await self._context.abort(status.code, status.details, trailers)


class Service(service_pb2_grpc.ConformanceServiceServicer):
    def __init__(self, keep_journal: bool) -> None:
        self._keep_journal = keep_journal

    def _call(self, context: Context) -> GrpcCall:
        return GrpcCall(context, self._keep_journal)

    async def Unary(self, request: pb2.UnaryRequest, context: Context) -> pb2.UnaryResponse:
        payload = await script.unary(self._call(context), from_google(pb.UnaryRequest, request))
        return pb2.UnaryResponse(payload=to_google(pb2.ConformancePayload, payload))

    async def IdempotentUnary(
        self, request: pb2.IdempotentUnaryRequest, context: Context
    ) -> pb2.IdempotentUnaryResponse:
        converted = from_google(pb.IdempotentUnaryRequest, request)
        payload = await script.unary(self._call(context), converted)
        return pb2.IdempotentUnaryResponse(payload=to_google(pb2.ConformancePayload, payload))

    async def ClientStream(
        self, request_iterator: AsyncIterator[pb2.ClientStreamRequest], context: Context
    ) -> pb2.ClientStreamResponse:
        requests = convert_each(pb.ClientStreamRequest, request_iterator)
        payload = await script.client_stream(self._call(context), requests)
        return pb2.ClientStreamResponse(payload=to_google(pb2.ConformancePayload, payload))

    async def ServerStream(self, request: pb2.ServerStreamRequest, context: Context) -> None:
        converted = from_google(pb.ServerStreamRequest, request)
        payloads = script.server_stream(self._call(context), converted)
        await write_each(context, pb2.ServerStreamResponse, payloads)

    async def BidiStream(
        self, request_iterator: AsyncIterator[pb2.BidiStreamRequest], context: Context
    ) -> None:
        requests = convert_each(pb.BidiStreamRequest, request_iterator)
        payloads = script.bidi_stream(self._call(context), requests)
        await write_each(context, pb2.BidiStreamResponse, payloads)


async def convert_each[Request: Message](
    kind: type[Request], requests: AsyncIterator[GoogleMessage]
) -> AsyncIterator[Request]:
    async for request in requests:
        yield from_google(kind, request)


async def write_each(
    context: Context,
    kind: type[pb2.ServerStreamResponse | pb2.BidiStreamResponse],
    payloads: AsyncGenerator[pb.ConformancePayload],
) -> None:
    async with aclosing(payloads):
        async for payload in payloads:
            await context.write(kind(payload=to_google(pb2.ConformancePayload, payload)))


def listen(server: grpc.aio.Server, settings: ServerCompatRequest) -> int:
    address = f"{HOST}:0"
    if not (settings.use_tls and settings.server_creds):
        return server.add_insecure_port(address)
    credentials = grpc.ssl_server_credentials(
        [(settings.server_creds.key, settings.server_creds.cert)],
        root_certificates=settings.client_tls_cert or None,
        require_client_auth=bool(settings.client_tls_cert),
    )
    return server.add_secure_port(address, credentials)


async def serve(settings: ServerCompatRequest) -> None:
    server = grpc.aio.server(options=[receive_limit_option(settings.message_receive_limit)])
    service_pb2_grpc.add_ConformanceServiceServicer_to_server(
        Service(settings.keep_journal), server
    )
    port = listen(server, settings)
    await server.start()
    announce(settings, port)
    await server.wait_for_termination()


if __name__ == "__main__":
    asyncio.run(serve(read_settings()))
