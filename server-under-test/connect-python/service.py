"""connect-python's ASGI application. pyvoy imports it in the process that main.py starts."""

import logging
import os
from collections.abc import AsyncIterator
from contextlib import aclosing
from typing import Any, NoReturn

from connectrpc.code import Code
from connectrpc.codec import proto_binary_codec
from connectrpc.errors import ConnectError
from connectrpc.request import RequestContext

from parity_common.connect_values import COMPRESSORS, JSON_CODEC, to_connect_error
from parity_common.headers import from_pairs, to_pairs
from parity_server import script
from parity_server.call import Call
from stubs.connectrpc.conformance.v1 import service_pb as pb
from stubs.connectrpc.conformance.v1.service_connect import (
    ConformanceService,
    ConformanceServiceASGIApplication,
)

Context = RequestContext[Any, Any]


class ConnectCall(Call):
    def __init__(self, ctx: Context, keep_journal: bool) -> None:
        timeout_ms = ctx.timeout_ms
        super().__init__(
            keep_journal=keep_journal,
            headers=from_pairs(ctx.request_headers.allitems()),
            timeout_ms=None if timeout_ms is None else round(timeout_ms),
            is_get=ctx.http_method == "GET",
        )
        self._ctx = ctx
        self._scripted_error: ConnectError | None = None

    async def set_metadata(self, headers: list[pb.Header], trailers: list[pb.Header]) -> None:
        for name, value in to_pairs(headers):
            self._ctx.response_headers.add(name, value)
        for name, value in to_pairs(trailers):
            self._ctx.response_trailers.add(name, value)

    async def fail(self, error: pb.Error) -> NoReturn:
        self._scripted_error = to_connect_error(error)
        raise self._scripted_error

    def is_cancellation(self, error: BaseException | None) -> bool:
        if isinstance(error, ConnectError) and error is not self._scripted_error:
            return error.code is Code.CANCELED
        return super().is_cancellation(error)


class Service(ConformanceService):
    def __init__(self, keep_journal: bool) -> None:
        self._keep_journal = keep_journal

    def _call(self, ctx: Context) -> ConnectCall:
        return ConnectCall(ctx, self._keep_journal)

    async def unary(self, request: pb.UnaryRequest, ctx: Context) -> pb.UnaryResponse:
        return pb.UnaryResponse(payload=await script.unary(self._call(ctx), request))

    async def idempotent_unary(
        self, request: pb.IdempotentUnaryRequest, ctx: Context
    ) -> pb.IdempotentUnaryResponse:
        return pb.IdempotentUnaryResponse(payload=await script.unary(self._call(ctx), request))

    async def client_stream(
        self, request: AsyncIterator[pb.ClientStreamRequest], ctx: Context
    ) -> pb.ClientStreamResponse:
        return pb.ClientStreamResponse(payload=await script.client_stream(self._call(ctx), request))

    async def server_stream(
        self, request: pb.ServerStreamRequest, ctx: Context
    ) -> AsyncIterator[pb.ServerStreamResponse]:
        async with aclosing(script.server_stream(self._call(ctx), request)) as payloads:
            async for payload in payloads:
                yield pb.ServerStreamResponse(payload=payload)

    async def bidi_stream(
        self, request: AsyncIterator[pb.BidiStreamRequest], ctx: Context
    ) -> AsyncIterator[pb.BidiStreamResponse]:
        async with aclosing(script.bidi_stream(self._call(ctx), request)) as payloads:
            async for payload in payloads:
                yield pb.BidiStreamResponse(payload=payload)


def is_worth_logging(record: logging.LogRecord) -> bool:
    """After most calls pyvoy logs a traceback for a receive() that connect-python has cancelled."""
    return "RecvFutureExecutor" not in record.getMessage()


logging.getLogger("asyncio").addFilter(is_worth_logging)

app = ConformanceServiceASGIApplication(
    Service(keep_journal=bool(os.environ["PARITY_KEEP_JOURNAL"])),
    read_max_bytes=int(os.environ["PARITY_RECEIVE_LIMIT"]) or None,
    compressions=COMPRESSORS.values(),
    codecs=[proto_binary_codec(), JSON_CODEC],
)
