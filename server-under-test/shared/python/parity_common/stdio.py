"""Length-prefixed protobuf on stdin and stdout."""

import sys

from protobuf import Message

PREFIX_BYTES = 4


def read_frame() -> bytes | None:
    """Blocks until a frame has come. None means that stdin has ended."""
    prefix = sys.stdin.buffer.read(PREFIX_BYTES)
    if not prefix:
        return None
    length = int.from_bytes(prefix, "big")
    frame = sys.stdin.buffer.read(length)
    if len(prefix) < PREFIX_BYTES or len(frame) < length:
        raise EOFError("stdin ended inside a frame")
    return frame


def write_frame(message: Message) -> None:
    frame = message.to_binary()
    sys.stdout.buffer.write(len(frame).to_bytes(PREFIX_BYTES, "big") + frame)
    sys.stdout.buffer.flush()
