"""A minimal WebSocket client. The load generator shares the machine, so it must cost little."""

import asyncio
from collections.abc import Callable

_TEXT, _PING, _PONG = 1, 9, 10
_HANDSHAKE = (
    "GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)


class ClientSocket(asyncio.Protocol):
    def __init__(self, on_message: Callable[[ClientSocket, bytes], None]) -> None:
        self.is_closed = False
        self.last_message = b""
        self._on_message = on_message
        self._buffer = b""
        self._upgraded = asyncio.Event()
        self._transport: asyncio.Transport

    async def connect(self, port: int, path: str) -> None:
        loop = asyncio.get_running_loop()
        self._transport, _ = await loop.create_connection(lambda: self, "127.0.0.1", port)
        self._transport.write(_HANDSHAKE.format(path=path).encode())
        await self._upgraded.wait()

    def send(self, payload: bytes, opcode: int = _TEXT) -> None:
        """The mask is zero, which leaves `payload` as it is."""
        length = len(payload)
        size = bytes((128 | length,)) if length < 126 else b"\xfe" + length.to_bytes(2)
        self._transport.write(bytes((128 | opcode,)) + size + bytes(4) + payload)

    def close(self) -> None:
        self._transport.abort()

    def connection_lost(self, error: Exception | None) -> None:
        self.is_closed = True
        self._upgraded.set()

    def data_received(self, data: bytes) -> None:
        data = self._buffer + data
        if not self._upgraded.is_set() and b"\r\n\r\n" in data:
            data = data.partition(b"\r\n\r\n")[2]
            self._upgraded.set()
        while len(data) >= 2 and self._upgraded.is_set():
            start = {126: 4, 127: 10}.get(data[1], 2)
            end = start + (data[1] if start == 2 else int.from_bytes(data[2:start]))
            if len(data) < end:
                break
            opcode, payload, data = data[0] & 15, data[start:end], data[end:]
            if opcode == _TEXT:
                self.last_message = payload
                self._on_message(self, payload)
            elif opcode == _PING:
                self.send(payload, _PONG)
        self._buffer = data
