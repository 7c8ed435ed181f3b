"""Inline keyboards, and Telegram's limits on them."""

import re
from typing import Literal

import msgspec

from .links import is_loopback_url
from .markup import URL
from .protocol import bad_request

MAX_ROW_BUTTONS = 8
MAX_BUTTONS = 100
MAX_DATA_BYTES = 64
LEADING_EMOJI = re.compile(r"^(?:.\ufe0f|\W)+")


class WebAppInfo(msgspec.Struct, frozen=True):
    url: str


class DisabledButton(msgspec.Struct, frozen=True):
    pass


class Button(msgspec.Struct, frozen=True, omit_defaults=True):
    text: str
    data: str | None = msgspec.field(default=None, name="callback_data")
    url: str | None = None
    style: Literal["primary", "success", "danger"] | None = None
    web_app: WebAppInfo | None = None
    disabled: DisabledButton | None = None

    @property
    def label(self) -> str:
        """The text without a leading emoji."""
        return LEADING_EMOJI.sub("", self.text)

    @property
    def web_app_url(self) -> str | None:
        return self.web_app.url if self.web_app else None


Keyboard = list[list[Button]]


class Markup(msgspec.Struct):
    inline_keyboard: Keyboard = []


def validate_keyboard(markup: Markup | None, chat_id: int) -> Keyboard:
    """Return the non-empty rows of markup, or raise ApiError if it is invalid in chat_id."""
    rows = [row for row in markup.inline_keyboard if row] if markup else []
    if sum(map(len, rows)) > MAX_BUTTONS or any(len(row) > MAX_ROW_BUTTONS for row in rows):
        raise bad_request("reply markup is too long")
    for row in rows:
        for button in row:
            _check_button(button, is_private_chat=chat_id > 0)
    return rows


def check_web_app_url(url: str, source: str) -> None:
    """Require HTTPS. Unlike Telegram, also accept HTTP on loopback, which has no certificate."""
    if not (URL.fullmatch(url) and (url.startswith("https://") or is_loopback_url(url))):
        raise bad_request(f"{source} Web App URL '{url}' is invalid: Only HTTPS links are allowed")


def _check_button(button: Button, *, is_private_chat: bool) -> None:
    if not button.text.strip():
        raise bad_request("can't parse inline keyboard button: Text must be non-empty")
    actions = button.data, button.url, button.web_app, button.disabled
    if actions.count(None) != len(actions) - 1:
        raise bad_request("can't parse inline keyboard button: Exactly one action is needed")
    if button.data is not None and not 0 < len(button.data.encode()) <= MAX_DATA_BYTES:
        raise bad_request("BUTTON_DATA_INVALID")
    if button.url is not None and not URL.fullmatch(button.url):
        raise bad_request("BUTTON_URL_INVALID")
    if button.web_app:
        check_web_app_url(button.web_app.url, "inline keyboard button")
        if not is_private_chat:
            raise bad_request("BUTTON_TYPE_INVALID")
