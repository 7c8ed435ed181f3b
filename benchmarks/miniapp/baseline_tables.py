"""The baseline: boardgame.io's server, driven through its Socket.IO protocol."""

import asyncio
import os
import shutil
import subprocess
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import msgspec

from benchmarks.harness import TIMEOUT_SECONDS, BenchmarkError
from benchmarks.miniapp.load import SEAT_COUNT, TableLoad, connect_tables
from benchmarks.miniapp.sockets import ClientSocket
from tests.servers import get_free_port

SOURCE_DIRECTORY = Path(__file__).parent / "boardgame_io"
INSTALL_DIRECTORY = Path(__file__).parents[2] / "build" / "boardgame_io"
_EVENT_PREFIX = b"42/tiles,"


class BaselineTable(TableLoad):
    def __init__(self, port: int, match_id: str) -> None:
        super().__init__()
        self._port, self._match_id = port, match_id
        self._state_id = 0
        self._synchronized = asyncio.Event()

    async def connect(self) -> None:
        for socket in self.sockets:  # in turn, because the first one creates the match
            self._synchronized.clear()
            await socket.connect(self._port, "/socket.io/?EIO=4&transport=websocket")
            await self._synchronized.wait()

    def handle_message(self, socket: ClientSocket, message: bytes) -> None:
        if message.startswith(_EVENT_PREFIX + b'["update"'):
            self.record_view(socket)
        elif message.startswith(_EVENT_PREFIX + b'["sync"'):
            self._synchronized.set()
        elif message == b"2":  # ping
            socket.send(b"3")
        elif message.startswith(b"0"):  # open
            socket.send(b"40/tiles,")
        elif message.startswith(b"40"):  # connected to the namespace
            player_id = str(self.sockets.index(socket))
            _emit_event(socket, "sync", self._match_id, player_id, None, SEAT_COUNT)

    def send_move(self) -> bool:
        """The server sends no update after an invalid move, so only valid ones are counted."""
        index = self._state_id % SEAT_COUNT
        payload = {"type": "place", "args": [], "playerID": str(index)}
        action = {"type": "MAKE_MOVE", "payload": payload}
        _emit_event(
            self.sockets[index], "update", action, self._state_id, self._match_id, str(index)
        )
        self._state_id += 1
        return True


def install_baseline() -> None:
    if not shutil.which("npm"):
        raise BenchmarkError("the boardgame.io baseline needs Node.js and npm on PATH")
    shutil.copytree(SOURCE_DIRECTORY, INSTALL_DIRECTORY, dirs_exist_ok=True)
    options = ("--silent", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline")
    subprocess.run(["npm", "install", *options], cwd=INSTALL_DIRECTORY, check=True)


@asynccontextmanager
async def open_baseline_tables(table_count: int) -> AsyncIterator[tuple[int, list[BaselineTable]]]:
    """Yield the server's process id and the tables."""
    port, environment = get_free_port(), {**os.environ, "NODE_ENV": "production"}
    command = ["node", INSTALL_DIRECTORY / "server.cjs", str(port)]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as server:
        try:
            reading = asyncio.to_thread(server.stdout.readline)
            if not await asyncio.wait_for(reading, TIMEOUT_SECONDS):
                raise BenchmarkError("boardgame.io's server exited at start-up")
            tables = [BaselineTable(port, f"match-{index}") for index in range(table_count)]
            async with connect_tables(tables):
                yield server.pid, tables
        finally:
            server.kill()


def _emit_event(socket: ClientSocket, *arguments: object) -> None:
    socket.send(_EVENT_PREFIX + msgspec.json.encode(arguments))
