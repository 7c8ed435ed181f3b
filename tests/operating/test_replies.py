"""Every command is answered, in the language that its sender chose."""

import pytest

from skullbot.bot import replies
from skullbot.i18n import get_translator
from tests.harness import get_bot_messages, wait_for_message, wait_until


async def test_waiting_replies_merge(harness_without_bot):
    harness = harness_without_bot
    await harness.start_bot(group_per_minute=20)
    names = ["Ann", "Bob", "Cyd", "Dee", "Eve", "Flo"]
    players = [await harness.add_player(name, started=False) for name in names]

    for player in players:
        player.say("/stats")

    for name in names:
        await wait_for_message(harness.group, name)
    assert len(get_bot_messages(harness.group)) <= 3


async def test_help_is_answered_while_redis_is_full(harness, monkeypatch):
    monkeypatch.setattr(replies, "FALLBACK_GROUP_SECONDS", 0)
    monkeypatch.setattr(replies, "FALLBACK_PRIVATE_SECONDS", 0)
    ann = await harness.add_player("Ann", started=False)
    harness.redis.client.config_set("maxmemory", 1)

    for chat in (ann.chat, harness.group):
        ann.say("/help", chat)
        await wait_for_message(chat, "/endgame")


@pytest.mark.parametrize("undo_command", ["/language", "/forget"])
@pytest.mark.publishes_profile
async def test_chosen_language_governs_menus_and_replies(harness, undo_command):
    _, other = get_translator("de"), harness.add_group()
    ann, bo = await harness.open_lobby("Ann", "Bo")
    other.group.join(ann.user)
    chats = (ann.chat, harness.group, other.group)

    def get_descriptions():
        return {ann.user.menu(chat).get("help") for chat in chats}

    ann.say("/language de", ann.chat)
    await wait_until(lambda: ann.user.menu(harness.group).get("help") == _("All commands"))
    other.group.say_anonymously("/language es")
    ann.say("/rules", other.group)

    await wait_for_message(other.group, _("How to play Skull"))
    await wait_until(lambda: get_descriptions() == {_("All commands")})
    assert bo.user.menu(harness.group)["help"] == "All commands"

    ann.say(undo_command, ann.chat)
    await ann.tap(_("Automatic") if undo_command == "/language" else _("Erase"))
    await wait_until(lambda: get_descriptions() == {"All commands"})
    assert not any(key.startswith("menus:") for key in harness.redis.keys())
