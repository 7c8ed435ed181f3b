"""Steps that the tests of invite links, quick matches and tournaments share."""

import asyncio
import re

from tests.harness import get_bot_messages, get_move_buttons, wait_for_message, wait_until
from tests.support.inspection import get_redis_key
from tests.support.tables import PLAYER_NAMES

MAX_RATE_LIMIT_KEY_SECONDS = 120


def say_in_private(player, text):
    return player.say(text, player.chat)


def find_invite_link(message):
    return re.search(r"https://t\.me/\w+\?start=join_\w+", message.text)[0]


async def open_invite_lobby(host, *guests):
    """Return the invite link, once every guest has a seat."""
    say_in_private(host, "/newgame")
    link = find_invite_link(await wait_for_message(host.chat, "?start=join_"))
    for guest in guests:
        guest.user.open_link(link)
        await wait_for_message(guest.chat, link)
    return link


def list_table_ids(harness, player):
    key = get_redis_key(harness, f"seated:{player.user.id}")
    return {table_id.decode() for table_id in harness.redis.client.smembers(key)}


async def wait_for_no_message(chat, text):
    await wait_until(lambda: all(text not in message.text for message in get_bot_messages(chat)))


def find_keys_with_user(harness, player):
    """Return the keys whose name or value has the user's id or name, except short-lived ones."""
    client, user_id = harness.redis.client, player.user.id
    patterns = (b"%d" % user_id, user_id.to_bytes(8).lstrip(b"\0"), player.name.encode())
    readers = {
        b"hash": lambda key: [*item for item in client.hgetall(key).items()],
        b"set": client.smembers,
        b"zset": lambda key: client.zrange(key, 0, -1),
        b"list": lambda key: client.lrange(key, 0, -1),
        b"string": lambda key: [client.get(key) or b""],
        b"none": lambda key: [],
    }
    return [
        key
        for key in client.scan_iter()
        if not 0 <= client.ttl(key) <= MAX_RATE_LIMIT_KEY_SECONDS
        and any(p in value for value in (key, *readers[client.type(key)](key)) for p in patterns)
    ]


async def play_quickly(players, condition):
    """Play flowers and the highest bid, which wins in two rounds, until `condition()` holds."""
    tapped = set()

    def list_prompts():
        return [
            (player, message, buttons)
            for player in players
            for message in get_bot_messages(player.chat)[-3:]
            if (message, message.edited_at) not in tapped and (buttons := get_move_buttons(message))
        ]

    while await wait_until(lambda: condition() or list_prompts()) and not condition():
        taps = []
        for player, message, buttons in list_prompts():
            tapped.add((message, message.edited_at))
            bids = [button for button in buttons if button.label.startswith("Bid")]
            taps.append(player.tap_button(message, bids[-1] if bids else buttons[0]))
        await asyncio.gather(*taps)
    return condition()


async def open_sign_up(harness, player_count, command="/tournament"):
    """Return the entrants, once the card lists them all. The first is the organizer."""
    players = await asyncio.gather(*map(harness.add_player, PLAYER_NAMES[:player_count]))
    players[0].say(command)
    await asyncio.gather(*[player.tap_board("Join") for player in players[1:]])
    await harness.wait_for_board_text(f"Signed up: {player_count} of 96")
    return players


def find_trophy_messages(chat):
    return [message for message in get_bot_messages(chat) if "🏆" in message.text]
