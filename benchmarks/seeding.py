"""Writes tables and records directly to Redis, which is faster than playing them."""

import asyncio
from collections.abc import Iterable, Sequence
from itertools import count, cycle, islice
from math import inf
from random import Random
from time import time

from msgspec.structs import replace

from benchmarks.driver import NAMES
from benchmarks.strategies import Strategy, choose_typical_move
from skullbot.store.codec import StoredTable, encode
from skullbot.table import lobby, play
from skullbot.table.model import Table
from skullbot.table.options import DAY_SECONDS
from skullbot.table.timers import REMINDER_SECONDS
from skullbot.table.values import ChatAddress, Person
from tests.support.games import record_game
from tests.support.store import Store
from tests.support.tables import FakeChats, create_lobby

BATCH_SIZE = 200
DISTINCT_GAME_COUNT = 20  # the other tables are copies in other groups
DUE_TABLE_COUNT = 20  # due immediately: wrong message state causes a call to an unknown chat

_ids = count(9_000_000_000)  # realistic length, outside the simulator's range


def allocate_user_ids(user_count: int) -> list[int]:
    return list(islice(_ids, user_count))


async def seed_tables(
    store: Store, table_count: int, strategy: Strategy, round_number: int
) -> None:
    """Store six-seat tables at the start of `round_number`, with a one-day turn timeout and no
    pending messages.
    """
    rng, now = Random(round_number), time()
    games = (_create_played_table(6, strategy, round_number, rng) for _ in count())
    originals = list(islice((table for table in games if not table.ending), DISTINCT_GAME_COUNT))
    source = cycle([(table, _deliver_messages(table)) for table in originals])
    for batch_start in range(0, table_count, BATCH_SIZE):
        batch = [
            (_copy_table(table, _allocate_chat_id(), allocate_user_ids(6)), chats)
            for table, chats in islice(source, min(BATCH_SIZE, table_count - batch_start))
        ]
        await asyncio.gather(*[store.tables.commit(table, set(), now, "") for table, _ in batch])
        timer_updates = await asyncio.gather(
            *[store.timers.update(t.id, list(chats.timers.values()), [], now) for t, chats in batch]
        )
        await store.schedule.claim_due_tables(now, BATCH_SIZE)  # saving needs the lease
        releases = []
        for index, (table, chats) in enumerate(batch):
            due_at = (
                now if batch_start + index >= table_count - DUE_TABLE_COUNT else now + DAY_SECONDS
            )
            stored = StoredTable(table, [], timer_updates[index].encoded_timers)
            messages = encode(replace(chats.states, chat_id=table.chat.chat_id))
            releases.append(store.schedule.renew_or_release(stored, messages, now, due_at))
        await asyncio.gather(*releases)


async def seed_results(store: Store, games: Iterable[tuple[int | None, Sequence[int]]]) -> None:
    """Record a finished game for each (chat id, user ids). A None chat id creates a group."""
    finished: dict[int, Table] = {}
    for chat, users in games:
        if len(users) not in finished:
            finished[len(users)] = _create_played_table(
                len(users), choose_typical_move, inf, Random(0)
            )
        table = _copy_table(finished[len(users)], chat or _allocate_chat_id(), users)
        await record_game(store, table)


def _allocate_chat_id() -> int:
    return -(10**12) - next(_ids)


def _create_table(chat: int) -> Table:
    return create_lobby(0, DAY_SECONDS, time(), chat)


def _create_played_table(seats: int, strategy: Strategy, round_number: float, rng: Random) -> Table:
    """Return a table played until `round_number` begins or the game ends."""
    table, now, users = _create_table(_allocate_chat_id()), time(), allocate_user_ids(seats)
    for user, name in zip(users, NAMES, strict=False):
        lobby.join_table(table, Person(user, name, "en"), now)
    lobby.start_game(table, str(rng.random()), now)
    game = table.require_game()
    while game.round < round_number and not table.ending:
        seat = game.to_move[0]
        play.apply_move(table, seat, strategy(game.legal_moves(seat), rng), now)
    return table


def _copy_table(table: Table, chat: int, users: Sequence[int]) -> Table:
    seats = [replace(seat, user_id=user) for seat, user in zip(table.seats, users, strict=True)]
    return replace(table, id=_create_table(chat).id, chat=ChatAddress(chat), seats=seats)


def _deliver_messages(table: Table) -> FakeChats:
    """Return the state after every message and reminder of `table` is sent."""
    chats, now = FakeChats(table), time()
    chats.deliver(now)
    chats.deliver(now + REMINDER_SECONDS)
    return chats
