"""Ratings, seasons, statistics, achievements and history, from scripted games."""

import asyncio
import re

import pytest

from skullbot.bot.rendering import records
from skullbot.bot.rendering.final_board import render_final_board
from skullbot.errors import StoreUnavailableError
from skullbot.i18n import get_translator
from skullbot.services.records import RecordService
from skullbot.store import archive, nemeses
from skullbot.table import presence
from skullbot.table.achievements import ACHIEVEMENTS, find_new_achievements
from skullbot.table.records import Record, get_results
from skullbot.table.replay import count_bluffs, create_replay
from skullbot.table.snapshot import TableSnapshot
from skullbot.table.values import TableKind
from tests.support.games import (
    FEBRUARY,
    JANUARY,
    MARCH,
    create_finished_table,
    play_round,
    record_game,
    store_table,
)
from tests.support.tables import create_started_table

_ = get_translator("en")


def strip_tags(screen):
    return re.sub("<.*?>", "", screen.text)


async def get_league_text(store, now, user_id=1, group_id=-1):
    league = await RecordService(store.connection, lambda: now).load_league(group_id, user_id)
    return strip_tags(records.render_league(_, "The Crown", league))


async def get_stats_text(store, user_id, group_id=None):
    service = store.record_service
    if group_id:
        statistics = await service.load_group_statistics(user_id, group_id)
    else:
        statistics = await service.load_private_statistics(user_id)
    return strip_tags(records.render_stats(_, "Name", statistics, group_id and "The Crown"))


async def get_history_text(store, user_id):
    return strip_tags(records.render_history(_, await store.record_service.load_history(user_id)))


def get_earned(table, seat_index, record=None):
    record, result = record or Record(), get_results(table)[seat_index]
    record.add_result(result)
    return set(find_new_achievements(record, result, table.game.view()))


async def test_ratings_follow_the_finishing_order_and_are_on_the_last_board(store):
    table = await record_game(store, create_finished_table())
    ann, bo, cy = [seat.result for seat in table.seats]
    assert cy.rating > ann.rating > 1000 > bo.rating
    text = strip_tags(render_final_board(_, TableSnapshot(table).public_view))
    assert re.search(f"🥇 Cy .* {cy.rating} ▲{cy.rating - 1000}\n", text)
    assert re.search(f"🥉 Bo .* {bo.rating} ▼{1000 - bo.rating}\n", text)
    assert "\n🏅 Ann: Poker face · Cy: First win, Flawless\n" in text

    second = await record_game(store, create_finished_table())
    assert second.seats[2].result.rating_change == second.seats[2].result.rating - cy.rating
    assert "🏅" not in render_final_board(_, TableSnapshot(second).public_view).text


async def test_results_are_the_same_after_a_crash_between_the_two_writes(store, monkeypatch):
    expected = await record_game(store, create_finished_table(user_ids=(4, 5, 6), chat_id=-2))
    table = create_finished_table()
    await store_table(store, table)

    async def fail(*_):
        raise StoreUnavailableError

    with monkeypatch.context() as patch, pytest.raises(StoreUnavailableError):
        patch.setattr(store.updater, "update_table", fail)
        await store.results.record_results(table)
    await record_game(store, create_finished_table())  # the ratings move on meanwhile
    await asyncio.gather(*[store.results.record_results(table) for _ in range(2)])

    seats = (await store.updater.load_table(table.id)).seats
    assert [seat.result for seat in seats] == [seat.result for seat in expected.seats]
    assert "Games: 2\n" in await get_stats_text(store, 1, -1)


async def test_format_1_record_continues_and_the_season_starts_afresh(store, redis_server):
    old = '{"name":"Cy","games":40,"wins":9,"met":30,"challenges":50,"skill":[30.0,3.0]}'
    for chat_id in (-1, 3):
        redis_server.client.hset(f"skull:1:records:{chat_id}", 3, old)
    result = (await record_game(store, create_finished_table())).seats[2].result
    assert result.rating - result.rating_change == 1420
    assert {"first_win", "wins_10", "games_10"} <= set(result.achievements)
    season, all_time = (await get_league_text(store, JANUARY)).split("All time")
    assert "won 1 of 1" in season and f"🥇 Cy · {result.rating} · won 10 of 41" in all_time


async def test_season_ends_with_the_month_and_leaves_a_champion(store):
    await record_game(store, create_finished_table(JANUARY))
    assert "champions" not in await get_league_text(store, JANUARY)
    text = await get_league_text(store, FEBRUARY)
    assert "A new season has begun" in text and "Past champions\n👑 Cy · 2027-01\n" in text

    table = create_finished_table(FEBRUARY, user_ids=(3, 2, 1))
    table.seats[0].name, table.seats[2].name = "Cy", "Ann"
    await record_game(store, table)
    text = await get_league_text(store, FEBRUARY)
    assert re.search(r"This month\n🥇 Ann · \d+ · won 1 of 1\n", text)
    assert text.count("👑") == 1 and "won 1 of 2" in text
    assert "👑 Ann · 2027-02\n👑 Cy · 2027-01" in await get_league_text(store, MARCH)

    await record_game(store, create_finished_table(JANUARY))  # recorded late
    assert "won 0 of 2" in (await get_league_text(store, FEBRUARY)).split("Past champions")[0]


async def test_leaderboard_includes_the_own_row_below_the_best(store):
    for first_id in range(1, 19, 3):
        await record_game(store, create_finished_table(user_ids=range(first_id, first_id + 3)))
    league = await RecordService(store.connection, lambda: JANUARY).load_league(-1, 2)
    assert [row.rank for row in league.all_time_rows] == [0] * 6 + [6] * 4 + [12]
    assert [row.is_own for row in league.season_rows] == [False] * 5 + [True]
    assert records.render_league(_, "", league).text.count("13. <u>Bo</u>") == 2


async def test_bluffs_that_stood_are_only_in_private_statistics(store):
    await record_game(store, create_finished_table())
    public = "Players your skull caught: 1\nBluffs that caught someone: 1\n"
    assert f"{public}Bluffs that stood: 1 of 1\n" in await get_stats_text(store, 1)
    assert f"{public}\nAchievements: 1 of 21" in await get_stats_text(store, 1, -1)
    assert "Nemesis: Ann, who caught you 1 time" in await get_stats_text(store, 2, -1)


def test_bluff_counts_only_if_the_user_chose_it_and_stands_only_if_outbid():
    table = create_started_table()
    play_round(table, {}, skulls=[0])
    assert count_bluffs(create_replay(table), 0) == (1, 0)
    play_round(table, {1: 2}, skulls=[0], flips=[2])
    assert count_bluffs(create_replay(table), 0) == (2, 1)
    assert count_bluffs(create_replay(table), 1) == (0, 0)
    table.substituted_move_indexes = [3]
    assert count_bluffs(create_replay(table), 0) == (1, 1)


@pytest.mark.parametrize("kind", [TableKind.INVITE, TableKind.MATCH, TableKind.TOURNAMENT])
async def test_table_with_no_chat_counts_overall_and_in_history(store, redis_server, kind):
    result = (await record_game(store, create_finished_table(kind=kind))).seats[1].result
    stats = await get_stats_text(store, 2)
    assert f"Rating: {result.rating}" in stats and "Nemesis: Ann" in stats
    assert f"Place 3 of 3. Cy won. ▼{-result.rating_change}" in await get_history_text(store, 2)
    assert not redis_server.client.keys("*:top:*")


def test_achievements_of_a_knockout_game():
    table = create_started_table()
    play_round(table, {0: 3}, flips=[1, 2])
    for _round in range(4):
        play_round(table, {0: 2}, skulls=[1], flips=[1])
    while not table.ending:  # Bo leads, until Cy outbids him and flips his skull
        play_round(table, {2: 2}, skulls=[1], flips=[1])
    assert get_earned(table, 0) == {"burnout"}
    expected = {"first_win", "trapper", "knockout", "spoiler", "bluff", "survivor", "flawless"}
    assert get_earned(table, 1) == expected
    veteran = Record(game_count=99, win_count=49, streak=4, catch_count=17)
    assert get_earned(table, 1, veteran) - expected == {
        *("wins_10", "wins_50", "games_10", "games_100", "streak_3", "streak_5", "catches_25")
    }


def test_achievements_of_a_large_table():
    table = create_started_table(9)
    play_round(table, {0: 8}, flips=range(1, 8))
    play_round(table, {})
    assert get_earned(table, 0) == {"first_win", "bid_5", "bid_8", "crowd", "flawless", "blitz"}
    table.seats[0].is_away = True
    assert get_earned(table, 0) == set() and not get_results(table)[0].has_won


def test_achievements_of_a_comeback():
    table = create_started_table()
    for skulls in ([0], [0], [], []):
        play_round(table, {}, skulls=skulls)
        if table.game.round == 3:
            table.game.players[0].hand = table.game.players[0].hand[:1]
    assert get_earned(table, 0) == {"first_win", "own_skull", "comeback"}


def test_every_achievement_has_a_distinct_name_and_condition():
    lines = records.render_achievements(_, Record(game_count=3)).text.splitlines()[2:]
    for part_index in (0, 1):
        assert len({line.split(" · ")[part_index] for line in lines}) == len(ACHIEVEMENTS)
    assert "🔒 Regular · Play 10 games. 3/10" in lines


async def test_erasure_removes_the_user_from_what_others_see(store, redis_server):
    user_ids = (7_000_000_001, 7_000_000_002, 7_000_000_003)
    for now in (JANUARY, FEBRUARY):
        await record_game(store, create_finished_table(now, user_ids))
    ann_id, bo_id, cy_id = user_ids
    for user_id in (ann_id, cy_id):
        await store.records.erase_user(user_id)

    history = await get_history_text(store, bo_id)
    assert history.count("Place 3 of 3. 👤 2 won.") == 2
    assert "Nemesis" not in await get_stats_text(store, bo_id) + await get_stats_text(
        store, bo_id, -1
    )
    assert "👑" not in await get_league_text(store, FEBRUARY)
    client = redis_server.client
    client.config_set("rdbcompression", "no")
    stored = b"".join([key + client.dump(key) for key in client.keys()])
    assert b"Bo" in stored and b"%d" % bo_id in stored
    for identifier in (
        b'"Ann"',
        b'"Cy"',
        b"%d" % ann_id,
        b"%d" % cy_id,
        ann_id.to_bytes(8, "little"),
    ):
        assert identifier not in stored
    await store.records.erase_user(bo_id)
    assert {key.split(b":")[2] for key in client.keys()} == {b"season"}


async def test_user_erased_before_the_results_leaves_no_record(store, redis_server):
    table = create_finished_table()
    await store_table(store, table)
    erased, _value = await store.updater.update_table(
        table.id, lambda table, now: presence.erase_user(table, 1, now)
    )
    assert not await store.results.record_results(table)
    assert await store.results.record_results(erased)
    assert not redis_server.client.keys("skull:1:*:1")


async def test_group_migration_carries_seasons_champions_and_nemeses(store, redis_server):
    for now in (JANUARY, FEBRUARY):
        await record_game(store, create_finished_table(now))
    expected = await get_league_text(store, FEBRUARY), await get_stats_text(store, 2, -1)
    for _attempt in range(2):
        await store.records.move_group(-1, -1002)
    league = await get_league_text(store, FEBRUARY, group_id=-1002)
    assert (league, await get_stats_text(store, 2, -1002)) == expected
    assert not [key for key in redis_server.client.keys() if re.search(rb":-1(:|$)", key)]
    await store.records.erase_user(1)
    assert "Nemesis" not in await get_stats_text(store, 2, -1002)


async def test_history_is_bounded_and_pages_from_the_latest_game(store, redis_server):
    oldest = await record_game(store, create_finished_table(JANUARY - 2000))
    filler = {f"{n:012x}": JANUARY - 1000 for n in range(archive.MAX_HISTORY_LENGTH - 7)}
    redis_server.client.zadd("skull:1:history:3", filler)
    tables = [await record_game(store, create_finished_table(JANUARY + n)) for n in range(7)]
    assert redis_server.client.zcard("skull:1:history:3") == archive.MAX_HISTORY_LENGTH

    pages = [await store.record_service.load_history(1, index) for index in (0, 1)]
    entries = [*page.entries for page in pages]
    assert [entry.summary.id for entry in entries] == [t.id for t in (*tables[::-1], oldest)]
    assert [page.has_older for page in pages] == [True, False]
    assert entries[-1].names == ("Ann", "Bo", "👤"), "it left Cy's history, so /forget misses it"

    await record_game(store, create_finished_table(JANUARY + archive.ARCHIVE_SECONDS + 10))
    assert len(redis_server.client.keys("*:game:*")) == 1


async def test_tracked_opponents_are_bounded(store, redis_server):
    for owner_id in (10, *range(10, 12 + nemeses.MAX_TRACKED_OPPONENTS)):
        await record_game(store, create_finished_table(user_ids=(owner_id, 2, 3)))
    assert len(redis_server.client.keys("*:caught:all:*")) == nemeses.MAX_TRACKED_OPPONENTS
    assert "who caught you 2 times" in await get_stats_text(store, 2)
