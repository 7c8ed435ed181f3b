"""A backup that was taken while a tournament had a player in the Mini App."""

from skullbot.backup import run_backup, run_restore
from skullbot.config import Settings
from tests.harness import get_move_buttons, wait_until
from tests.social.support import find_trophy_messages, list_table_ids, open_sign_up, play_quickly
from tests.support.inspection import get_redis_key


async def test_restored_tournament_finishes_without_its_watchers(harness, clients, tmp_path):
    ann, *_ = players = await open_sign_up(harness, 6)
    await ann.tap_board("Start")
    await wait_until(lambda: all(get_move_buttons(player.panel) for player in players))
    (table_id,) = list_table_ids(harness, ann)
    await clients.open(ann.user, table_id)
    table_key = get_redis_key(harness, f"table:{table_id}")
    await wait_until(lambda: harness.redis.client.hexists(table_key, "watchers"))

    settings = Settings(
        token=harness.sim.token, api_url=harness.sim.url, redis_url=harness.redis.url
    )
    file_name = str(tmp_path / "games.backup")
    await run_backup(settings, file_name)
    await harness.stop_bot()
    await run_restore(settings, file_name, can_overwrite=True, can_run_beside_bot=True)
    await harness.start_bot()

    (champion,) = await play_quickly(players, lambda: find_trophy_messages(harness.group))
    assert "is the champion" in champion.text
    assert (await harness.load_record(ann)).game_count == 1
