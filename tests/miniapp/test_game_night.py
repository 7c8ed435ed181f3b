"""Invite lobbies, quick matches and tournaments in the Mini App."""

import json
import re

import pytest

from tests.harness import wait_for_message, wait_until
from tests.social.support import open_sign_up, play_quickly, say_in_private


def find_action(client, action_id):
    return [action for action in client.view["actions"] if action["id"] == action_id][0]


def get_rows(client):
    return client.view["card"]["sections"][0]["rows"]


async def test_friends_join_an_app_lobby_by_its_link_and_by_its_id(harness, clients):
    ann, bo, cy = [await harness.add_player(name) for name in ("Ann", "Bo", "Cy")]
    host = await clients.open(ann.user)
    await host.perform("invite")
    link = find_action(host, "copy_link")["copy_text"]
    assert link.partition("=")[2] in find_action(host, "share")["url"]
    bo.user.open_link(link)
    guest = await clients.open(cy.user, host.view["route"])
    await guest.perform("join")
    await host.perform("start")
    await wait_until(lambda: guest.view["moves"])
    assert "\u2068Ann\u2069's table" in guest.table["subheading"]
    await wait_for_message(bo.chat, "Your turn")


async def test_the_queue_is_shared_with_the_chats_and_cannot_be_controlled(harness, clients):
    ann, bo, cy = [await harness.add_player(name) for name in ("Ann", "Bo", "Cy")]
    client = await clients.open(ann.user)
    assert "strangers see your first name" in find_action(client, "match")["confirmation"]
    await client.perform("match")
    say_in_private(bo, "/play")
    await wait_until(lambda: [row["title"] for row in get_rows(client)] == ["Ann", "Bo"])
    assert client.action_ids == ["go:home", "leave"]
    outsider = await clients.open(cy.user, client.view["route"])
    for sender, action_id in ((outsider, "join"), (outsider, "join_by_link"), (client, "start")):
        assert (await sender.request("action", id=action_id))[-1]["type"] == "error"
    harness.clock.advance(20)
    await wait_until(lambda: client.view["moves"])
    assert len(client.table["seats"]) == 4


async def test_a_member_signs_up_in_the_app_and_follows_the_tournament(harness, clients):
    players = await open_sign_up(harness, 5)
    member, fan = await harness.add_player("Zed"), await harness.add_player("Yan")
    member.user.open_link(harness.board.button("Open in the app").url)
    launcher = await wait_for_message(member.chat, "one tap away")
    route = launcher.buttons[0].web_app_url.partition("?table=")[2]
    stranger = await clients.open(harness.sim.add_user("Xi"), route)
    assert (await stranger.perform("sign_up"))[-1]["code"] == "wrong_chat"
    entrant = await clients.open(member.user, route)
    await entrant.perform("sign_up")
    assert (await entrant.perform("cancel_tournament"))[-1]["code"] == "organizer_only"

    organizer = await clients.open(players[0].user)
    await organizer.request("action", id=get_rows(organizer)[0]["action"]["id"])
    await organizer.request("action", id=organizer.view["options"][0]["actions"][1]["id"])
    expected_time = harness.clock.get_time() + 3600
    assert organizer.view["card"]["local_time"] == pytest.approx(expected_time, abs=60)
    await organizer.perform("start_tournament")
    await organizer.close()
    await wait_until(lambda: entrant.view["moves"])
    assert "end" not in entrant.action_ids
    await entrant.close()

    spectator = await clients.open(fan.user, route)
    await spectator.request("action", id=get_rows(spectator)[0]["action"]["id"])
    assert len(spectator.table["seats"]) == 6
    await play_quickly([*players, member], lambda: spectator.view.get("card"))
    await harness.wait_for_board_text("is the champion")
    await spectator.perform("go:tournament")
    assert re.sub("[\u2068\u2069]", "", spectator.view["card"]["title"]) in harness.board.text
    frames = json.dumps([*client.frames for client in (spectator, organizer, entrant)])
    assert not any(str(abs(chat.id)) in frames for chat in (harness.group, member.chat, fan.chat))
