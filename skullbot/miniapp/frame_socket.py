"""One WebSocket: typed frames, the limits on their size and rate, and sends that never wait."""

import asyncio
import socket
from contextlib import suppress
from time import monotonic

import msgspec
from aiohttp import WSCloseCode, WSMsgType, web

from skullbot.miniapp import limits
from skullbot.miniapp.protocol import ClientFrame, CloseCode, ServerFrame

MAX_CLOSE_REASON_BYTES = 123

_encode = msgspec.json.Encoder().encode
_decoder = msgspec.json.Decoder(ClientFrame)


class InvalidFrameError(Exception):
    """The message is not a `ClientFrame`."""


def parse_frame(data: bytes) -> ClientFrame:
    try:
        frame: ClientFrame = _decoder.decode(data)
    except ValueError, RecursionError:
        raise InvalidFrameError from None
    return frame


class FrameSocket:
    def __init__(self, request: web.Request) -> None:
        # Compression would keep 300 KB of state for each socket, and make a frame's length
        # depend on the hidden tiles in it.
        self.response = web.WebSocketResponse(
            timeout=limits.CLOSE_TIMEOUT_SECONDS,
            autoping=False,  # so that pings count toward the frame rate
            heartbeat=limits.PING_INTERVAL_SECONDS,
            compress=False,
            max_msg_size=limits.MAX_FRAME_BYTES + 1,
            decode_text=False,
        )
        self.language_tag = request.headers.get("Accept-Language", "")[:2]
        self._request = request
        self._transport: asyncio.Transport
        self._token_count: float = limits.MAX_FRAME_BURST
        self._refilled_at = monotonic()

    async def accept(self) -> None:
        await self.response.prepare(self._request)
        if (transport := self._request.transport) is None:
            raise ConnectionResetError("the client disconnected during the handshake")
        self._transport = transport
        with suppress(OSError):
            raw_socket = transport.get_extra_info("socket")
            raw_socket.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, limits.MAX_UNSENT_BYTES // 2)

    async def receive_frame(self) -> ClientFrame | None:
        """Return None once the socket is closed. Raise `InvalidFrameError` for other messages."""
        while True:
            message = await self.response.receive()
            kind = message.type
            if kind not in (WSMsgType.TEXT, WSMsgType.BINARY, WSMsgType.PING, WSMsgType.PONG):
                return None
            if not self._take_token():
                await self.close(CloseCode.TOO_MANY_FRAMES)
                return None
            if kind is WSMsgType.TEXT:
                return parse_frame(message.data)
            if kind is WSMsgType.BINARY:
                raise InvalidFrameError
            if kind is WSMsgType.PING:
                self._write_message(WSMsgType.PONG, bytes(message.data))

    def refund_token(self) -> None:
        """Exempt the last frame from the rate limit."""
        self._token_count += 1

    def send_frame(self, frame: ServerFrame) -> None:
        self._write_message(WSMsgType.TEXT, _encode(frame))

    async def close(self, code: int = WSCloseCode.OK, reason: str = "") -> None:
        encoded = reason.encode()[:MAX_CLOSE_REASON_BYTES].decode(errors="ignore").encode()
        await self.response.close(code=code, message=encoded, drain=False)
        if self._transport.get_write_buffer_size():  # closing would wait for the peer to read
            self._transport.abort()

    def _write_message(self, opcode: WSMsgType, payload: bytes) -> None:
        """aiohttp's send is a coroutine, so a broadcast would need a task for each socket."""
        transport, length = self._transport, len(payload)
        if self.response.closed or transport.is_closing():
            return
        if length < 126:  # RFC 6455, section 5.2
            header = bytes((0x80 | opcode, length))
        elif length < 65536:
            header = bytes((0x80 | opcode, 126, length >> 8, length & 255))
        else:
            header = bytes((0x80 | opcode, 127)) + length.to_bytes(8)
        transport.write(header + payload)
        if transport.get_write_buffer_size() > limits.MAX_UNSENT_BYTES:
            transport.abort()

    def _take_token(self) -> bool:
        now = monotonic()
        refill = (now - self._refilled_at) * limits.MAX_FRAMES_PER_SECOND
        self._token_count = min(limits.MAX_FRAME_BURST, self._token_count + refill) - 1
        self._refilled_at = now
        return self._token_count >= 0
