"""The shortcuts for a table with no group whose players all watch in the app."""

import pytest

from fsm import Place, Tile
from skullbot.store.codec import decode_timers, decode_watchers
from skullbot.table import play
from skullbot.table.values import TableKind
from tests.harness import Player, wait_until
from tests.miniapp.client import create_miniapp_settings
from tests.support.inspection import get_redis_key
from tests.support.store import Store
from tests.support.tables import create_started_table


class AppOnlyTable:
    def __init__(self, harness, store):
        self.harness, self.store = harness, store
        self.users = [harness.sim.add_user(name) for name in ("Ann", "Bo", "Cy")]

    async def open(self, clients, turn_seconds=90):
        now = self.harness.clock.get_time()
        table = create_started_table(turn_seconds=turn_seconds, now=now)
        table.kind, table.chat, self.id = TableKind.INVITE, None, table.id
        for seat, user in zip(table.seats, self.users, strict=True):
            seat.user_id, user.chat.opened = user.id, True
        await self.store.tables.commit(table, set(), now, "")
        apps = [await clients.open(user, table.id) for user in self.users]
        await wait_until(lambda: len(decode_watchers(self.load_field("watchers"))) == 3)
        await wait_until(lambda: self.load_due_time() > now + 10 and not self.load_field("holder"))
        return apps

    def load_field(self, name):
        key = get_redis_key(self.harness, f"table:{self.id}")
        return self.harness.redis.client.hget(key, name) or b""

    def load_due_time(self):
        return self.harness.redis.client.zscore(get_redis_key(self.harness, "agenda"), self.id)


@pytest.fixture
async def table(harness):
    async with Store(harness.redis.url, harness.sim.bot["id"]) as store:
        yield AppOnlyTable(harness, store)


async def test_a_move_starts_the_next_timer_and_needs_no_lease(harness, clients, table):
    await harness.start_bot(think_seconds=0.01, **create_miniapp_settings(clients.port))
    ann, bo, cy = apps = await table.open(clients)
    due_at = table.load_due_time()
    for app in apps:
        await app.play("Flower")
    (timer,) = decode_timers(table.load_field("timers"))
    assert (timer.seat_index, timer.frontend) == (0, "app")
    await ann.play("Bid 1")
    assert table.load_due_time() == due_at

    await bo.play("Pass")
    await cy.play("Pass")  # the flip and the next round are the worker's
    await wait_until(lambda: ann.table["round"] == 2)
    await cy.close()
    await wait_until(lambda: "Round 2" in Player(harness, table.users[2]).panel.text)
    await ann.play("Flower")
    await bo.play("Flower")
    await wait_until(lambda: "👉" in (text := table.users[2].chat.last.text) and "Round 2" in text)


@pytest.mark.parametrize("next_move", ["Bid 1", "Skull"])
async def test_a_cached_table_that_is_out_of_date_is_reloaded(clients, table, next_move):
    ann, bo, cy = await table.open(clients)
    await bo.play("Flower")
    if next_move == "Bid 1":  # which is illegal in the cached table
        await ann.play("Flower")
    # A commit with the worker's own client id simulates an announcement that is still in transit.
    watchers_key = table.harness.redis.client.keys(get_redis_key(table.harness, "watched:*"))[0]
    table.store.connection.client_id = watchers_key.decode().rpartition(":")[2]
    await table.store.updater.update_table(
        table.id, lambda stored, now: play.apply_move(stored, 2, Place(Tile.SKULL), now)
    )
    move_id = f"{table.id}:0:1.{'bid1' if next_move == 'Bid 1' else 'place1'}.0"
    assert [frame["type"] for frame in await ann.request("move", id=move_id)][0] == "view"
    await wait_until(lambda: cy.view["viewer"]["stack"] == ["skull"])
    assert all(seat["stack"] for seat in ann.table["seats"])
