from tests.harness import get_bot_messages, get_move_buttons, wait_for_message, wait_until


async def test_first_practice_game_shows_tutorial_in_one_message(harness):
    ann = await harness.add_player("Ann")
    tutorial_lines = set()
    ann.chat.listen(
        lambda change, m: tutorial_lines.update(x for x in m.text.split("\n") if "🎓" in x)
    )
    await ann.tap("Practice")
    await wait_for_message(ann.chat, "Round 1")
    game = await harness.play_until_game_over([ann], chat=ann.chat)
    await harness.wait_until_idle()
    assert len(get_bot_messages(ann.chat)) == 2 and len(tutorial_lines) >= 4

    await ann.tap("Rematch")
    second = await wait_until(lambda: ann.panel is not game and ann.panel)
    assert "Round 1" in second.text and "🎓" not in second.text
    ann.say("/stats", ann.chat)
    await wait_for_message(ann.chat, "No finished games")


async def test_hint_names_a_legal_move_and_a_reason(harness):
    ann = await harness.add_player("Ann")
    ann.say("/practice HARD", ann.chat)
    for _ in range(3):
        await harness.wait_until_idle()
        hint = await ann.tap("Hint")
        move, reason = hint.text.removeprefix("Try: ").split("\n")
        assert hint.alert and reason.endswith(".")
        assert move in [button.text for button in get_move_buttons(ann.panel)]
        await ann.make_move(move)


async def test_repeated_practice_reposts_game_and_endgame_ends_it(harness):
    ann = await harness.add_player("Ann")
    ann.say("/practice", ann.chat)
    await ann.make_move("Skull")
    old_panel = ann.panel
    ann.say("/practice", ann.chat)
    await wait_until(lambda: old_panel.deleted)
    assert ann.stack == "💀"
    ann.say("/endgame", ann.chat)
    assert (await wait_for_message(ann.chat, "practice game is over")).buttons == []


async def test_practice_in_group_links_to_private_chat(harness):
    ann = await harness.add_player("Ann", started=False)
    ann.say("/practice")
    ann.user.open_link((await wait_for_message(harness.group, "private chat")).buttons[0].url)
    await wait_for_message(ann.chat, "Round 1")


async def test_unknown_level_gets_usage_reply(harness):
    ann = await harness.add_player("Ann")
    ann.say("/practice brutal", ann.chat)
    await wait_for_message(ann.chat, "/practice easy")


async def test_redelivered_practice_command_does_not_end_game(harness):
    ann = await harness.add_player("Ann")
    first = ann.say("/practice easy", ann.chat)
    ann.say("/practice hard", ann.chat)
    await harness.wait_until_idle()
    harness.sim.redeliver(first)
    await harness.wait_until_idle()
    assert "You placed" in (await ann.tap("Flower")).text
