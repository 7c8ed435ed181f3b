import re

import pytest

from skullbot.errors import StoreUnavailableError
from skullbot.services.table_updater import TableUpdater
from skullbot.tournament.model import WEEK_SECONDS
from tests.harness import get_bot_messages, get_move_buttons, wait_for_message, wait_until
from tests.social.support import (
    find_keys_with_user,
    find_trophy_messages,
    list_table_ids,
    open_sign_up,
    play_quickly,
    say_in_private,
    wait_for_no_message,
)
from tests.support.inspection import get_redis_key


async def start_tournament(harness, player_count):
    players = await open_sign_up(harness, player_count)
    await players[0].tap_board("Start")
    await wait_until(lambda: all(get_move_buttons(player.panel) for player in players))
    return players


def split_by_table(players):
    return [[p for p in players if f"table {number}" in p.panel.text] for number in (1, 2)]


def get_displayed_time(message):
    return int(re.search(r'unix="(\d+)" format="wDt"', message.html)[1])


async def test_seven_players_reach_a_champion_through_a_restart(harness):
    players = await start_tournament(harness, 7)
    first, second = split_by_table(players)
    assert (len(first), len(second)) == (4, 3)
    await harness.wait_for_board_text("stage 1 of 2")

    await play_quickly(first, lambda: all("🏆" in player.panel.text for player in first))
    eliminated = [player for player in first if "You are out of the" in player.panel.text]
    assert len(eliminated) == 2 == sum("You go on" in player.panel.text for player in first)
    assert "Rematch" not in str(first[0].panel.buttons)
    await harness.wait_for_board_text("✅ Table 1")
    spectator = eliminated[0]
    await spectator.tap("Watch")
    watched = await wait_for_message(spectator.chat, "table 2")
    assert "Your hand" not in watched.text
    assert not get_move_buttons(watched)

    await harness.start_bot()
    (champion,) = await play_quickly(players, lambda: find_trophy_messages(harness.group))
    await wait_until(
        lambda: "Going on:" in watched.text and get_bot_messages(harness.group) == [champion]
    )
    finalists = [player for player in players if "Final" in player.panel.text]
    assert len(finalists) == 4
    assert not any(player in finalists for player in eliminated)
    winner = await wait_until(lambda: [p for p in finalists if "You win!" in p.panel.text][0])
    assert f"{winner.name} is the champion!" in champion.text
    assert "7 players took part" in champion.text
    group_calls = [c for c in harness.sim.calls if str(harness.group.id) in str(c.params)]
    assert sum("🏆" in str(call.params) for call in group_calls) == 1

    winner.say("/stats")
    await wait_for_message(harness.group, "Rating")  # the group's league counts the tables

    say_in_private(winner, "/forget")
    await wait_for_message(winner.chat, "cannot be undone")
    await winner.tap("Erase")
    await wait_until(lambda: "👤 is the champion" in champion.text)
    await wait_until(lambda: not find_keys_with_user(harness, winner))


async def test_a_tournament_finishes_although_everyone_is_absent(harness):
    await harness.start_bot(turn_seconds=0.3, think_seconds=0.01)
    players = [await harness.add_player(f"User {n}", started=False) for n in range(6)]
    players[0].say("/tournament")
    for player in players[1:]:
        assert "?start=tournament_" in (await player.tap_board("Join")).requested_url
    await harness.wait_for_board_text("Open our private chat to play: User 0, User 1")
    await players[0].tap_board("Start")
    await harness.wait_for_board_text("is the champion")


async def test_a_late_entrant_gets_their_panel_from_the_scoreboard(harness):
    players = await open_sign_up(harness, 5)
    late = await harness.add_player("Zed", started=False)
    await late.tap_board("Join")
    await players[0].tap_board("Start")
    board = await harness.wait_for_board_text("Tournament: the final")
    assert "chat to play: Zed" in board.text
    late.user.open_link(board.button("Private chat").url)
    await wait_until(lambda: get_move_buttons(late.panel))
    await wait_for_no_message(harness.group, "chat to play")


async def test_players_cannot_end_a_table_and_only_the_organizer_or_an_admin_cancels(harness):
    players = await start_tournament(harness, 6)
    bo, admin = players[1], await harness.add_player("Zed", admin=True)
    (table_id,) = list_table_ids(harness, bo)
    assert "Only an admin" in (await bo.tap_button(bo.panel, f"vote:{table_id}:1")).text
    say_in_private(bo, "/endgame")
    await wait_for_message(bo.chat, "not possible")
    assert "Only the organiser" in (await bo.tap_board("Cancel")).text

    await admin.tap_board("Cancel")
    question = await wait_for_message(harness.group, "ends the game at every table")
    await admin.tap_button(question, question.button("Back"))
    await wait_for_message(harness.group, "goes on")
    admin.say("/endgame")
    question = await wait_for_message(harness.group, "ends the game at every table")
    assert list_table_ids(harness, bo)
    await admin.tap_button(question, question.button("Cancel the tournament"))
    await harness.wait_for_board_text("was cancelled")
    await wait_for_message(bo.chat, "This table was ended")


async def test_a_crash_while_seating_creates_each_table_once(harness, monkeypatch):
    insert_table, table_ids = TableUpdater.insert_table, []

    async def insert_and_lose_reply(updater, table, idempotency_key):
        await insert_table(updater, table, idempotency_key)
        table_ids.append(table.id)
        raise StoreUnavailableError("the reply was lost")

    monkeypatch.setattr(TableUpdater, "insert_table", insert_and_lose_reply)
    players = await start_tournament(harness, 7)
    await harness.wait_for_board_text("Round 1")
    assert len(table_ids) == 2
    assert all(len(list_table_ids(harness, player)) == 1 for player in players)


async def test_a_lost_table_does_not_hold_up_the_next_stage(harness):
    players = await start_tournament(harness, 7)
    await harness.wait_for_board_text("Round 1")
    table_ids = {*list_table_ids(harness, player) for player in players}
    harness.redis.client.delete(*[get_redis_key(harness, f"table:{i}") for i in table_ids])
    harness.clock.advance(5)
    await harness.wait_for_board_text("Tournament: the final")


async def test_a_scheduled_tournament_reminds_its_entrants_and_starts_itself(harness):
    players = await open_sign_up(harness, 6, "/tournament 2h")
    ann, bo = players[:2]
    card = harness.board
    assert get_displayed_time(card) == pytest.approx(harness.clock.get_time() + 7200, abs=60)
    assert "Only the organiser" in (await bo.tap_board("15 min")).text
    assert "Only the organiser" in (await bo.tap_board("Start")).text
    await ann.tap_board("1 h")
    await wait_until(lambda: get_displayed_time(card) < harness.clock.get_time() + 3602)
    assert len(get_bot_messages(bo.chat)) == 1

    harness.clock.advance(3001)
    for player in players:
        assert not (await wait_for_message(player.chat, "You are signed up")).silent
    await wait_until(lambda: card not in harness.group.messages)
    harness.clock.advance(600)
    await harness.wait_for_board_text("Tournament: the final")
    await wait_for_no_message(bo.chat, "You are signed up")


async def test_a_weekly_tournament_repeats_until_nobody_signs_up(harness):
    ann, *others = await open_sign_up(harness, 3, "/tournament 1h")
    await ann.tap_board("Every week")
    first_time = get_displayed_time(await harness.wait_for_board_text("Weekly tournament"))
    await ann.tap_board("Start")
    await wait_for_message(harness.group, "Too few for a tournament")
    await wait_for_message(harness.group, "Ann leads")
    await wait_until(lambda: all(get_move_buttons(player.panel) for player in others))
    successor = await wait_for_message(harness.group, "Signed up: 0 of 96")
    assert get_displayed_time(successor) == first_time + WEEK_SECONDS

    harness.clock.advance(WEEK_SECONDS + 3600)
    await wait_for_message(harness.group, "weekly tournament has stopped")
    harness.clock.advance(WEEK_SECONDS)
    await wait_until(
        lambda: not [k for k in harness.redis.keys() if re.match("tourn|enter|host", k)]
    )


async def test_too_few_entrants_play_in_private_if_the_group_has_a_table(harness):
    ann, bo = await open_sign_up(harness, 2)
    card = harness.board
    await harness.open_lobby("Zed")
    await ann.tap_button(card, card.button("Start"))
    await wait_for_message(bo.chat, "Ann's table")


async def test_the_card_survives_deletion_a_mute_and_a_supergroup_upgrade(harness):
    ann, bo, cy = await open_sign_up(harness, 3)
    card = harness.board
    card.delete()
    bo.say("/leave")
    assert await harness.wait_for_board_text("Signed up: 2 of 96") is not card

    harness.group.mute_bot()
    await bo.tap_board("Join")
    await harness.wait_until_idle()
    harness.group.unmute_bot()
    await harness.wait_for_board_text("Signed up: 3 of 96")

    harness.group = harness.group.upgrade(notify=False)
    say_in_private(cy, "/forget")
    await wait_for_message(cy.chat, "cannot be undone")
    await cy.tap("Erase")
    await harness.wait_for_board_text("Signed up: 2 of 96")
    await wait_until(lambda: not find_keys_with_user(harness, cy))
    ann.say("/endgame")
    await harness.wait_for_board_text("was cancelled")


async def test_the_command_validates_its_delay_and_limits_open_tournaments(harness):
    subscriber = await harness.add_player("Zed")
    subscriber.say("/notify")
    await harness.wait_until_idle()
    (ann,) = await open_sign_up(harness, 1)
    await wait_until(lambda: "tournament" in subscriber.panel.text.lower())
    card = harness.board
    answer = await subscriber.tap_button(subscriber.panel, card.button("Join").data)
    assert "only in the chat" in answer.text
    ann.say("/tournament")
    await wait_until(lambda: card not in harness.group.messages)
    for delay in ("soon", "1d", "2d", "3d"):
        ann.say(f"/tournament {delay}")
    await wait_for_message(harness.group, "Give a delay")
    await wait_for_message(harness.group, "3 open tournaments")
    await wait_until(lambda: sum("Signed up" in m.text for m in harness.boards) == 3)


async def test_a_lost_response_to_the_card_does_not_stop_the_tournament(harness):
    harness.sim.faults.lose_reply("sendMessage", harness.group)
    ann = await harness.add_player("Ann")
    ann.say("/tournament")
    await wait_until(lambda: len(harness.boards) == 2)
    await (await harness.add_player("Bo")).tap_board("Join")
    await harness.wait_for_board_text("Signed up: 2 of 96")
    assert len(harness.boards) == 2  # the duplicate, and the card that was edited
