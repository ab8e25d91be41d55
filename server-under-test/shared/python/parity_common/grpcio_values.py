"""Translates between the contract's values and grpcio's, whose messages are Google's."""

from base64 import b64decode, b64encode
from collections.abc import Iterable

from google.protobuf.message import Message as GoogleMessage
from protobuf import Message

from parity_common.headers import from_pairs, to_pairs
from stubs.connectrpc.conformance.v1.service_pb import Header


def to_google[Google: GoogleMessage](kind: type[Google], message: Message) -> Google:
    return kind.FromString(message.to_binary())


def from_google[Ours: Message](kind: type[Ours], message: GoogleMessage) -> Ours:
    return kind.from_binary(message.SerializeToString())


def to_metadata(headers: Iterable[Header]) -> tuple[tuple[str, str | bytes], ...]:
    """grpcio takes names in lower case only, and binary values as bytes."""
    pairs = ((name.lower(), value) for name, value in to_pairs(headers))
    return tuple(
        (name, b64decode(f"{value}==") if name.endswith("-bin") else value) for name, value in pairs
    )


def from_metadata(metadata: Iterable[tuple[str, str | bytes]] | None) -> list[Header]:
    return from_pairs(
        (name, b64encode(value).decode().rstrip("=") if isinstance(value, bytes) else value)
        for name, value in metadata or ()
    )


def receive_limit_option(limit: int) -> tuple[str, int]:
    """No limit is 0 in the contract and -1 in grpcio."""
    return ("grpc.max_receive_message_length", limit or -1)
