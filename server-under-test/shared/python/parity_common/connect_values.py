"""Translates between the contract's values and connect-python's."""

from connectrpc.code import Code as ConnectCode
from connectrpc.codec import proto_json_codec
from connectrpc.compression import Compression as Compressor
from connectrpc.compression.brotli import BrotliCompression
from connectrpc.compression.gzip import GzipCompression
from connectrpc.compression.zstd import ZstdCompression
from connectrpc.errors import ConnectError
from protobuf import Registry
from protobuf.wkt import Any

from stubs.connectrpc.conformance.v1 import service_pb
from stubs.connectrpc.conformance.v1.config_pb import Code, Compression
from stubs.connectrpc.conformance.v1.service_pb import Error

COMPRESSORS: dict[Compression, Compressor] = {
    Compression.GZIP: GzipCompression(),
    Compression.BR: BrotliCompression(),
    Compression.ZSTD: ZstdCompression(),
}

# Replies echo the requests as Any, which JSON can spell only with their types at hand.
JSON_CODEC = proto_json_codec(Registry(service_pb.desc()))


def to_connect_error(error: Error) -> ConnectError:
    return ConnectError(ConnectCode[error.code.name], error.message, error.details)


def from_connect_error(error: ConnectError) -> Error:
    details = [
        Any(type_url=f"type.googleapis.com/{detail.type_name}", value=detail.message_bytes)
        for detail in error.details
    ]
    # The SDK passes on whatever JSON value a server gave as the message.
    return Error(code=Code[error.code.name], message=str(error.message), details=details)
