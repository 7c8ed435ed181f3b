"""Simulated players. Each sees only its own chats or its Mini App socket."""

import asyncio
import re
from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from math import inf
from time import monotonic
from typing import NamedTuple

import aiohttp

from fsm import Bid, Pass, Place, Tile
from skullbot.table.notation import MoveRequest, parse_move_id
from tests.chaos.cluster import TURN_SECONDS
from tests.chaos.moves import REJECTION_TEXTS, describe_move
from tests.harness import get_move_buttons

RETRY_SECONDS = 2  # before a player repeats a move that had no visible effect
RECONNECT_SECONDS = 0.2
DOUBLE_TAP_PROBABILITY = 0.1
LATE_TURN_PROBABILITY = 0.2
LATE_MOVE_SECONDS = TURN_SECONDS - 2
MAX_RESPONSE_SECONDS = TURN_SECONDS - 1  # the simulator may delay an update by 0.5 s more

_TABLE_ID = re.compile("[0-9a-f]{12}")
_AWAITED_LINE = re.compile("^[👉⏰].*", re.MULTILINE)


class Timing(Enum):
    IMMEDIATE = auto()
    LATE = auto()  # makes some moves shortly before the deadline
    SILENT_ONCE = auto()
    SILENT_TWICE = auto()  # loses the seat to a computer, and returns


class Prompt(NamedTuple):
    table_id: str
    requests: dict[str, MoveRequest]  # by callback data or by the Mini App's move id

    @classmethod
    def parse(cls, move_ids):
        requests = {move_id: parse_move_id(move_id.rpartition(":")[2]) for move_id in move_ids}
        return cls(_TABLE_ID.search(move_ids[0])[0], requests)

    @property
    def turn_key(self):
        """Equal for the board's and the panel's prompt, although they offer different tiles."""
        requests = self.requests.values()
        moves = frozenset(describe_move(item.move, item.stack_height) for item in requests)
        return self.table_id, next(iter(requests)).round_number, moves


@dataclass
class Turn:
    table_id: str
    prompted_at: float
    delay_seconds: float  # infinite if the player stays silent
    first_move_at: float = inf
    last_move_at: float = -inf
    sent_ids: set[str] = field(default_factory=set)

    @property
    def is_missed(self):
        """Whether the player may be timed out: a stalled event loop can also make them miss it."""
        has_moved_late = MAX_RESPONSE_SECONDS < self.first_move_at - self.prompted_at < inf
        return self.delay_seconds == inf or has_moved_late


@dataclass
class SentMove:
    table_id: str
    request: MoveRequest
    tap: object = None
    is_accepted: bool = False  # by the Mini App

    @property
    def is_confirmed(self):
        if self.tap is None:
            return self.is_accepted
        return self.tap.answered_at is not None and self.tap.text not in REJECTION_TEXTS


class Player(ABC):
    """Decides when to move and what. Subclasses read the prompts and send the moves."""

    has_private_chat = True

    def __init__(self, user, timing, rng):
        self.user, self.timing, self._rng = user, timing, rng
        self.sent_moves = []
        self.turns = {}  # by Prompt.turn_key
        self._prompts = {}  # those on display, by message or socket
        self._changed = asyncio.Event()
        silent_turn_count = {Timing.SILENT_ONCE: 1, Timing.SILENT_TWICE: 2}.get(timing, 0)
        first_silent_turn = rng.randint(1, 3)
        self._silent_turns = range(first_silent_turn, first_silent_turn + silent_turn_count)

    def __repr__(self):
        return f"{type(self).__name__}({self.user.name}, {self.timing.name})"

    async def play(self):
        while True:
            self._changed.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(await self._move_if_due()):
                    await self._changed.wait()

    @abstractmethod
    async def send_move(self, source, move_id, sent_move):
        """Send the move through this player's front end."""

    def set_prompt(self, source, move_ids):
        """Record the moves that `source` now offers, which may be none."""
        self._prompts.pop(source, None)
        if move_ids:
            prompt = self._prompts[source] = Prompt.parse(move_ids)
            if prompt.turn_key not in self.turns:
                turn = Turn(prompt.table_id, monotonic(), self._choose_delay())
                self.turns[prompt.turn_key] = turn
        self._changed.set()

    async def _move_if_due(self):
        """Return the seconds until the next move is due, or None if none is."""
        if not self._prompts:
            return None
        # A lost response leaves a duplicate message, which still offers an earlier turn.
        source, prompt = max(
            reversed(self._prompts.items()),
            key=lambda item: self.turns[item[1].turn_key].prompted_at,
        )
        turn, now = self.turns[prompt.turn_key], monotonic()
        due_at = max(turn.prompted_at + turn.delay_seconds, turn.last_move_at + RETRY_SECONDS)
        if due_at > now:
            return None if due_at == inf else due_at - now
        turn.first_move_at, turn.last_move_at = min(turn.first_move_at, now), now
        for _ in range(1 + (self._rng.random() < DOUBLE_TAP_PROBABILITY)):
            # The board also offers tiles that the player lacks, so a retry is another move.
            unsent = {k: v for k, v in prompt.requests.items() if k not in turn.sent_ids}
            move_id = self._choose_move(unsent or prompt.requests)
            turn.sent_ids.add(move_id)
            self.sent_moves.append(SentMove(prompt.table_id, prompt.requests[move_id]))
            await self.send_move(source, move_id, self.sent_moves[-1])
        return RETRY_SECONDS

    def _choose_delay(self):
        if len(self.turns) in self._silent_turns:
            return inf
        is_late = self.timing is Timing.LATE and self._rng.random() < LATE_TURN_PROBABILITY
        return LATE_MOVE_SECONDS if is_late else 0

    def _choose_move(self, requests):
        """Prefer flowers, low bids and passes, so that games are short but reach every phase."""
        moves = [request.move for request in requests.values()]
        weights = {Place(Tile.FLOWER): 25, Place(Tile.SKULL): 3, Pass(): 160}
        weights |= dict.fromkeys([move for move in moves if type(move) is Bid][:1], 40)
        return self._rng.choices([*requests], [weights.get(move, 1) for move in moves])[0]


class PanelPlayer(Player):
    """Plays in the private chat, and on the board when it mentions them."""

    def on_message_change(self, change, message):
        is_shown = change != "deleted" and self._is_addressed(message)
        buttons = get_move_buttons(message) if is_shown else []
        self.set_prompt(message, [button.data for button in buttons])
        if change != "deleted" and message.chat is self.user.chat:
            for button in message.buttons:
                if button.label == "I'm back":
                    self.user.tap(message, button)

    async def send_move(self, source, move_id, sent_move):
        sent_move.tap = self.user.tap(source, move_id)

    def _is_addressed(self, message):
        mentioned = [entity["user"]["id"] for entity in message.entities if "user" in entity]
        return message.chat is self.user.chat or self.user.id in mentioned


class BoardPlayer(PanelPlayer):
    """Never starts the bot."""

    has_private_chat = False

    def _is_addressed(self, message):
        return any(self.user.name in line for line in _AWAITED_LINE.findall(message.text))


class AppPlayer(Player):
    """Plays in the Mini App, at the table of their latest panel, and reconnects like the page."""

    def __init__(self, user, timing, rng, miniapp_url):
        super().__init__(user, timing, rng)
        self._socket_url = f"{miniapp_url}ws"
        self._table_id = None
        self._has_table = asyncio.Event()
        # A ping follows each move, which was accepted if no error precedes the pong.
        self._unanswered = []

    def on_message_change(self, change, message):
        if message.chat is self.user.chat and (buttons := get_move_buttons(message)):
            self._table_id = Prompt.parse([buttons[0].data]).table_id
            self._has_table.set()

    async def play(self):
        await self._has_table.wait()
        async with asyncio.TaskGroup() as tasks, aiohttp.ClientSession() as session:
            tasks.create_task(super().play())
            while True:
                with suppress(aiohttp.ClientError, OSError):
                    async with session.ws_connect(self._socket_url) as socket:
                        await self._read_frames(socket)
                await asyncio.sleep(RECONNECT_SECONDS)

    async def send_move(self, source, move_id, sent_move):
        self._unanswered.append(sent_move)
        with suppress(aiohttp.ClientError, OSError):
            await source.send_json({"type": "move", "id": move_id})
            await source.send_json({"type": "ping"})

    async def _read_frames(self, socket):
        init_data, is_rejected = self.user.sign_init_data(), False
        await socket.send_json({"type": "auth", "init_data": init_data, "table": self._table_id})
        self._unanswered = []
        try:
            while (message := await socket.receive()).type is aiohttp.WSMsgType.TEXT:
                match frame := message.json():
                    case {"type": "view"}:
                        self.set_prompt(socket, [move["id"] for move in frame["moves"]])
                        if any(action["id"] == "resume" for action in frame.get("actions", ())):
                            await socket.send_json({"type": "action", "id": "resume"})
                    case {"type": "error"}:
                        is_rejected = True
                    case {"type": "pong"}:
                        self._unanswered.pop(0).is_accepted, is_rejected = not is_rejected, False
        finally:
            self.set_prompt(socket, [])
