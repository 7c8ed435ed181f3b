"""The bot's command menus, by scope and language."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Literal

import msgspec

from .chats import Chat
from .groups import Group
from .profile import check_language_code
from .protocol import bad_request

if TYPE_CHECKING:
    from .users import User

MAX_COMMANDS = 100
MAX_DESCRIPTION_LENGTH = 256


class Command(msgspec.Struct):
    command: str
    description: str


class Scope(msgspec.Struct, frozen=True):
    type: Literal[
        "default",
        "all_private_chats",
        "all_group_chats",
        "all_chat_administrators",
        "chat",
        "chat_administrators",
        "chat_member",
    ] = "default"
    chat_id: int | None = None
    user_id: int | None = None


class CommandMenus:
    def __init__(self) -> None:
        self._menus: dict[tuple[Scope, str], dict[str, str]] = {}
        self.listeners: list[Callable[[], None]] = []

    def set_commands(self, commands: list[Command], scope: Scope, language: str) -> None:
        check_language_code(language)
        if len(commands) > MAX_COMMANDS:
            raise bad_request("BOT_COMMANDS_TOO_MUCH")
        for entry in commands:
            if not re.fullmatch(r"[a-z0-9_]{1,32}", entry.command):
                raise bad_request("BOT_COMMAND_INVALID")
            if not 0 < len(entry.description.strip()) <= MAX_DESCRIPTION_LENGTH:
                raise bad_request("BOT_COMMAND_DESCRIPTION_INVALID")
        self._menus[scope, language] = {entry.command: entry.description for entry in commands}
        for listener in self.listeners:
            listener()

    def get_commands(self, scope: Scope, language: str) -> dict[str, str]:
        """Return the menu stored for exactly this scope and language, with no fallback."""
        check_language_code(language)
        return self._menus.get((scope, language), {})

    def resolve_menu(self, user: User, chat: Chat) -> dict[str, str]:
        """Return the menu of the narrowest scope that has one, preferring the user's language."""
        language = (user.language or "").partition("-")[0]
        for scope in _list_scopes(user, chat):
            if menu := self._menus.get((scope, language)) or self._menus.get((scope, "")):
                return menu
        return {}


def _list_scopes(user: User, chat: Chat) -> list[Scope]:
    if not isinstance(chat, Group):
        return [Scope("chat", chat.id), Scope("all_private_chats"), Scope()]
    scopes = [
        Scope("chat_member", chat.id, user.id),
        Scope("chat_administrators", chat.id),
        Scope("chat", chat.id),
        Scope("all_chat_administrators"),
        Scope("all_group_chats"),
        Scope(),
    ]
    is_admin = chat.is_admin(user.id)
    return [scope for scope in scopes if is_admin or "administrators" not in scope.type]
