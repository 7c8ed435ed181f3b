import pytest

from skullbot.bot import profile
from skullbot.bot.transport import connect_bot
from skullbot.i18n import LANGUAGE_NAMES, get_translator
from skullbot.simulator.commands import Command, Scope
from skullbot.store.bot_profile import BotProfileRepository
from tests.support.store import Store

pytestmark = pytest.mark.publishes_profile

PRIVATE_SCOPE = Scope("all_private_chats")
FIRST_RELEASE_MENU = {
    "hand": "Посмотреть свою руку",
    "leave": "Выйти из-за стола",
    "endgame": "Закрыть стол",
    "practice": "Потренироваться с ботами",
    "rules": "Правила на одном экране",
    "help": "Все команды",
    "start": "Приветствие",
    "stats": "Твоя статистика",
    "language": "Сменить язык",
    "forget": "Удалить данные о себе",
}


@pytest.fixture
def sim(harness_without_bot):
    return harness_without_bot.sim


@pytest.fixture
async def publish_profile(sim, redis_server):
    """A function that publishes the profile and returns the methods of its writes."""

    async def publish_and_list_writes():
        call_count = len(sim.calls)
        await profile.publish_profile(bot, BotProfileRepository(store.connection))
        return [call.method for call in sim.calls[call_count:] if call.method.startswith("set")]

    async with (
        connect_bot(sim.token, sim.url) as bot,
        Store(redis_server.url, sim.bot["id"]) as store,
    ):
        yield publish_and_list_writes


@pytest.mark.parametrize("language", LANGUAGE_NAMES)
def test_descriptions_are_within_length_limits(language):
    _ = get_translator(language)
    assert len(_(profile.DESCRIPTION)) <= 512 and len(_(profile.SHORT_DESCRIPTION)) <= 120


async def test_only_changed_values_are_written(sim, publish_profile, monkeypatch):
    await publish_profile()
    assert sim.profile.descriptions[""] == profile.DESCRIPTION
    assert len(sim.profile.short_descriptions) == len(LANGUAGE_NAMES)
    assert [photo.data for photo in sim.profile.photos] == [profile.PHOTO_PATH.read_bytes()]
    assert await publish_profile() == []

    monkeypatch.setattr(profile, "SHORT_DESCRIPTION", "A later release")
    assert set(await publish_profile()) == {"setMyShortDescription"}
    assert set(sim.profile.short_descriptions.values()) == {"A later release"}


async def test_operator_values_are_kept_and_not_hidden(sim, publish_profile):
    await publish_profile()
    sim.profile.descriptions[""] = "Our club's bot"
    sim.profile.short_descriptions["de"] = "Unser Bot"
    sim.menus.set_commands([Command("help", "Hilfe")], PRIVATE_SCOPE, "de")

    assert set(await publish_profile()) == {"setMyDescription"}

    assert sim.profile.descriptions == {"": "Our club's bot"}
    assert sim.profile.short_descriptions["de"] == "Unser Bot"
    assert sim.menus.get_commands(PRIVATE_SCOPE, "de") == {"help": "Hilfe"}


async def test_menu_of_first_release_is_replaced(sim, publish_profile, monkeypatch):
    commands = [Command(*item) for item in FIRST_RELEASE_MENU.items()]
    sim.menus.set_commands(commands, PRIVATE_SCOPE, "ru")
    monkeypatch.setattr(profile, "get_menu", lambda _, is_private: [("new", "New")])
    await publish_profile()
    assert sim.menus.get_commands(PRIVATE_SCOPE, "ru") == {"new": "New"}


async def test_rate_limit_stops_publishing_until_next_start(sim, publish_profile, get_log_events):
    sim.faults.fail("setMyCommands", retry_after=80_000)
    assert await publish_profile() == ["setMyCommands"]
    assert len(get_log_events("warning")) == 1

    sim.faults.fail("setMyDescription", status=502)
    await publish_profile()
    assert sim.profile.descriptions[""] and sim.profile.photos
