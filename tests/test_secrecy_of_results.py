"""Changing tiles that were never flipped must change nothing that others see after a game."""

from random import Random

import pytest

from skullbot.services.records import RecordService
from skullbot.table.snapshot import TableSnapshot
from tests.support.games import JANUARY, change_unrevealed_tiles, play_to_end, record_game
from tests.support.store import Store
from tests.support.tables import create_started_table

VIEWER_INDEX, VIEWER_ID = 0, 1


async def collect_outputs(store, table):
    """Return what the viewer can see, and what only each of the others can."""
    service = RecordService(store.connection, lambda: JANUARY)
    snapshot = TableSnapshot(await record_game(store, table))
    visible = [
        snapshot.public_view,
        snapshot.create_view(VIEWER_INDEX),
        await service.load_league(-1, VIEWER_ID),
        await service.load_history(VIEWER_ID),
        await service.load_private_statistics(VIEWER_ID),
        await (await store.reviews.request_review(table.id, VIEWER_ID)),
        *[await service.load_group_statistics(user_id, -1) for user_id in table.user_ids],
    ]
    return visible, [await service.load_private_statistics(i) for i in table.user_ids[1:]]


@pytest.mark.parametrize(
    ("player_count", "variant"),
    [(3, "ring_of_fire"), (4, "last_chance"), (4, "shouting"), (5, "opening_in_turn")],
)
async def test_unrevealed_tiles_affect_no_result_statistic_or_review(
    redis_server, player_count, variant
):
    rng = Random(variant)
    table = create_started_table(player_count, now=JANUARY, **{variant: True})
    play_to_end(table, lambda view: rng.choice(view.legal_moves))
    async with Store(redis_server.url, 1) as store, Store(redis_server.url, 2) as other_store:
        visible, private = await collect_outputs(store, table)
        other_visible, other_private = await collect_outputs(
            other_store, change_unrevealed_tiles(table, VIEWER_INDEX)
        )
    assert visible == other_visible
    assert private != other_private, "the changed tiles must alter their owners' bluff counts"
