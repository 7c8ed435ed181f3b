"""Skullbot's side: invite tables whose players all use the app, and play rematch after rematch."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import lru_cache
from random import Random
from time import time
from typing import Any

import msgspec

from benchmarks.driver import NAMES
from benchmarks.harness import BenchmarkHarness, open_harness
from benchmarks.miniapp.load import SEAT_COUNT, TableLoad, connect_tables
from benchmarks.miniapp.sockets import ClientSocket
from benchmarks.strategies import choose_typical_move
from fsm import Move
from skullbot.table import lobby, play
from skullbot.table.notation import parse_move_id
from skullbot.table.options import Options
from skullbot.table.values import Person, TableKind
from tests.miniapp.client import create_miniapp_settings
from tests.servers import NO_RATE_LIMITS

MAX_INITIAL_MOVE_COUNT = 100  # so that the tables are at different points of their games
_HEAD_LENGTH = 64  # of a view frame; an empty list of moves is within it


class _Move(msgspec.Struct):
    id: str


class _View(msgspec.Struct):
    moves: list[_Move]


_decode_view = msgspec.json.Decoder(_View).decode


class SkullTable(TableLoad):
    def __init__(self, harness: BenchmarkHarness, port: int, rng: Random) -> None:
        super().__init__()
        self._port, self._rng = port, rng
        self._users = [harness.sim.add_user(name) for name in NAMES[:SEAT_COUNT]]
        for user in self._users:
            user.chat.opened = True
        self._table_id = ""
        self._connected = asyncio.Event()
        self._finished_sockets: set[ClientSocket] = set()
        self._lobby_sockets: set[ClientSocket] = set()

    async def create_game(self, harness: BenchmarkHarness) -> None:
        now, rng = time(), self._rng
        table = lobby.create_table(
            TableKind.INVITE, None, language="en", options=Options(), default_turn_seconds=90,
            now=now,
        )  # fmt: skip
        for user in self._users:
            lobby.join_table(table, Person(user.id, user.name, "en"), now)
        while table.game is None or table.game.winner is not None:
            lobby.start_game(table, str(rng.random()), now)
            table.ending, table.move_log, game = None, b"", table.require_game()
            for _ in range(rng.randrange(MAX_INITIAL_MOVE_COUNT)):
                for seat_index in game.to_move[:1]:
                    move = choose_typical_move(game.legal_moves(seat_index), rng)
                    play.apply_move(table, seat_index, move, now)
        self._table_id = table.id
        await harness.store.tables.commit(table, set(), now, "")

    async def connect(self) -> None:
        for socket, user in zip(self.sockets, self._users, strict=True):
            await socket.connect(self._port, "/app/ws")
            _send_frame(socket, "auth", init_data=user.sign_init_data(), table=self._table_id)
        await self._connected.wait()

    def handle_message(self, socket: ClientSocket, message: bytes) -> None:
        if not message.startswith(b'{"type":"view"'):
            self.error = message
        elif b'"phase":"lobby"' in message[: 2 * _HEAD_LENGTH]:
            self._advance_rematch(socket, self._lobby_sockets, "start")
            return
        elif b'"phase":"game_over"' in message[: 2 * _HEAD_LENGTH]:
            self._advance_rematch(socket, self._finished_sockets, "rematch")
        elif len(self._lobby_sockets) == SEAT_COUNT:
            self._finished_sockets, self._lobby_sockets = set(), set()
        if not self._connected.is_set() and all(other.last_message for other in self.sockets):
            self._connected.set()
        self.record_view(socket)

    def send_move(self) -> bool:
        if len({_get_public_part(socket.last_message) for socket in self.sockets}) > 1:
            return False  # the frames of an automatic move are still arriving
        for socket in self.sockets:
            if b'"moves":[]' not in socket.last_message[:_HEAD_LENGTH]:
                ids = {_parse_move(m.id): m.id for m in _decode_view(socket.last_message).moves}
                _send_frame(socket, "move", id=ids[choose_typical_move(list(ids), self._rng)])
                return True
        return False

    def _advance_rematch(self, socket: ClientSocket, arrived: set[ClientSocket], name: str) -> None:
        """When all six have arrived at a screen, press its button."""
        if socket not in arrived:
            arrived.add(socket)
            if len(arrived) == SEAT_COUNT:
                for sender in self.sockets if name == "rematch" else [socket]:
                    _send_frame(sender, "action", id=name)


@asynccontextmanager
async def open_skull_tables(
    table_count: int, **settings: Any
) -> AsyncIterator[tuple[BenchmarkHarness, list[SkullTable]]]:
    """Telegram's limits are lifted, so that the first panels are out before the measurement."""
    async with open_harness() as harness:
        app_settings, rng = create_miniapp_settings(), Random(table_count)
        tables = [SkullTable(harness, app_settings["port"], rng) for _ in range(table_count)]
        await asyncio.gather(*[table.create_game(harness) for table in tables])
        harness.spawn_bot(**NO_RATE_LIMITS, **app_settings, **settings)
        await harness.wait_until(lambda: harness.sim.counts["sendMessage", 200] >= table_count)
        async with connect_tables(tables):
            yield harness, tables


def _get_public_part(view: bytes) -> bytes:
    return view[view.find(b'"table":') : view.rfind(b'"viewer":')]


def _send_frame(socket: ClientSocket, frame_type: str, **fields: str) -> None:
    socket.send(msgspec.json.encode({"type": frame_type, **fields}))


def _parse_move(move_id: str) -> Move:
    return _parse_request_id(move_id.rpartition(":")[2])


@lru_cache(maxsize=4096)
def _parse_request_id(request_id: str) -> Move:
    return parse_move_id(request_id).move
