import asyncio

import pytest

from tests.harness import wait_for_message, wait_until


async def finish_game(harness, *names, **kwargs):
    players = await harness.start_game(*names, **kwargs)
    final_board = await harness.play_quick_win(players)
    return players, (final_board, final_board.button("Rematch"))


async def test_rematch_invites_previous_players_in_private(harness):
    (ann, bo, cy), rematch = await finish_game(harness, "Ann", "Bo", "Cy", options=["Last Chance"])
    await ann.tap_button(*rematch)
    assert "✅ Last Chance" in (await harness.wait_for_board_text("Seats kept for Bo, Cy")).text
    invitations = [
        await wait_for_message(player.chat, "Your seat is waiting") for player in (bo, cy)
    ]
    assert not invitations[0].silent
    await bo.tap("Join")
    await cy.tap("Not this time")
    await wait_until(lambda: all(invitation.deleted for invitation in invitations))
    await wait_until(
        lambda: "Bo · Panthers" in harness.board.text and "Cy" not in harness.board.text
    )


async def test_concurrent_rematch_taps_share_one_lobby_and_keep_computers(harness):
    ann, bo = players = await harness.start_game("Ann", "Bo", computers=2)
    final_board = await harness.play_until_game_over(players)
    last_panel = await wait_for_message(bo.chat, "🏆")
    harness.clock.advance(600)
    await asyncio.gather(
        ann.tap_button(final_board, final_board.button("Rematch")),
        bo.tap_button(last_panel, last_panel.button("Rematch")),
    )
    await wait_until(lambda: all(f"{n} ·" in harness.board.text for n in ("Ann", "Bo", "Blaze 🤖")))


async def test_bystander_cannot_start_until_reservations_expire(harness):
    _, rematch = await finish_game(harness, "Ann", "Bo", "Cy")
    eve = await harness.add_player("Eve")
    await eve.tap_button(*rematch)
    await eve.tap_board("Add computer", times=8)
    assert "Seats are kept" in (await eve.tap_board("Add computer")).text
    assert "Seats are kept" in (await eve.tap_board("Start")).text
    await harness.wait_for_board_text("Seats kept for")
    harness.clock.advance(180)
    await wait_until(lambda: "Seats kept for" not in harness.board.text)
    assert "game is on" in (await eve.tap_board("Start")).text


@pytest.mark.parametrize("is_group_default", [False, True])
async def test_rematch_keeps_drinking_variant_only_as_group_default(harness, is_group_default):
    admin = await harness.add_player("Ann", admin=True)
    if is_group_default:
        admin.say("/settings")
        menu = await wait_for_message(harness.group, "Defaults")
        await admin.tap_button(menu, menu.button("Shots"))
    options = [] if is_group_default else ["Shots"]
    (_, bo, _), rematch = await finish_game(harness, admin, "Bo", "Cy", options=options)
    await bo.tap_button(*rematch)
    assert ("Shots" in (await harness.wait_for_board_text("Who is in")).text) == is_group_default


async def test_erasure_removes_a_reserved_seat(harness):
    (ann, bo, _), rematch = await finish_game(harness, "Ann", "Bo", "Cy")
    await ann.tap_button(*rematch)
    invitation = await wait_for_message(bo.chat, "Your seat is waiting")
    bo.say("/forget", bo.chat)
    await bo.tap("Erase")
    await harness.wait_for_board_text("Seats kept for Cy")
    await wait_until(lambda: invitation.deleted)
    assert not [key for key in harness.redis.keys() if key == f"listed:{bo.user.id}"]


@pytest.mark.parametrize("is_invited", [False, True])
async def test_user_who_left_the_group_cannot_enter_its_rematch(harness, is_invited):
    (ann, bo, _), rematch = await finish_game(harness, "Ann", "Bo", "Cy")
    last_panel = await wait_for_message(bo.chat, "🏆")
    if is_invited:
        await ann.tap_button(*rematch)
        await harness.wait_for_board_text("Seats kept for Bo, Cy")
    harness.group.leave(bo.user)
    await harness.wait_for_update_confirmation()
    assert "You are in" not in (await bo.tap_button(last_panel, last_panel.button("Rematch"))).text
    if not is_invited:
        await ann.tap_button(*rematch)
    assert "Bo" not in (await harness.wait_for_board_text("Seats kept for Cy")).text
