"""Gives a user who chose a language a command menu in it. Telegram's follow the app's language."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from telegram import Bot, BotCommandScopeChat, BotCommandScopeChatMember
from telegram.error import TelegramError

from skullbot.bot.retries import call_with_retry
from skullbot.errors import StoreUnavailableError
from skullbot.i18n import Translator, get_translator
from skullbot.store.command_menus import CommandMenuRepository
from skullbot.tasks import BackgroundTasks

# Returns commands with their descriptions. The flag selects the menu of a private chat.
type MenuRenderer = Callable[[Translator, bool], list[tuple[str, str]]]


class CommandMenuUpdater:
    def __init__(
        self,
        bot: Bot,
        repository: CommandMenuRepository,
        render_menu: MenuRenderer,
        tasks: BackgroundTasks,
    ) -> None:
        self._bot = bot
        self._repository = repository
        self._render_menu = render_menu
        self._tasks = tasks
        self._pending: dict[int, dict[int, str | None]] = {}  # languages by user id and chat id

    async def set_language(
        self, user_id: int, language: str | None, chat_ids: Iterable[int] = ()
    ) -> None:
        """Update the user's menus, and add one in each of `chat_ids`. None deletes them all."""
        if language:
            changed_ids = await self._repository.set_language(user_id, language, chat_ids)
        else:
            changed_ids = await self._repository.clear(user_id)
        if changed_ids:
            if user_id not in self._pending:
                self._pending[user_id] = {}
                self._tasks.start(self._flush(user_id))
            self._pending[user_id] |= dict.fromkeys(changed_ids, language)

    async def add_chat(self, user_id: int, language: str | None, chat_id: int) -> None:
        """Call when a user is seen in a chat. `language` is the one that they chose, if any."""
        if language:
            with suppress(StoreUnavailableError):
                await self.set_language(user_id, language, [chat_id])

    async def _flush(self, user_id: int) -> None:
        try:
            while pending := self._pending[user_id]:
                chat_id = next(iter(pending))
                await self._update_menu(user_id, chat_id, pending.pop(chat_id))
        finally:
            del self._pending[user_id]

    async def _update_menu(self, user_id: int, chat_id: int, language: str | None) -> None:
        is_private = chat_id > 0
        scope = (
            BotCommandScopeChat(chat_id)
            if is_private
            else BotCommandScopeChatMember(chat_id, user_id)
        )
        try:
            if language:
                menu = self._render_menu(get_translator(language), is_private)
                await call_with_retry(lambda: self._bot.set_my_commands(menu, scope))
            else:
                await call_with_retry(lambda: self._bot.delete_my_commands(scope))
        except TelegramError:  # the user's next command in the chat tries again
            with suppress(StoreUnavailableError):
                await self._repository.remove_chat(user_id, chat_id)
