"""grpcio's blocking client.

The one in grpc.aio drops response headers when the status comes close behind them, so its results
differ from run to run.
"""

import asyncio
import sys
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from typing import Any

import grpc
from connectrpc.conformance.v1 import service_pb2, service_pb2_grpc
from google.protobuf.message import DecodeError
from google.protobuf.message import Message as GoogleMessage
from grpc_status import rpc_status
from protobuf import Message
from protobuf.wkt import Any as Packed

from parity_client.call import Call, Upload
from parity_client.program import ClientProgram
from parity_common.grpcio_values import (
    from_google,
    from_metadata,
    receive_limit_option,
    to_google,
    to_metadata,
)
from stubs.connectrpc.conformance.v1.client_compat_pb import ClientCompatRequest
from stubs.connectrpc.conformance.v1.config_pb import Code, Compression
from stubs.connectrpc.conformance.v1.service_pb import ConformancePayload, Error, Header

COMPRESSIONS = {
    Compression.UNSPECIFIED: None,
    Compression.IDENTITY: None,
    Compression.GZIP: grpc.Compression.Gzip,
    Compression.DEFLATE: grpc.Compression.Deflate,
}

# A blocked read holds a thread, and must not hold up another call.
READERS = ThreadPoolExecutor(max_workers=sys.maxsize)


@asynccontextmanager
async def connect(request: ClientCompatRequest) -> AsyncIterator[grpc.Channel]:
    with new_channel(request) as channel:
        yield channel


def new_channel(request: ClientCompatRequest) -> grpc.Channel:
    target = f"{request.host}:{request.port}"
    options = [
        receive_limit_option(request.message_receive_limit),
        # Or all channels to one address would share a connection.
        ("grpc.use_local_subchannel_pool", 1),
        ("grpc.enable_http_proxy", 0),
    ]
    if not request.server_tls_cert:
        return grpc.insecure_channel(target, options)
    creds = request.client_tls_creds
    credentials = grpc.ssl_channel_credentials(
        root_certificates=request.server_tls_cert,
        private_key=creds.key if creds else None,
        certificate_chain=creds.cert if creds else None,
    )
    return grpc.secure_channel(target, credentials, options)


class GrpcCall(Call):
    def __init__(self, channel: grpc.Channel, request: ClientCompatRequest) -> None:
        self._method = getattr(service_pb2_grpc.ConformanceServiceStub(channel), request.method)
        self._request_type: type[GoogleMessage] = getattr(service_pb2, f"{request.method}Request")
        self._options = {
            "metadata": to_metadata(request.request_headers),
            "timeout": request.timeout_ms / 1000 if request.has_field("timeout_ms") else None,
            "compression": COMPRESSIONS[request.compression],
        }
        self._loop = asyncio.get_running_loop()
        # At once a grpc.Call, a grpc.Future and an iterator, for which grpcio has no public type.
        self._call: Any = None

    async def replies(self, upload: Upload) -> AsyncIterator[ConformancePayload]:
        requests = (
            to_google(self._request_type, upload)
            if isinstance(upload, Message)
            else self._blocking_requests(upload)
        )
        if hasattr(self._method, "future"):
            self._call = self._method.future(requests, **self._options)
            done = asyncio.Event()
            self._call.add_done_callback(lambda _: self._loop.call_soon_threadsafe(done.set))
            await done.wait()
            if (reply := self._call.result()) is not None:
                yield payload_of(reply)
            return
        self._call = self._method(requests, **self._options)
        while (reply := await self._next_reply()) is not None:
            yield payload_of(reply)

    async def _next_reply(self) -> GoogleMessage | None:
        return await self._loop.run_in_executor(READERS, lambda: next(self._call, None))

    def _blocking_requests(self, upload: AsyncIterator[Message]) -> Iterator[GoogleMessage]:
        """Runs on a thread of grpcio's."""

        async def pull() -> Message | None:
            return await anext(upload, None)

        # The upload is interrupted only once the call has ended.
        with suppress(CancelledError):
            while message := asyncio.run_coroutine_threadsafe(pull(), self._loop).result():
                yield to_google(self._request_type, message)

    def cancel(self) -> None:
        self._call.cancel()

    def status(self, error: Exception) -> Error | None:
        if self._call is None or not isinstance(error, grpc.RpcError | grpc.FutureCancelledError):
            return None
        status = Error(code=Code(self._call.code().value[0]), message=self._call.details())
        # grpcio-status withholds details that are malformed, or at odds with the code or message.
        with suppress(ValueError, DecodeError):
            if rich := rpc_status.from_call(self._call):
                status.details = [from_google(Packed, detail) for detail in rich.details]
        return status

    def metadata(self) -> tuple[list[Header], list[Header]]:
        if self._call is None:
            return [], []
        headers, trailers = self._call.initial_metadata(), self._call.trailing_metadata()
        return from_metadata(headers), from_metadata(trailers)


def payload_of(reply: GoogleMessage) -> ConformancePayload:
    payload = getattr(reply, "payload", None)
    return ConformancePayload() if payload is None else from_google(ConformancePayload, payload)


if __name__ == "__main__":
    asyncio.run(ClientProgram(connect, GrpcCall).run())
