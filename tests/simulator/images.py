"""Image headers, which are all that the simulator parses of an upload."""

import struct

# A JFIF segment and a frame header for 640 x 480 pixels.
JPEG = b"\xff\xd8\xff\xe0\x00\x07JFIF\x00\xff\xc0" + struct.pack(">HBHH", 17, 8, 480, 640)


def build_png(width, height):
    return b"\x89PNG\r\n\x1a\n" + struct.pack(">I4sII", 13, b"IHDR", width, height)
