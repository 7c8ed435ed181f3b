import pytest

from fsm import MAX_PLAYERS
from tests.harness import get_bot_messages, wait_for_message, wait_until
from tests.social.support import (
    find_invite_link,
    find_trophy_messages,
    list_table_ids,
    open_invite_lobby,
    play_quickly,
    say_in_private,
    wait_for_no_message,
)
from tests.support.inspection import get_table_id


async def test_three_people_with_no_group_finish_a_game_and_start_a_rematch(harness, friends):
    ann, bo, cy = friends
    link = await open_invite_lobby(*friends)
    await wait_until(lambda: "Cy" in ann.panel.text)
    assert "Ann's table" in cy.panel.text
    assert link.partition("=")[2] in ann.panel.button("Share link").url
    await bo.tap("Start")
    await play_quickly(friends, lambda: find_trophy_messages(ann.chat))
    for player in friends:
        await wait_for_message(player.chat, "🏆")
        await wait_for_no_message(player.chat, link)
        assert not any("group" in m.text.lower() for m in get_bot_messages(player.chat)[1:])

    last_panels = {player: player.panel for player in friends}
    await cy.tap("Rematch")
    await bo.tap("Join")
    await ann.tap_button(last_panels[ann], last_panels[ann].button("Rematch"))
    lobby = await wait_until(lambda: "Ready when" in cy.panel.text and cy.panel)
    assert find_invite_link(lobby) != link
    assert all(len(list_table_ids(harness, player)) == 1 for player in friends)
    assert get_bot_messages(harness.group) == []


async def test_a_full_started_or_expired_link_says_so_and_offers_a_new_table(harness, friends):
    ann, bo, cy = friends
    link = await open_invite_lobby(ann)
    await ann.tap("Add computer", times=MAX_PLAYERS - 1)
    bo.user.open_link(link)
    await wait_for_message(bo.chat, "All 12 seats are taken")
    await ann.tap("Start")
    bo.user.open_link(link)
    await wait_for_message(bo.chat, "already started")
    say_in_private(ann, "/endgame")
    await wait_for_message(ann.chat, "This table was ended")
    cy.user.open_link(link)
    await wait_for_message(cy.chat, "link has expired")
    await cy.tap("New game")
    await wait_for_message(cy.chat, "Cy's table")


async def test_an_ended_invite_lobby_says_so(harness, friends):
    await open_invite_lobby(friends[0])
    say_in_private(friends[0], "/endgame")
    lobby = await wait_for_message(friends[0].chat, "/newgame opens a new one")
    assert not lobby.buttons


@pytest.mark.parametrize("command", ["/newgame", "/play"])
async def test_the_id_of_another_kind_of_table_is_no_invite_link(harness, friends, command):
    ann, bo, _ = friends
    ann.say(command, harness.group if command == "/newgame" else ann.chat)
    (table_id,) = await wait_until(lambda: list_table_ids(harness, ann))
    say_in_private(bo, f"/start join_{table_id}")
    rejection = await wait_for_message(bo.chat, "link has expired")
    assert "only in the chat" in (await bo.tap_button(rejection, f"join:{table_id}:")).text
    assert list_table_ids(harness, bo) == set()


async def test_options_apply_to_every_card_and_exclude_the_board(harness, friends):
    ann, bo, _ = friends
    link = await open_invite_lobby(ann, bo)
    await bo.tap("Options")
    await bo.tap("Shots")
    await wait_for_message(ann.chat, "✅ Shots")
    assert "Hidden choices" not in ann.panel.text
    answer = await bo.tap_button(bo.panel, f"choose:{link[-12:]}:on_board=True")
    assert "not possible" in answer.text


async def test_the_host_removes_a_guest_who_cannot_use_the_link_again(harness, friends):
    ann, bo, _ = friends
    link = await open_invite_lobby(ann, bo)
    say_in_private(bo, "/kick")
    await wait_for_message(bo.chat, "Only the host")
    say_in_private(ann, "/kick")
    await ann.tap("Remove Bo")
    await wait_for_no_message(bo.chat, link)
    bo.user.open_link(link)
    await wait_for_message(bo.chat, "You were removed")


async def test_repeating_the_command_or_the_link_moves_the_one_card_down(harness, friends):
    ann = friends[0]
    link = await open_invite_lobby(ann)
    for repeat in (lambda: say_in_private(ann, "/newgame"), lambda: ann.user.open_link(link)):
        card = ann.panel
        repeat()
        await wait_until(lambda card=card: card not in ann.chat.messages)
        assert find_invite_link(ann.panel) == link


async def test_a_command_that_fits_several_tables_asks_which(harness, friends):
    ann, bo, _ = friends
    await harness.open_lobby(ann)
    say_in_private(ann, "/practice")
    await open_invite_lobby(ann, bo)
    await harness.wait_until_idle()
    say_in_private(ann, "/endgame")
    menu = await wait_for_message(ann.chat, "Which table?")
    assert {button.label for button in menu.buttons} == {"Practice", "Ann's table"}
    assert "only in the chat" in (await ann.tap_button(menu, f"end:{get_table_id(harness)}:")).text
    await ann.tap_button(menu, menu.button("Ann's table"))
    await wait_for_message(bo.chat, "This table was ended")


async def test_a_lobby_of_more_than_six_suggests_a_tournament(harness):
    (ann,) = await harness.open_lobby("Ann")
    await ann.tap_board("Add computer", times=5)
    assert "/tournament" not in (await harness.wait_for_board_text("Flint")).text
    await ann.tap_board("Add computer")
    await harness.wait_for_board_text("/tournament")
