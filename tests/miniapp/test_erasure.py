"""/forget, for a user who has used every feature."""

from tests.harness import get_move_buttons, wait_for_message, wait_until
from tests.social.support import (
    find_keys_with_user,
    find_trophy_messages,
    list_table_ids,
    open_invite_lobby,
    play_quickly,
    say_in_private,
)
from tests.support.inspection import get_redis_key


async def test_erasure_leaves_the_user_in_no_key(harness, clients):
    players = [await harness.add_player(n) for n in ("Zebedee", "Bo", "Cy", "Di", "Ed", "Flo")]
    zed, bo, cy = friends = players[:3]

    zed.say("/tournament weekly")
    for player in players[1:]:
        await player.tap_board("Join")
    await zed.tap_board("Start")
    await play_quickly(players, lambda: find_trophy_messages(harness.group))
    await wait_for_message(harness.group, "Signed up: 0 of 96")  # next week's, which Zed organizes
    zed.say("/notify")

    await open_invite_lobby(*friends)
    await zed.tap("Start")
    await play_quickly(friends, lambda: any("Rematch" in str(m.buttons) for m in bo.chat.messages))
    await zed.tap("Review")
    await bo.tap("Rematch")
    await wait_for_message(zed.chat, "Your seat is waiting")

    for player in (zed, cy):
        say_in_private(player, "/play")
    await wait_for_message(zed.chat, "Waiting: 2 of 6")
    harness.clock.advance(20)
    await wait_until(lambda: get_move_buttons(zed.panel))
    (match_id,) = list_table_ids(harness, zed)
    await clients.open(zed.user, match_id)
    match_key = get_redis_key(harness, f"table:{match_id}")
    await wait_until(lambda: harness.redis.client.hexists(match_key, "watchers"))

    kinds = {key.decode().split(":")[2] for key in find_keys_with_user(harness, zed)}
    assert kinds >= {
        *("table", "seated", "matched", "listed", "closed", "tournament", "entered"),
        *("subscribers", "subscriptions", "records", "top", "game", "history", "profile"),
    }

    say_in_private(zed, "/forget")
    question = await wait_for_message(zed.chat, "cannot be undone")
    await zed.tap_button(question, question.button("Erase"))
    await wait_until(lambda: not find_keys_with_user(harness, zed))
