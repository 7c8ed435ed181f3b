"""Chat access, privacy mode, membership changes and command menus."""

import pytest

from .api_client import expect_api_error


async def get_messages(bot):
    return [update["message"] for update in await bot.get_updates() if "message" in update]


async def test_private_chat_is_writable_only_while_started_and_unblocked(bot, ann):
    with expect_api_error("400 Bad Request: chat not found"):
        await bot.call_method("sendMessage", chat_id=7, text="Hi")
    with expect_api_error("403 Forbidden: bot can't initiate conversation"):
        await bot.send_message(ann.chat)
    ann.say(ann.chat, "/start")
    ann.block()
    with expect_api_error("403 Forbidden: bot was blocked"):
        await bot.send_message(ann.chat)
    ann.unblock()
    changes = [update["my_chat_member"] for update in (await bot.get_updates())[1:]]
    assert [change["new_chat_member"]["status"] for change in changes] == ["kicked", "member"]
    panel = await bot.send_message(ann.chat)
    ann.chat.clear()
    with expect_api_error("message to edit not found"):
        await bot.edit_message(panel, "Your turn")
    ann.deactivate()
    with expect_api_error("403 Forbidden: user is deactivated"):
        await bot.send_message(ann.chat)


@pytest.mark.parametrize(
    ("trigger_event", "error"),
    [
        (lambda group: group.remove_bot(notify=False), "403 .*kicked from the group chat"),
        (lambda group: group.remove_bot(kicked=False, notify=False), "403 .*not a member"),
        (lambda group: group.mute_bot(notify=False), "400 .*not enough rights to send text"),
        (lambda group: group.upgrade(notify=False), "400 .*upgraded to a supergroup"),
        (lambda group: group.delete(), "403 .*the group chat was deleted"),
    ],
)
async def test_event_without_update_fails_the_next_send(bot, group, trigger_event, error):
    trigger_event(group)
    with expect_api_error(error):
        await bot.send_message(group)
    assert await bot.get_updates() == []


async def test_readded_bot_can_edit(sim, bot, ann, group):
    board = await bot.send_message(group)
    group.mute_bot()
    with expect_api_error("have no write access"):
        await bot.edit_message(board, "Muted")
    group.unmute_bot()
    group.remove_bot()
    ann.say(group, "/undelivered")
    ann.open_link(f"https://t.me/{sim.username}?startgroup=play", group)
    await bot.edit_message(board, "Back")
    updates = await bot.get_updates()
    changes = [u["my_chat_member"]["new_chat_member"] for u in updates if "my_chat_member" in u]
    assert [change["status"] for change in changes] == ["restricted", "member", "kicked", "member"]
    texts = [u["message"]["text"] for u in updates if "text" in u.get("message", {})]
    assert texts == [f"/start@{sim.username} play"]


async def test_upgrade_migrates_to_a_new_chat_id(bot, ann, group):
    new = group.upgrade()
    left, arrived = await get_messages(bot)
    assert (left["migrate_to_chat_id"], arrived["migrate_from_chat_id"]) == (new.id, group.id)
    with expect_api_error("upgraded") as error:
        await bot.send_message(group)
    assert error.value.parameters == {"migrate_to_chat_id": new.id}
    (admin,) = await bot.call_method("getChatAdministrators", chat_id=new.id)
    assert admin["user"]["id"] == ann.id


async def test_send_depends_on_topic_state(sim, bot, ann):
    forum = sim.add_group("Forum", [ann], forum=True)
    topic = forum.open_topic("Games")
    request = ann.say(forum, "/newgame", topic=topic)
    command = (await get_messages(bot))[-1]
    assert (command["message_thread_id"], command["is_topic_message"]) == (topic, True)
    assert (
        await bot.send_message(forum, reply_parameters={"message_id": request.id})
    ).topic == topic
    forum.close_topic(topic)
    with expect_api_error("TOPIC_CLOSED"):
        await bot.send_message(forum, message_thread_id=topic)
    forum.reopen_topic(topic)
    assert (await bot.send_message(forum, message_thread_id=topic)).topic == topic
    forum.delete_topic(topic)
    with expect_api_error("message thread not found"):
        await bot.send_message(forum, message_thread_id=topic)
    assert forum.messages == []


async def test_reply_thread_is_not_a_topic(bot, ann, group):
    first = ann.say(group, "Anyone?")
    ann.say(group, "/newgame", reply_to=ann.say(group, "Me", reply_to=first))
    (command,) = await get_messages(bot)
    assert (command["message_thread_id"], "is_topic_message" in command) == (first.id, False)
    with expect_api_error("message thread not found"):
        await bot.send_message(group, message_thread_id=first.id)


async def test_privacy_mode_filters_messages(sim, bot, ann, group):
    for text in "Hi", "/a@other_bot", "/b", f"/c@{sim.username} now":
        ann.say(group, text)
    ann.say(group, "Thanks", reply_to=await bot.send_message(group))
    group.add_bot(admin=True)
    ann.say(group, "Ordinary text")
    assert [m["text"][:2] for m in await get_messages(bot)] == ["/b", "/c", "Th", "Or"]


async def test_bare_command_is_delivered_only_if_the_bot_wrote_last(sim, bot, ann):
    group = sim.add_group("Game night", [ann], bot_wrote_last=False)
    ann.say(group, "/undelivered")
    ann.say(group, f"/a@{sim.username}")
    message = await bot.send_message(group)
    ann.say(group, "/b")
    group.say_as_other_bot(f"/undelivered@{sim.username}")
    await bot.edit_message(message, "An edit is not a new message")
    ann.say(group, "/undelivered")
    ann.say(group, "/c", reply_to=message)
    await bot.send_message(group)
    group.remove_bot(notify=False)
    group.add_bot(notify=False)
    ann.say(group, "/undelivered")
    assert [message["text"][:2] for message in await get_messages(bot)] == ["/a", "/b", "/c"]


async def test_updates_carry_placeholder_senders_and_current_names(bot, ann, group):
    group.say_anonymously("/a")
    group.say_as_channel("/b")
    ann.name = "Anna"
    group.rename("Other group")
    admin, channel, renamed = await get_messages(bot)
    assert (admin["from"]["id"], admin["sender_chat"]["id"]) == (1087968824, group.id)
    assert (channel["from"]["id"], channel["sender_chat"]["type"]) == (136817688, "channel")
    assert (renamed["from"]["first_name"], renamed["chat"]["title"]) == ("Anna", "Other group")


async def test_get_chat_member_reports_status_changes(sim, bot, group):
    bo = sim.add_user("Bo")
    statuses = []
    for change_status in group.join, group.promote, group.demote, group.leave:
        change_status(bo)
        member = await bot.call_method("getChatMember", chat_id=group.id, user_id=bo.id)
        statuses.append(member["status"])
    assert statuses == ["member", "administrator", "member", "left"]
    joined, left = await get_messages(bot)
    assert joined["new_chat_members"] == [left["left_chat_member"]] == [bo.to_json()]


async def test_message_ids_are_consecutive_only_in_a_supergroup(sim, bot, ann, group):
    id_gaps = []
    for chat in group, sim.add_group("Supergroup", [ann], supergroup=True):
        first = await bot.send_message(chat)
        ann.say(chat, "Not delivered to the bot")
        ann.say(ann.chat, "In another chat")
        id_gaps.append((await bot.send_message(chat)).id - first.id)
    assert id_gaps == [3, 2]


async def test_only_a_reply_is_in_the_comment_thread_of_a_channel_post(sim, bot, ann):
    group = sim.add_group("Discussion", [ann], supergroup=True)
    post = group.post_from_channel()
    comment = ann.say(group, "/newgame", reply_to=post)
    (command,) = await get_messages(bot)
    assert (command["message_thread_id"], "is_topic_message" in command) == (post.id, False)
    assert command["reply_to_message"]["from"]["id"] == 777000
    reply = await bot.send_message(group, reply_parameters={"message_id": comment.id})
    assert (reply.thread, (await bot.send_message(group)).thread) == (post.id, None)


async def test_restricted_member_can_lack_a_required_field(sim, bot, group):
    bo = sim.add_user("Bo")
    group.restrict(bo, omit_fields=["can_react_to_messages"], notify=False)
    member = await bot.call_method("getChatMember", chat_id=group.id, user_id=bo.id)
    group.mute_bot(omit_fields=["can_react_to_messages"])
    (update,) = await bot.get_updates()
    for restricted in member, update["my_chat_member"]["new_chat_member"]:
        assert (restricted["status"], restricted["can_send_messages"]) == ("restricted", False)
        assert "can_react_to_messages" not in restricted


async def test_default_permissions_apply_to_a_non_admin_bot_without_update(bot, group):
    group.set_default_permissions(can_send_messages=False)
    assert await bot.get_updates() == []
    info = await bot.call_method("getChat", chat_id=group.id)
    assert info["permissions"]["can_send_messages"] is False
    with expect_api_error("not enough rights"):
        await bot.send_message(group)
    group.add_bot(admin=True)
    assert await bot.send_message(group)


async def test_anonymous_admin_is_identified_only_by_a_tap(bot, ann, group):
    group.promote(ann, anonymous=True)
    ann.tap(ann.say(group, "/settings"), "data")
    command, tap = await bot.get_updates()
    assert command["message"]["from"]["id"] == 1087968824
    assert command["message"]["sender_chat"]["id"] == group.id
    assert tap["callback_query"]["from"]["id"] == ann.id
    assert await bot.call_method("getChatAdministrators", chat_id=group.id) == []
    member = await bot.call_method("getChatMember", chat_id=group.id, user_id=ann.id)
    assert member["status"] == "left"


async def test_get_chat_does_not_reveal_a_block(bot, ann):
    with expect_api_error("chat not found"):
        await bot.call_method("getChat", chat_id=ann.id)
    ann.say(ann.chat, "/start")
    ann.block()
    assert (await bot.call_method("getChat", chat_id=ann.id))["first_name"] == "Ann"


async def test_bot_cannot_be_added_if_can_join_groups_is_off(sim, bot, group):
    await bot.call_method("leaveChat", chat_id=group.id)
    with expect_api_error("not a member"):
        await bot.send_message(group)
    sim.can_join_groups = False
    assert (await bot.call_method("getMe"))["can_join_groups"] is False
    with pytest.raises(ValueError, match="can_join_groups"):
        group.add_bot()


async def test_member_scope_overrides_chat_scope_until_deleted(sim, bot, ann, group):
    chat_scope = {"type": "chat", "chat_id": group.id}
    member_scope = {"type": "chat_member", "chat_id": group.id, "user_id": ann.id}
    for scope in chat_scope, member_scope:
        commands = [{"command": scope["type"], "description": "…"}]
        await bot.call_method("setMyCommands", commands=commands, scope=scope)
        assert await bot.call_method("getMyCommands", scope=scope) == commands
    assert await bot.call_method("getMyCommands", scope=chat_scope, language_code="de") == []
    assert [*ann.menu(group), *sim.add_user("Bo").menu(group)] == ["chat_member", "chat"]
    await bot.call_method("deleteMyCommands", scope=member_scope)
    assert [*ann.menu(group)] == ["chat"]


async def test_narrowest_command_scope_applies(sim, bot, ann, group):
    for command, scope, language in [
        ("anywhere", "default", ""),
        ("group", "all_group_chats", ""),
        ("grupo", "all_group_chats", "pt"),
        ("admin", "all_chat_administrators", ""),
    ]:
        menu = [{"command": command, "description": "…"}]
        await bot.call_method(
            "setMyCommands", commands=menu, scope={"type": scope}, language_code=language
        )
    bo, cy = sim.add_user("Bo"), sim.add_user("Cy", "pt-br")
    menus = ann.menu(ann.chat), bo.menu(group), cy.menu(group), ann.menu(group)
    assert [command for menu in menus for command in menu] == [
        "anywhere",
        "group",
        "grupo",
        "admin",
    ]


@pytest.mark.parametrize(
    ("params", "reason"),
    [
        ({"commands": [{"command": "New", "description": "a"}]}, "BOT_COMMAND_INVALID"),
        ({"commands": [{"command": "new", "description": ""}]}, "DESCRIPTION_INVALID"),
        ({"commands": [{"command": "new", "description": "a"}] * 101}, "TOO_MUCH"),
        ({"commands": [], "language_code": "pt-BR"}, "invalid language code"),
        ({"commands": [], "scope": {"type": "chat", "chat_id": 7}}, "chat not found"),
    ],
)
async def test_invalid_commands_are_rejected(bot, params, reason):
    with expect_api_error(reason):
        await bot.call_method("setMyCommands", **params)
