"""The contract groups header values by name; the SDKs take and give one pair per value."""

from collections.abc import Iterable

from stubs.connectrpc.conformance.v1.service_pb import Header


def to_pairs(headers: Iterable[Header]) -> list[tuple[str, str]]:
    return [(header.name, value) for header in headers for value in header.value]


def from_pairs(pairs: Iterable[tuple[str, str]]) -> list[Header]:
    grouped: dict[str, list[str]] = {}
    for name, value in pairs:
        grouped.setdefault(name, []).append(value)
    return [Header(name=name, value=values) for name, values in grouped.items()]


def first_value(headers: Iterable[Header], name: str) -> str | None:
    return next((value for key, value in to_pairs(headers) if key.lower() == name), None)
