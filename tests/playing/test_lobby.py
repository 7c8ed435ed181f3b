import pytest

from tests.harness import get_bot_messages, wait_for_message, wait_until


async def test_newgame_posts_a_lobby_and_seats_its_sender(harness):
    await harness.open_lobby("Ann")
    assert "🐺 Ann · Werewolves" in harness.board.text
    labels = [button.label for button in harness.board.buttons]
    assert labels == ["Join", "Leave", "Add computer", "Options", "Start"]


async def test_join_links_to_private_chat_only_if_bot_not_started(harness):
    await harness.open_lobby("Ann")
    bo, cy = await harness.add_player("Bo"), await harness.add_player("Cy", started=False)
    assert (await bo.tap_board("Join")).url is None
    cy.user.open_link((await cy.tap_board("Join")).url)
    await wait_for_message(cy.chat, "You have a seat in The Crown")
    await harness.wait_for_board_text("Cy")


async def test_start_requires_three_seats_and_a_seated_player(harness):
    ann, bo = await harness.open_lobby("Ann", "Bo")
    assert "at least 3" in (await ann.tap_board("Start")).text
    await ann.tap_board("Add computer")
    assert "no seat" in (await (await harness.add_player("Eve")).tap_board("Start")).text
    await bo.tap_board("Start")
    await harness.wait_for_board_text("Round 1")


async def test_lobby_is_limited_to_twelve_seats(harness):
    (ann,) = await harness.open_lobby("Ann")
    await ann.tap_board("Add computer", times=11)
    bo = await harness.add_player("Bo")
    assert "12 seats" in (await bo.tap_board("Join")).text
    await ann.tap_board("Remove computer")
    await bo.tap_board("Join")
    await harness.wait_for_board_text("Bo · Dragons")


async def test_redelivered_tap_adds_one_computer(harness):
    (ann,) = await harness.open_lobby("Ann")
    harness.sim.redeliver(await ann.tap_board("Add computer"))
    await harness.wait_until_idle()
    assert "Axle" in harness.board.text and "Blaze" not in harness.board.text


async def test_lobby_closes_when_last_user_leaves(harness):
    ann, bo = await harness.open_lobby("Ann", "Bo")
    await ann.tap_board("Leave")
    bo.say("/leave")
    assert (await harness.wait_for_board_text("closed")).buttons == []
    await harness.wait_until_idle()
    assert not [key for key in harness.redis.keys() if key.startswith(("table", "place", "seated"))]


async def test_newgame_with_open_table_replies_to_its_board(harness):
    ann = await harness.add_player("Ann")
    harness.sim.redeliver(ann.say("/newgame"))
    await harness.wait_until_idle()
    assert len(harness.boards) == 1
    ann.say("/NewGame@" + harness.sim.username.upper())
    assert (await wait_for_message(harness.group, "already open")).reply_to is harness.board


@pytest.mark.parametrize(
    ("command", "answer"),
    [("/top", "in a group"), ("/hand", "no table"), ("hi", "/help")],
)
async def test_inapplicable_private_command_gets_one_reply(harness, command, answer):
    ann = await harness.add_player("Ann")
    ann.say(command, ann.chat)
    await harness.wait_until_idle()
    (reply,) = get_bot_messages(ann.chat)[1:]
    assert answer in reply.text


async def test_edited_forwarded_and_other_bots_commands_are_ignored(harness):
    ann = await harness.add_player("Ann")
    ann.user.edit(ann.say("hello"), "/newgame")
    ann.user.forward(ann.say("/newgame@other_bot"), harness.group)
    ann.user.forward(ann.say("/newgame", ann.chat), harness.group)
    await harness.wait_until_idle()
    assert harness.boards == []


@pytest.mark.publishes_profile
async def test_command_menus_help_and_rules_are_available(harness):
    ann = await harness.add_player("Ann")
    await wait_until(lambda: "newgame" in ann.user.menu(harness.group))
    await wait_until(lambda: "practice" in ann.user.menu(ann.chat))
    assert "startgroup" in ann.panel.button("Add me to a group").url
    ann.say("/help")
    ann.say("/rules")
    await wait_for_message(harness.group, "/endgame")
    rules = await wait_for_message(harness.group, "How to play")
    assert all(term in rules.text for term in ("Under the gun", "The cop", "Burn out", "Stoned"))


async def test_open_tables_per_user_are_limited(harness):
    ann = await harness.add_player("Ann")
    groups = [harness.sim.add_group(f"Group {n}", members=[ann.user]) for n in range(26)]
    for group in groups:
        ann.say("/newgame", group)
    await wait_until(lambda: all(map(get_bot_messages, groups)))
    assert sum("25 open tables" in group.last.text for group in groups) == 1


async def test_open_tables_per_forum_are_limited(harness):
    users = [harness.sim.add_user(f"P{n}") for n in range(26)]
    forum = harness.sim.add_group("Forum", members=users, forum=True)
    for user in users:
        user.say(forum, "/newgame", topic=forum.open_topic(user.name))
    await wait_until(lambda: len(get_bot_messages(forum)) == 26)
    assert sum("25 open tables" in message.text for message in get_bot_messages(forum)) == 1
