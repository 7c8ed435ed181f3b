import asyncio
from collections import Counter
from secrets import token_hex
from time import time

from skullbot.services.matchmaking import MatchmakingService
from skullbot.services.requests import Requester
from skullbot.table.values import Person
from tests.harness import Player, get_move_buttons, wait_for_message, wait_until
from tests.servers import get_free_port
from tests.social.support import (
    find_keys_with_user,
    find_trophy_messages,
    list_table_ids,
    play_quickly,
    say_in_private,
    wait_for_no_message,
)
from tests.support.inspection import send_http_request
from tests.support.store import Store


async def enter_queue(*players):
    for player in players:
        say_in_private(player, "/play")
        await wait_for_message(player.chat, "Waiting: ")


async def test_the_queue_shows_who_waits_and_computers_fill_the_table(harness, friends):
    ann, bo, cy = friends
    await harness.start_bot(port=(port := get_free_port()))
    await enter_queue(ann, bo, cy)
    card = await wait_for_message(ann.chat, "Waiting: 3 of 6")
    assert "strangers see your first name" in card.text.splitlines()[0]
    assert "skullbot_match_queue_size 3.0" in (await send_http_request(port, "/metrics"))[1]
    await cy.tap("Cancel")
    await wait_for_no_message(cy.chat, "Waiting: ")
    assert "Cy" not in (await wait_for_message(ann.chat, "Waiting: 2 of 6")).text

    harness.clock.advance(20)
    panel = await wait_until(lambda: get_move_buttons(ann.panel) and ann.panel)
    assert all(name in panel.text for name in ("Quick match", "Bo", "Axle", "Blaze"))
    assert "Clutch" not in panel.text
    await play_quickly([ann, bo], lambda: find_trophy_messages(ann.chat))
    for call in harness.sim.calls:
        if call.method in ("sendMessage", "editMessageText"):
            parameters = {k: v for k, v in call.params.items() if k != "chat_id"}
            assert not any(str(player.user.id) in str(parameters) for player in friends)
    await ann.tap("Rematch")
    await wait_for_message(ann.chat, "Waiting: 1 of 6")


async def test_nobody_controls_the_queue_or_a_strangers_seat(harness, friends):
    ann, bo, cy = friends
    await enter_queue(ann, bo, cy)
    (table_id,) = list_table_ids(harness, ann)
    for data in (f"start:{table_id}:", f"add:{table_id}:", f"choose:{table_id}:shots=True"):
        assert "not possible" in (await ann.tap_button(ann.panel, data)).text
    say_in_private(ann, "/kick")
    await wait_for_message(ann.chat, "not possible")
    say_in_private(ann, "/endgame")
    await wait_for_message(ann.chat, "You left the table")
    await wait_for_message(bo.chat, "Waiting: 2 of 6")

    harness.clock.advance(20)
    await wait_until(lambda: get_move_buttons(bo.panel))
    say_in_private(bo, "/endgame")
    await wait_for_message(bo.chat, "Votes to end the game: 1 of 2")
    await cy.tap("Vote to end")
    await wait_for_message(cy.chat, "This table was ended")


async def test_only_a_player_who_left_a_match_can_enter_another(harness, friends):
    ann, bo, _ = friends
    await harness.start_bot(match_seconds=60)
    await enter_queue(ann, bo)
    harness.clock.advance(60)
    panel = await wait_until(lambda: get_move_buttons(ann.panel) and ann.panel)
    say_in_private(ann, "/play")
    await wait_until(lambda: panel not in ann.chat.messages)
    assert len(list_table_ids(harness, ann)) == 1
    say_in_private(ann, "/leave")
    panel = await wait_until(lambda: [m for m in ann.chat.messages if "back" in str(m.buttons)][0])
    await enter_queue(ann)
    assert "already in a quick" in (await ann.tap_button(panel, panel.button("I'm back"))).text


async def test_forget_leaves_the_queue(harness, friends):
    ann, bo, _ = friends
    await enter_queue(ann, bo)
    say_in_private(ann, "/forget")
    await wait_for_message(ann.chat, "cannot be undone")
    await ann.tap("Erase")
    assert "Ann" not in (await wait_for_message(bo.chat, "Waiting: 1 of 6")).text
    await wait_until(lambda: not find_keys_with_user(harness, ann))


async def test_concurrent_requests_on_two_workers_get_one_seat_each(harness):
    players = [Player(harness, harness.sim.add_user(f"User {n}")) for n in range(20)]
    url, bot_id = harness.redis.url, harness.sim.bot["id"]
    async with Store(url, bot_id) as first, Store(url, bot_id) as second:
        services = [
            MatchmakingService(store.updater, store.tables, 90, 20, time, token_hex)
            for store in (first, second)
        ]
        requesters = [Requester(Person(p.user.id, p.name, "en")) for p in players]
        for player in players:
            say_in_private(player, "/play")
        await asyncio.gather(*[s.enter_queue(r) for r in requesters for s in services])
    await harness.wait_for_update_confirmation()
    seats = [list_table_ids(harness, player) for player in players]
    assert all(len(table_ids) == 1 for table_ids in seats)
    assert sorted(Counter(table_id for (table_id,) in seats).values()) == [2, 6, 6, 6]
