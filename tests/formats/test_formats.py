import pytest

from fsm import Phase, Tile
from skullbot.bot.rendering.errors import format_error
from skullbot.i18n import get_translator
from skullbot.store.archive import ArchiveRepository
from skullbot.store.codec import FORMAT
from skullbot.store.messages import MessageRepository
from skullbot.store.tournaments import TournamentRepository
from skullbot.table.errors import ErrorCode
from skullbot.table.values import TableKind
from tests.formats import fixture
from tests.harness import wait_until
from tests.support.inspection import (
    get_redis_key,
    get_table_id,
    get_table_key,
    wait_for_button,
    wait_for_lease_release,
)
from tests.support.store import Store

parametrize_fixtures = pytest.mark.parametrize(
    "path", sorted(fixture.FIXTURE_DIRECTORY.glob("format-*.json")), ids=lambda path: path.stem
)


def test_every_format_has_a_fixture():
    missing = [n for n in range(1, FORMAT + 1) if not fixture.get_fixture_path(n).exists()]
    assert not missing, "make one with: python -m tests.formats"


@parametrize_fixtures
async def test_fixture_decodes_completely(harness_without_bot, path):
    restored = fixture.restore_fixture(path, harness_without_bot)
    main_group, other_group = restored["The Crown"], restored["The Anchor"]

    store = Store(main_group.redis.url, main_group.sim.bot["id"])
    table, timers, *_ = await store.tables.load(get_table_id(main_group))
    lobby = await store.updater.load_table(get_table_id(other_group))
    assert [seat.name for seat in table.seats if seat.user_id] == ["Ann", "Bo", "Cy"]
    assert (table.game.phase, table.game.bid, table.game.to_move) == (Phase.BIDDING, 2, (2,))
    assert list(table.game.view(1).stack) == [Tile.SKULL]
    assert [seat.tiles for seat in table.game.view().seats] == [4] * 4
    assert [seat.name for seat in lobby.seats] == ["Dee", "Eve"]
    assert (lobby.game, lobby.options.level) == (None, "hard")

    states = await MessageRepository(store.connection).load(table.id)
    assert states.board.message_id == main_group.board.id
    assert states.panels[2].message_id == restored["Cy"].panel.id
    assert (2, table.seats[2].turn_id) in [(timer.seat_index, timer.turn_id) for timer in timers]

    assert (await store.profiles.load_user(restored["Hans"].user.id)).language == "de"
    assert (await store.profiles.load_group(other_group.group.id)).options.level == "hard"
    league = await store.record_service.load_league(main_group.group.id, 0)
    top = [row.record for row in league.all_time_rows]
    assert [(record.game_count, record.win_count) for record in top] == [(1, 1), (1, 0), (1, 0)]
    await store.connection.close()


@parametrize_fixtures
async def test_fixture_games_finish_using_old_buttons(harness_without_bot, path):
    restored = fixture.restore_fixture(path, harness_without_bot)
    main_group, other_group, cy = restored["The Crown"], restored["The Anchor"], restored["Cy"]
    old_bid = cy.panel, cy.panel.button("Bid 3")
    await harness_without_bot.start_bot()

    assert "3" in (await cy.tap_button(*old_bid)).text
    assert (
        "🏆" in (await main_group.play_until_game_over([restored["Ann"], restored["Bo"], cy])).text
    )

    assert ("cannot review" in (await cy.tap("Review")).text) == (path.stem == "format-1")

    await restored["Hans"].tap_button(other_group.board, other_group.board.button("Join"))
    await other_group.wait_for_board_text("Hans")
    await restored["Dee"].tap_button(other_group.board, other_group.board.button("Start"))
    last_board = await other_group.play_until_game_over(
        [restored["Dee"], restored["Eve"], restored["Hans"]]
    )
    assert "🏆" in last_board.text


@pytest.mark.parametrize("format_version", range(2, FORMAT + 1))
async def test_fixture_keeps_tournament_invite_and_archive(harness_without_bot, format_version):
    harness = harness_without_bot
    restored = fixture.restore_fixture(fixture.get_fixture_path(format_version), harness)
    async with Store(harness.redis.url, harness.sim.bot["id"]) as store:
        tournaments = TournamentRepository(store.connection)
        (tournament_id,) = await tournaments.list_ids_in_chat(restored["The Bell"].group.id)
        assert [entrant.name for entrant in (await tournaments.load(tournament_id)).entrants] == [
            "Gus"
        ]
        (table_id,) = await store.tables.list_ids_of_user(restored["Gus"].user.id)
        assert (await store.updater.load_table(table_id)).kind is TableKind.INVITE
        history = await ArchiveRepository(store.connection).load_history(
            restored["Bo"].user.id, 0, 9
        )
        assert len(history) == 1


async def test_table_in_newer_format_is_not_modified(harness):
    ann, *_ = await harness.start_game("Ann", "Bo", "Cy")
    button = await wait_for_button(ann, "Flower")
    await wait_for_lease_release(harness)
    redis, schedule_key = harness.redis.client, get_redis_key(harness, "agenda")
    redis.hset(
        get_table_key(harness), mapping={"format": FORMAT + 1, "state": b"\xc1", "novelty": 1}
    )
    newer_fields = redis.hgetall(get_table_key(harness))

    redis.zadd(schedule_key, {get_table_id(harness): 0})
    toast = await ann.tap_button(*button)
    for command in ("/board", "/leave", "/endgame", "/newgame"):
        ann.say(command)
    ann.say("/forget", ann.chat)
    # Replies to the commands above can follow the question in the private chat.
    question, erase = await wait_until(
        lambda: [(m, b) for m in ann.chat.messages for b in m.buttons if "Erase" in b.label][0]
    )
    erasure_toast = await ann.tap_button(question, erase)
    await harness.wait_until_idle()
    await wait_until(lambda: redis.zscore(schedule_key, get_table_id(harness)))  # rescheduled

    assert erasure_toast.text == toast.text
    assert toast.text == format_error(get_translator("en"), ErrorCode.NEWER_FORMAT)
    assert redis.hgetall(get_table_key(harness)) == newer_fields
