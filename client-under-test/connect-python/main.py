"""connect-python's asynchronous client."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from connectrpc.client import ResponseMetadata
from connectrpc.code import Code
from connectrpc.codec import proto_binary_codec
from connectrpc.errors import ConnectError
from connectrpc.protocol import ProtocolType
from connectrpc.request import Headers
from pyqwest import Client, HTTPTransport, HTTPVersion

from parity_client.call import Call, Upload
from parity_client.program import ClientProgram
from parity_common.connect_values import COMPRESSORS, JSON_CODEC, from_connect_error
from parity_common.headers import from_pairs, to_pairs
from stubs.connectrpc.conformance.v1 import config_pb as config
from stubs.connectrpc.conformance.v1.client_compat_pb import ClientCompatRequest
from stubs.connectrpc.conformance.v1.service_connect import ConformanceServiceClient
from stubs.connectrpc.conformance.v1.service_pb import ConformancePayload, Error, Header

HTTP_VERSIONS = {
    config.HTTPVersion.HTTP_VERSION_1: HTTPVersion.HTTP1,
    config.HTTPVersion.HTTP_VERSION_2: HTTPVersion.HTTP2,
}
STUB_METHODS = {
    "Unary": "unary",
    "IdempotentUnary": "idempotent_unary",
    "Unimplemented": "unimplemented",
    "ClientStream": "client_stream",
    "ServerStream": "server_stream",
    "BidiStream": "bidi_stream",
}


@asynccontextmanager
async def connect(request: ClientCompatRequest) -> AsyncIterator[HTTPTransport]:
    creds = request.client_tls_creds
    async with HTTPTransport(
        http_version=HTTP_VERSIONS[request.http_version],
        tls_ca_cert=request.server_tls_cert or None,
        tls_cert=creds.cert if creds else None,
        tls_key=creds.key if creds else None,
    ) as transport:
        yield transport


def new_stub(transport: HTTPTransport, request: ClientCompatRequest) -> ConformanceServiceClient:
    scheme = "https" if request.server_tls_cert else "http"
    identity = request.compression in (config.Compression.UNSPECIFIED, config.Compression.IDENTITY)
    return ConformanceServiceClient(
        f"{scheme}://{request.host}:{request.port}",
        http_client=Client(transport),
        protocol=ProtocolType[request.protocol.name],
        codec=JSON_CODEC if request.codec == config.Codec.JSON else proto_binary_codec(),
        send_compression=None if identity else COMPRESSORS[request.compression],
        accept_compression=COMPRESSORS.values(),
        read_max_bytes=request.message_receive_limit or None,
    )


class ConnectCall(Call):
    def __init__(self, transport: HTTPTransport, request: ClientCompatRequest) -> None:
        self._method = getattr(new_stub(transport, request), STUB_METHODS[request.method])
        self._options: dict[str, Any] = {
            "headers": Headers(to_pairs(request.request_headers)),
            "timeout_ms": request.timeout_ms if request.has_field("timeout_ms") else None,
        }
        if request.use_get_http_method:
            self._options["use_get"] = True
        self._metadata = ResponseMetadata()
        self._task = asyncio.current_task()
        self._cancelled = False

    async def replies(self, upload: Upload) -> AsyncIterator[ConformancePayload]:
        try:
            with self._metadata:
                call = self._method(upload, **self._options)
                if isinstance(call, AsyncIterator):
                    async for reply in call:
                        yield reply.payload or ConformancePayload()
                else:
                    yield getattr(await call, "payload", None) or ConformancePayload()
        except asyncio.CancelledError as error:
            # The SDK reports the caller's own cancel as asyncio does; the contract wants a code.
            if not self._cancelled:
                raise
            raise ConnectError(Code.CANCELED, "") from error

    def cancel(self) -> None:
        self._cancelled = True
        if self._task:
            self._task.cancel()

    def status(self, error: Exception) -> Error | None:
        return from_connect_error(error) if isinstance(error, ConnectError) else None

    def metadata(self) -> tuple[list[Header], list[Header]]:
        seen = self._metadata
        return from_pairs(seen.headers.allitems()), from_pairs(seen.trailers.allitems())


if __name__ == "__main__":
    asyncio.run(ClientProgram(connect, ConnectCall).run())
