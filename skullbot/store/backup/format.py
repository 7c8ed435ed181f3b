"""The backup file: a gzip stream of length-prefixed MessagePack frames.

It holds plain values, because Redis and Valkey cannot read each other's RDB or DUMP formats.
After `MAGIC` come a `Header`, batches of entries, and an empty batch that marks the end.
A later entry replaces an earlier one with the same key.
"""

import gzip
import zlib
from collections.abc import Iterator
from io import BufferedIOBase, BytesIO
from math import isnan
from typing import IO, Annotated, Literal

from msgspec import Meta, Struct, msgpack

MAGIC = b"skullbot backup\n"
VERSION = 1
LENGTH_BYTES = 4
MAX_FRAME_BYTES = 2**29
COMPRESSION_LEVEL = 1

type KeyType = Literal["none", "string", "list", "set", "hash", "zset", "stream"]
type Milliseconds = Annotated[int, Meta(ge=0, lt=10**14)]  # Unix time


class BackupError(Exception):
    """A backup cannot be written or restored. The message completes a sentence for the operator."""


class Header(Struct):
    version: int
    bot_id: int
    created_at_ms: Milliseconds


class Entry(Struct, array_like=True, gc=False):
    """One key. The type "none" means that it was deleted."""

    key: bytes  # without the bot's prefix
    type: KeyType
    # Pairs are flattened: field and value, member and score, or stream id and encoded fields.
    items: list[bytes]
    expires_at_ms: Milliseconds | None = None

    def __post_init__(self) -> None:
        """Reject what Redis would: a transaction is not rolled back when one command fails."""
        item_count = len(self.items)
        if (self.type == "string" and item_count != 1) or (
            self.type in ("hash", "zset", "stream") and item_count % 2
        ):
            raise ValueError(f"a {self.type} cannot have {item_count} items")
        if self.type == "zset" and any(map(isnan, map(float, self.items[1::2]))):
            raise ValueError("a score is not a number")


_batch_decoder = msgpack.Decoder(list[Entry])


class BackupWriter:
    """Without a call to `finish`, the output is rejected as truncated."""

    def __init__(self, output: IO[bytes], header: Header) -> None:
        self._output = output
        self._compressor = zlib.compressobj(COMPRESSION_LEVEL, wbits=16 + zlib.MAX_WBITS)  # gzip
        self._output.write(self._compressor.compress(MAGIC))
        self._write_frame(header)

    def write_batch(self, entries: list[Entry]) -> None:
        """The keys of `entries` must be distinct."""
        if entries:
            self._write_frame(entries)

    def finish(self) -> None:
        self._write_frame([])
        self._output.write(self._compressor.flush())
        self._output.flush()

    def _write_frame(self, value: object) -> None:
        frame = msgpack.encode(value)
        if len(frame) > MAX_FRAME_BYTES:
            raise BackupError(f"a batch of keys exceeds {MAX_FRAME_BYTES} bytes")
        self._output.write(self._compressor.compress(len(frame).to_bytes(LENGTH_BYTES) + frame))


class Backup:
    """A file's content, verified to its last byte. It stays compressed in memory."""

    def __init__(self, content: bytes) -> None:
        self._content = content
        try:
            self.header = _read_header(self._open_stream())
            for _ in self.read_batches():
                pass
        except OSError, EOFError, ValueError, zlib.error:
            raise BackupError("the file is truncated, corrupt or not a Skullbot backup") from None

    def read_batches(self) -> Iterator[list[Entry]]:
        with self._open_stream() as stream:
            _read_header(stream)
            while batch := _batch_decoder.decode(_read_frame(stream)):
                yield batch
            if stream.read(1):  # reaching the end makes gzip verify its CRC-32
                raise ValueError("data follows the end marker")

    def _open_stream(self) -> gzip.GzipFile:
        return gzip.GzipFile(fileobj=BytesIO(self._content))


def _read_header(stream: BufferedIOBase) -> Header:
    if stream.read(len(MAGIC)) != MAGIC:
        raise ValueError("the stream does not start with MAGIC")
    header = msgpack.decode(_read_frame(stream), type=Header)
    if header.version != VERSION:
        raise BackupError(f"the file has version {header.version}, so it needs a newer Skullbot")
    return header


def _read_frame(stream: BufferedIOBase) -> bytes:
    length = int.from_bytes(stream.read(LENGTH_BYTES))
    if length > MAX_FRAME_BYTES:
        raise ValueError(f"length {length} exceeds MAX_FRAME_BYTES")
    return stream.read(length)
