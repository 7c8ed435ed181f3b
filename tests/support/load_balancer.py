"""A TCP load balancer on a loopback address, for tests with several workers."""

import asyncio
from contextlib import suppress

HOST = "127.0.0.1"


class LoadBalancer:
    """Forwards each connection, round-robin, to the next port that accepts it."""

    def __init__(self, ports):
        self._ports = list(ports)
        self._relays = set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._accept, HOST, 0)
        self.url = f"http://{HOST}:{self._server.sockets[0].getsockname()[1]}/telegram"
        return self

    async def __aexit__(self, *_):
        self._server.close()
        for relay in self._relays:
            relay.cancel()
        await asyncio.gather(*self._relays, return_exceptions=True)

    def add_port(self, port):
        self._ports.append(port)

    def _accept(self, reader, writer):
        relay = asyncio.create_task(self._relay_connection(reader, writer))
        self._relays.add(relay)
        relay.add_done_callback(self._relays.discard)

    async def _relay_connection(self, reader, writer):
        self._ports = self._ports[1:] + self._ports[:1]
        try:
            for port in self._ports:
                with suppress(OSError):
                    upstream_reader, upstream_writer = await asyncio.open_connection(HOST, port)
                    await asyncio.gather(
                        _copy_stream(reader, upstream_writer), _copy_stream(upstream_reader, writer)
                    )
                    return
        finally:
            writer.close()


async def _copy_stream(source, sink):
    try:
        with suppress(OSError):
            while (chunk := await source.read(65536)) and not sink.is_closing():
                sink.write(chunk)
    finally:
        sink.close()
