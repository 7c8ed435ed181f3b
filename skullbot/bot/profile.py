"""Publishes the bot's menu button, command menus, descriptions and photo.

A value is written only if it differs, and only over one that the bot wrote. Telegram does not
say who wrote a value, so the bot stores a digest of each of its own.
"""

import json
from collections.abc import Awaitable, Callable
from functools import partial
from hashlib import sha256
from pathlib import Path

import structlog
from telegram import (
    Bot,
    BotCommandScope,
    BotCommandScopeAllGroupChats,
    BotCommandScopeAllPrivateChats,
    InputProfilePhotoStatic,
    MenuButtonDefault,
    MenuButtonWebApp,
    WebAppInfo,
)
from telegram.error import RetryAfter, TelegramError

from skullbot import metrics
from skullbot.bot.handlers.commands import get_menu
from skullbot.bot.retries import call_with_retry, retry_until_stored
from skullbot.i18n import DEFAULT_LANGUAGE, LANGUAGE_NAMES, N_, get_base_language, get_translator
from skullbot.store.bot_profile import BotProfileRepository

PHOTO_PATH = Path(__file__).with_name("profile.jpg")
MENU_BUTTON_TEXT = "💀 Skull"  # Telegram has no translations of it
# Translators: shown in an empty chat with the bot; at most 512 characters.
DESCRIPTION = N_(
    "Skull is a quick game of bluffing. Hide a flower or your skull, then bet on how many tiles "
    "you can flip without finding a skull.\n\n"
    "Add me to a group to play with friends, or press Start to learn against computers."
)
# Translators: shown on the bot's profile; at most 120 characters.
SHORT_DESCRIPTION = N_("Play Skull, the bluffing game, with friends or against computers.")

# The menus of the first release, which stored no digests.
_FIRST_RELEASE_DIGESTS = """
    032a3183 11fb4d37 1955b42d 1d9e7076 1de24a87 2669013e 338dc3b2 4a1bd78b
    4c5f414c 59fe634f 5c63d75a 6727ded3 7341b3d0 7505def1 85d52ed8 8c097f53
    8cb7b8cc 9214b4d9 afa5c085 b6503cd4 bfe52ec8 c19723ff ca86111f cdb4deac
    d44fb368 da2981d3 ddb90dde e197e40d e4f64494 e654759d f609d9a4 fb5bdc4a
"""

type Menu = list[tuple[str, str]]

log = structlog.get_logger()


async def publish_profile(
    bot: Bot, repository: BotProfileRepository, miniapp_url: str | None = None
) -> None:
    """Make one call at a time. After a failure, the next start does the rest."""
    publisher = _Publisher(bot, repository)
    try:
        await publisher.publish_menu_button(miniapp_url)
        await publisher.publish_menus(BotCommandScopeAllGroupChats(), is_private=False)
        await publisher.publish_menus(BotCommandScopeAllPrivateChats(), is_private=True)
        await publisher.publish_descriptions()
        await publisher.publish_photo()
    except TelegramError as error:
        log.warning("the bot's profile was not fully updated", error=error.message)
    except Exception:  # games do not depend on the profile, so this must not stop the bot
        metrics.FAULTS.inc()
        log.exception("updating the bot's profile failed")


class _Publisher:
    def __init__(self, bot: Bot, repository: BotProfileRepository) -> None:
        self._bot = bot
        self._repository = repository

    async def publish_menu_button(self, miniapp_url: str | None) -> None:
        """Make the button open the Mini App or, with no `miniapp_url`, list the commands again."""
        bot = self._bot
        button = await _call_api(bot.get_chat_menu_button)
        current_url = button.web_app.url if isinstance(button, MenuButtonWebApp) else None
        if current_url == miniapp_url:
            return
        own_digests = await retry_until_stored(self._repository.load_digests)
        if current_url and _compute_digest(current_url) not in own_digests:
            return
        if miniapp_url:
            digests = {_compute_digest(miniapp_url)}
            await retry_until_stored(partial(self._repository.add_digests, digests))
            button = MenuButtonWebApp(MENU_BUTTON_TEXT, WebAppInfo(miniapp_url))
        else:
            button = MenuButtonDefault()
        await _call_api(partial(bot.set_chat_menu_button, menu_button=button))

    async def publish_menus(self, scope: BotCommandScope, is_private: bool) -> None:
        async def read_menu(language_code: str) -> Menu:
            commands = await self._bot.get_my_commands(scope, language_code)
            return [(command.command, command.description) for command in commands]

        await self._publish_values(
            lambda language: get_menu(get_translator(language), is_private),
            read_menu,
            lambda menu, language_code: self._bot.set_my_commands(menu, scope, language_code),
        )

    async def publish_descriptions(self) -> None:
        bot = self._bot

        async def read_description(language_code: str) -> str:
            return (await bot.get_my_description(language_code)).description

        async def read_short_description(language_code: str) -> str:
            return (await bot.get_my_short_description(language_code)).short_description

        await self._publish_values(
            lambda language: get_translator(language)(DESCRIPTION),
            read_description,
            bot.set_my_description,
        )
        await self._publish_values(
            lambda language: get_translator(language)(SHORT_DESCRIPTION),
            read_short_description,
            bot.set_my_short_description,
        )

    async def publish_photo(self) -> None:
        bot = self._bot
        if not (await _call_api(partial(bot.get_user_profile_photos, bot.id, limit=1))).total_count:
            photo = InputProfilePhotoStatic(PHOTO_PATH.read_bytes())
            await _call_api(partial(bot.set_my_profile_photo, photo))

    async def _publish_values[T: (str, Menu)](
        self,
        get_value: Callable[[str], T],
        read_value: Callable[[str], Awaitable[T]],
        write_value: Callable[[T, str], Awaitable[bool]],
    ) -> None:
        """Publish one field in every language. Its language code "" is the default."""
        values = {"": get_value(DEFAULT_LANGUAGE)} | {
            get_base_language(language): get_value(language)
            for language in LANGUAGE_NAMES
            if language != DEFAULT_LANGUAGE
        }
        digests = {_compute_digest(value) for value in values.values()}
        await retry_until_stored(partial(self._repository.add_digests, digests))
        own_digests = await retry_until_stored(self._repository.load_digests)
        own_digests.update(_FIRST_RELEASE_DIGESTS.split())

        has_operator_default = False
        for language_code, value in values.items():
            current_value = await _call_api(partial(read_value, language_code))
            if current_value and _compute_digest(current_value) not in own_digests:
                has_operator_default |= not language_code
                continue
            # A translation would hide the operator's default from the users of its language.
            expected_value = value[:0] if has_operator_default else value
            if current_value != expected_value:
                await _call_api(partial(write_value, expected_value, language_code))


async def _call_api[T](call: Callable[[], Awaitable[T]]) -> T:
    """Retry network errors but not HTTP 429, whose delay for these methods can be many hours."""

    async def call_once() -> T:
        try:
            return await call()
        except RetryAfter as error:
            raise TelegramError(error.message) from None

    return await call_with_retry(call_once)


def _compute_digest(value: str | Menu) -> str:
    return sha256(json.dumps(value).encode()).hexdigest()[:8]
