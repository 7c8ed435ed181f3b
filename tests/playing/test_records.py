import asyncio

from skullbot import metrics
from tests.harness import get_bot_messages, wait_for_message, wait_until


async def play_until_ann_wins(harness, ann, *others):
    """Play two rounds in which `ann` bids 1 on her own flower and `others` pass."""
    for round_number in (1, 2):
        for player in (ann, *others):
            await wait_for_message(player.chat, f"Round {round_number}")
            await player.make_move("Flower")
        await ann.make_move("Bid 1")
        for player in others:
            await player.make_move("Pass")
    await harness.wait_for_board_text("🏆 Ann")


async def get_command_reply(player, command, chat=None):
    command_message = player.say(command, chat)
    return await wait_until(
        lambda: (
            [m for m in get_bot_messages(command_message.chat) if m.id > command_message.id][0].text
        )
    )


async def test_games_wins_challenges_streaks_and_ratings_are_kept(harness):
    players = [await harness.add_player(name) for name in ("Ann", "Bo", "Cy")]
    for _ in range(2):
        ann, bo, _cy = players = await harness.start_game(*players)
        await play_until_ann_wins(harness, *players)
    stats = await get_command_reply(ann, "/stats")
    assert "Games: 2\nWins: 2\nChallenges met: 4 of 4\nWins in a row: 2 (best 2)\nRating" in stats
    assert "Games: 2\nWins: 0" in await get_command_reply(bo, "/stats", bo.chat)
    first, *rest = (await get_command_reply(bo, "/top")).split("All time\n")[1].splitlines()
    assert first.startswith("🥇 Ann") and "won 2 of 2" in first and len(rest) == 2

    other_group = harness.add_group()
    other_group.group.join(ann.user)
    assert "Nobody is rated" in await get_command_reply(ann, "/top", other_group.group)
    assert "No finished games" in await get_command_reply(ann, "/stats", other_group.group)


async def test_last_messages_have_ratings_and_achievements_when_first_sent(harness):
    counters = [c.labels("group") for c in (metrics.GAMES_STARTED, metrics.GAMES_FINISHED)]
    counts = [counter.collect()[0].samples[0].value for counter in counters]
    ann, bo, _cy = players = await harness.start_game("Ann", "Bo", "Cy")
    texts = []
    harness.sim.listen(lambda _kind, message: texts.append(message.text))
    await play_until_ann_wins(harness, *players)
    await wait_for_message(bo.chat, "🏆")
    await harness.wait_until_idle()
    final_texts = [text for text in texts if "🏆" in text]
    assert len(final_texts) == 4
    assert all("▲" in text and "🏅 Ann: First win, Flawless, Blitz" in text for text in final_texts)
    assert [counter.collect()[0].samples[0].value - 1 for counter in counters] == counts

    assert "The Crown" not in await get_command_reply(bo, "/history")
    bo.user.open_link(harness.group.last.button("Open our private chat").url)
    assert "Place 2 of 3. Ann won. ▼" in (await wait_for_message(bo.chat, "recent games")).text
    await get_command_reply(ann, "/stats", ann.chat)
    await ann.tap("Achievements")
    await wait_for_message(ann.chat, "Flawless · Win without losing a tile.")
    toast = await bo.user.tap(harness.board, ann.panel.button("Back").data)
    assert toast.text == "That works in our private chat."


async def test_result_is_recorded_once_after_message_state_is_lost(harness):
    ann, *_ = players = await harness.start_game("Ann", "Bo", "Cy")
    await play_until_ann_wins(harness, *players)
    await harness.wait_until_idle()
    (key,) = harness.redis.client.keys("*:table:*")
    await harness.modify_table(lambda table: harness.redis.client.hdel(key, "messages"))
    await wait_until(lambda: harness.redis.client.hexists(key, "messages"))
    await harness.wait_until_idle()
    assert "Games: 1" in await get_command_reply(ann, "/stats")


async def test_concurrently_finished_games_are_both_recorded(harness):
    ann, bo = await harness.add_player("Ann"), await harness.add_player("Bo")
    tables = [harness, harness.add_group()]
    for table in tables:
        for player in (ann, bo):
            table.group.join(player.user)
        await table.start_game(ann, bo, computers=1)
    for table in tables:
        bo.say("/leave", table.group)
        ann.say("/endgame", table.group)
    await asyncio.gather(*(table.wait_for_board_text("ended") for table in tables))
    await harness.wait_until_idle()
    assert "Games: 2\nWins: 0" in await get_command_reply(bo, "/stats", bo.chat), (
        "leaving is a loss"
    )
    assert "No finished games" in await get_command_reply(ann, "/stats", ann.chat)


async def test_departed_player_is_recorded_as_losing(harness):
    ann, bo, cy = await harness.start_game("Ann", "Bo", "Cy")
    cy.say("/leave")
    await harness.wait_for_board_text("Cy is away")
    await harness.play_until_game_over([ann, bo])
    line = (await get_command_reply(ann, "/top")).splitlines()[-1]
    assert line.startswith("🥉 Cy") and line.endswith("won 0 of 1")


async def test_games_against_only_computers_are_unrated(harness):
    (ann,) = await harness.start_game("Ann", computers=2)
    await harness.play_until_game_over([ann])
    assert "Games: 1" in (stats := await get_command_reply(ann, "/stats")) and "Rating" not in stats


async def test_forget_deletes_all_user_data(harness):
    ann, zed, cy = players = await harness.start_game("Ann", "Zebedee", "Cy")
    await play_until_ann_wins(harness, *players)
    await harness.start_game(ann, zed, cy)
    other_group = harness.add_group()
    other_group.group.join(zed.user)
    await other_group.open_lobby("Di", zed)
    zed.say("/notify", other_group.group)
    zed.say("/language de", zed.chat)
    zed.say("/practice", zed.chat)
    await harness.wait_until_idle()
    zed.say("/forget", zed.chat)
    question = await wait_for_message(zed.chat, "⚠️")
    await zed.tap_button(question, question.buttons[0])
    await harness.wait_until_idle()

    assert (
        "Zebedee"
        not in await get_command_reply(ann, "/top") + harness.board.text + other_group.board.text
    )
    client, id = harness.redis.client, zed.user.id
    client.config_set("rdbcompression", "no")
    for key in client.keys():
        if not 0 <= client.ttl(key) < 600:  # rate limit keys contain a chat id, but soon expire
            stored = key + client.dump(key)
            identifiers = (
                b"Zebedee",
                str(id).encode(),
                id.to_bytes(8, "big"),
                id.to_bytes(8, "little"),
            )
            assert not any(identifier in stored for identifier in identifiers), key
    assert await harness.play_until_game_over([ann, cy])


async def test_forget_in_group_requires_confirmation_by_sender(harness):
    ann, bo = await harness.open_lobby("Ann", "Bo")
    ann.say("/forget")
    question = await wait_for_message(harness.group, "Erase what is stored")
    assert "someone else" in (await bo.tap_button(question, question.buttons[0])).text
    assert "Ann" in (await harness.wait_for_board_text("Bo")).text
    assert "erased" in (await ann.tap_button(question, question.buttons[0])).text
    await wait_until(lambda: "Ann" not in harness.board.text)
