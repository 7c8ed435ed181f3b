"""A Mini App client that speaks the WebSocket protocol, with no browser."""

import asyncio
import json

import aiohttp

from tests.harness import WAIT_TIMEOUT_SECONDS, wait_until
from tests.servers import get_free_port


def create_miniapp_settings(port=None):
    port = port or get_free_port()
    return {"port": port, "miniapp_url": f"http://127.0.0.1:{port}/app/"}


class AppClient:
    def __init__(self, socket):
        self.socket = socket
        self.frames = []
        self.close_reason = None
        self._reader = asyncio.create_task(self._read_frames())

    def get_frames(self, frame_type):
        return [frame for frame in self.frames if frame["type"] == frame_type]

    @property
    def view(self):
        return self.get_frames("view")[-1]

    @property
    def table(self):
        return self.view["table"]

    @property
    def action_ids(self):
        return [action["id"] for action in self.view.get("actions", ())]

    async def send(self, frame_type, **fields):
        await self.socket.send_json({"type": frame_type, **fields})

    async def request(self, frame_type, **fields):
        """Send a frame, and return the frames that arrive until the server has handled it."""
        start, pong_count = len(self.frames), len(self.get_frames("pong"))
        await self.send(frame_type, **fields)
        if frame_type != "ping":
            await self.send("ping")
        await wait_until(lambda: len(self.get_frames("pong")) > pong_count)
        return [frame for frame in self.frames[start:] if frame["type"] != "pong"]

    async def play(self, label):
        """Wait for the move `label`, and play it."""
        move = await wait_until(lambda: [m for m in self.view["moves"] if m["label"] == label][0])
        return await self.request("move", id=move["id"])

    async def perform(self, name):
        """Wait for an action whose id starts with `name`, and perform it."""
        action_id = await wait_until(lambda: [i for i in self.action_ids if i.startswith(name)][0])
        return await self.request("action", id=action_id)

    async def wait_for_close(self):
        """Return the close code."""
        await asyncio.wait_for(asyncio.shield(self._reader), WAIT_TIMEOUT_SECONDS)
        return self.socket.close_code

    async def close(self):
        await self.socket.close()
        await self._reader

    async def _read_frames(self):
        while (message := await self.socket.receive()).type is aiohttp.WSMsgType.TEXT:
            self.frames.append(json.loads(message.data))
        self.close_reason = message.extra


class AppClients:
    """Opens clients, and closes them on exit. `port` is the default worker's."""

    def __init__(self, port):
        self.port = port
        self.session = aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0))
        self._clients = []

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        await asyncio.gather(*[client.close() for client in self._clients])
        await self.session.close()

    async def connect(self, port=None, **options):
        url = f"http://127.0.0.1:{port or self.port}/app/ws"
        self._clients.append(AppClient(await self.session.ws_connect(url, **options)))
        return self._clients[-1]

    async def open(self, user, route=None, port=None, **options):
        """Authenticate as the simulator's `user`, and wait for the first view."""
        client = await self.connect(port, **options)
        await client.send("auth", init_data=user.sign_init_data(), table=route)
        await wait_until(lambda: client.view)
        return client
