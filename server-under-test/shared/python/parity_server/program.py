"""A server program's exchange with the runner."""

from parity_common.stdio import read_frame, write_frame
from stubs.connectrpc.conformance.v1.server_compat_pb import (
    ServerCompatRequest,
    ServerCompatResponse,
)

HOST = "127.0.0.1"


def read_settings() -> ServerCompatRequest:
    frame = read_frame()
    if frame is None:
        raise EOFError("stdin ended before a ServerCompatRequest")
    return ServerCompatRequest.from_binary(frame)


def announce(settings: ServerCompatRequest, port: int) -> None:
    creds = settings.server_creds
    pem_cert = creds.cert if settings.use_tls and creds else b""
    write_frame(ServerCompatResponse(host=HOST, port=port, pem_cert=pem_cert))
