"""The bot's profile: its texts by language, its photo and its menu buttons."""

import re
from collections.abc import Callable
from typing import Literal

import msgspec

from .keyboards import WebAppInfo, check_web_app_url
from .photos import Photo
from .protocol import bad_request


class MenuButton(msgspec.Struct, frozen=True, omit_defaults=True):
    type: Literal["default", "commands", "web_app"]
    text: str | None = None
    web_app: WebAppInfo | None = None

    @property
    def web_app_url(self) -> str | None:
        return self.web_app.url if self.type == "web_app" and self.web_app else None


class LocalizedText(dict[str, str]):
    """A text by language code. The key "" holds the text for all other languages."""

    def __init__(self, max_length: int, error_description: str) -> None:
        self._max_length = max_length
        self._error_description = error_description

    def set_text(self, text: str, language: str) -> None:
        """Store text for language, or remove the entry if text is empty."""
        check_language_code(language)
        if len(text) > self._max_length:
            raise bad_request(self._error_description)
        if text.strip():
            self[language] = text.strip()
        else:
            self.pop(language, None)

    def get_text(self, language: str) -> str:
        check_language_code(language)
        return self.get(language, "")


class BotProfile:
    def __init__(self) -> None:
        self.names = LocalizedText(64, "BOT_TITLE_INVALID")
        self.descriptions = LocalizedText(512, "BOT_DESC_INVALID")
        self.short_descriptions = LocalizedText(120, "BOT_SHARETEXT_INVALID")
        # Newest first.
        self.photos: list[Photo] = []
        self.menu_button_listeners: list[Callable[[], None]] = []
        # By private chat id. The key None holds the button for all other chats.
        self._menu_buttons: dict[int | None, MenuButton] = {}

    def set_menu_button(self, button: MenuButton, chat_id: int | None) -> None:
        if button.type == "web_app":
            if not button.text or not button.web_app:
                raise bad_request("can't parse menu button: text and web_app are required")
            check_web_app_url(button.web_app.url, "menu button")
        if button.type == "default":
            self._menu_buttons.pop(chat_id, None)
        else:
            self._menu_buttons[chat_id] = button
        for listener in self.menu_button_listeners:
            listener()

    def get_menu_button(self, chat_id: int | None = None) -> MenuButton:
        default = self._menu_buttons.get(None, MenuButton("commands"))
        return self._menu_buttons.get(chat_id, default)


def check_language_code(language: str) -> None:
    if not re.fullmatch(r"([a-z]{2})?", language):
        raise bad_request("invalid language code specified")
