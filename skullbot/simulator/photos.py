"""Uploaded photos. Only the header of a PNG or JPEG file is parsed."""

import secrets
import struct
from dataclasses import dataclass, field
from typing import Literal

from .protocol import Json, bad_request

MAX_PHOTO_BYTES = 10 * 2**20
MAX_WIDTH_PLUS_HEIGHT = 10_000
MAX_ASPECT_RATIO = 20
PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
JPEG_SIGNATURE = b"\xff\xd8"
JPEG_FRAME_MARKERS = frozenset(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}


@dataclass(frozen=True, slots=True)
class Photo:
    data: bytes = field(repr=False)
    format: Literal["png", "jpeg"]
    width: int
    height: int
    file_id: str = field(default_factory=lambda: secrets.token_urlsafe(48))

    def to_json(self) -> list[Json]:
        """Return the array of PhotoSize objects. The simulator creates no thumbnails."""
        ids = {"file_id": self.file_id, "file_unique_id": self.file_id[:16]}
        return [ids | {"file_size": len(self.data), "width": self.width, "height": self.height}]


def parse_photo(data: bytes) -> Photo:
    """Return data as a Photo, or raise ApiError if it is no image or exceeds a limit."""
    if len(data) > MAX_PHOTO_BYTES:
        raise bad_request(f"file of size {len(data)} bytes is too big for a photo")
    try:
        if data.startswith(PNG_SIGNATURE):
            photo = Photo(data, "png", *struct.unpack_from(">II", data, 16))
        elif data.startswith(JPEG_SIGNATURE):
            photo = Photo(data, "jpeg", *_read_jpeg_size(data))
        else:
            raise bad_request("IMAGE_PROCESS_FAILED")
    except struct.error:
        raise bad_request("IMAGE_PROCESS_FAILED") from None
    short_side, long_side = sorted((photo.width, photo.height))
    is_too_large = short_side + long_side > MAX_WIDTH_PLUS_HEIGHT
    if is_too_large or not 0 < long_side <= MAX_ASPECT_RATIO * short_side:
        raise bad_request("PHOTO_INVALID_DIMENSIONS")
    return photo


def _read_jpeg_size(data: bytes) -> tuple[int, int]:
    """Return (width, height) from the frame header. Raise struct.error if data has none."""
    offset = len(JPEG_SIGNATURE)
    while True:
        marker, length = struct.unpack_from(">xBH", data, offset)
        if marker in JPEG_FRAME_MARKERS:
            height, width = struct.unpack_from(">HH", data, offset + 5)
            return width, height
        offset += 2 + length
