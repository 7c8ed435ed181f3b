"""Builds tables and simulates message delivery, for tests that need no server."""

import secrets
from random import Random

from fsm import MAX_PLAYERS, MIN_PLAYERS, Game, Place, Tile
from skullbot.bot.message_planner import plan_messages
from skullbot.bot.message_planner.context import PlannerConfig
from skullbot.bot.message_planner.plan import Method, set_message_state
from skullbot.store.messages import MessageStates
from skullbot.table import lobby, play
from skullbot.table.notation import MoveRequest, get_stack_height
from skullbot.table.options import Options
from skullbot.table.snapshot import TableSnapshot
from skullbot.table.timers import TurnTimer
from skullbot.table.values import ChatAddress, Frontend, Person, TableKind

NO_OUTAGES = dict.fromkeys(Frontend, -(10**9))
PLAYER_NAMES = ("Ann", "Bo", "Cy", "Di", "Eve", "Flo", "Gus", "Hal", "Ida", "Jo", "Kit", "Lu")


def create_first_seat_seed(rng=None):
    """Return a random seed with which the first seat leads, for every number of players."""
    rng = rng or Random(secrets.token_hex())
    while True:
        seed = str(rng.random())
        if all(Game.new(n, seed=seed).leader == 0 for n in range(MIN_PLAYERS, MAX_PLAYERS + 1)):
            return seed


def create_lobby(player_count=3, turn_seconds=90, now=0, chat_id=-1, **options):
    table = lobby.create_table(
        TableKind.GROUP,
        ChatAddress(chat_id),
        title="The Crown",
        language="en",
        options=Options(**options),
        default_turn_seconds=turn_seconds,
        now=now,
    )
    for user_id, name in enumerate(PLAYER_NAMES[:player_count], 1):
        lobby.join_table(table, Person(user_id, name, "en"), now)
    return table


def create_started_table(player_count=3, turn_seconds=90, seed=1, now=0, **options):
    """The user ids are 1, 2, …, and the first seat leads."""
    table = create_lobby(player_count, turn_seconds, now, **options)
    lobby.start_game(table, create_first_seat_seed(Random(seed)), now)
    return table


class FakeChats:
    """Plans a table's messages, and applies each plan as if Telegram accepted every call."""

    def __init__(self, table):
        self.table = table
        self.states = MessageStates(table.chat.chat_id)
        self.timers = {}
        self.config = PlannerConfig("skull_bot", repost_interval_seconds=20)

    def plan(self, now):
        snapshot = TableSnapshot(self.table, list(self.timers.values()), NO_OUTAGES)
        return plan_messages(snapshot, self.states, self.config, now)

    def deliver(self, now):
        """Apply plans until none is left. Return the sends and edits, as lists by target."""
        calls = {}
        while (plan := self.plan(now)).operations or plan.table_changes:
            for target, operation in plan.operations.items():
                self._apply_operation(target, operation, now)
                if operation.method is not Method.NONE:
                    calls.setdefault(target, []).append(operation)
            if plan.table_changes:
                self._apply_table_changes(plan.table_changes, now)
        return calls

    def _apply_operation(self, target, operation, now):
        state = operation.new_state
        if operation.method is not Method.NONE:
            state.updated_at = now
        if operation.method is Method.DELETE:
            del self.states.lobby_messages[target.user_id]
            return
        if operation.method is Method.SEND:
            state.last_sent_id += 1  # each chat has its own sequence of message ids
            state.message_id = None if operation.is_final else state.last_sent_id
        set_message_state(self.states, target, state)

    def _apply_table_changes(self, changes, now):
        for seat_index, turn_id in changes.started_turn_ids.items():
            self.timers[seat_index] = TurnTimer(seat_index, turn_id, now)
        for seat_index in changes.stopped_seat_indexes:
            del self.timers[seat_index]
        if changes.is_chat_blocked is not None:
            self.table.is_chat_blocked = changes.is_chat_blocked
            self.table.version += 1


def play_moves(table, *moves, now=0, is_staged=False):
    """Play (seat index, move) pairs as the users of those seats, one commit each."""
    for seat_index, move in moves:
        height = get_stack_height(table.game.players, seat_index, move)
        table.version += 1
        request = MoveRequest(table.game.round, move, height)
        play.play_user_move(table, seat_index, request, now, is_staged)


def place_first_tiles(table, skull_indexes=(), now=0):
    tiles = [Tile.SKULL if i in skull_indexes else Tile.FLOWER for i in range(len(table.seats))]
    play_moves(table, *enumerate(map(Place, tiles)), now=now)
