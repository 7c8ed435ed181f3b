"""A user, and the actions of their Telegram client."""

from __future__ import annotations

import html
import json
import secrets
import time
from collections.abc import Iterable
from typing import TYPE_CHECKING

from .chats import Chat, PrivateChat
from .groups import Group
from .init_data import sign_fields
from .keyboards import Button
from .launch import build_launch_url
from .links import parse_deep_link, parse_start_param
from .markup import get_utf16_length, parse_plain
from .members import NON_MEMBER_STATUSES
from .messages import Message
from .profile import MenuButton
from .protocol import Json, omit_empty
from .taps import Tap

if TYPE_CHECKING:
    from .state import TelegramState


class User:
    def __init__(
        self,
        state: TelegramState,
        name: str,
        language: str | None,
        last_name: str | None,
        username: str | None,
    ) -> None:
        self.state = state
        self.id = next(state.ids)
        self.name = name
        self.language = language
        self.last_name = last_name
        self.username = username
        self.deactivated = False
        self.chat = PrivateChat(self)

    def __repr__(self) -> str:
        return f"<User {self.name!r}>"

    def get_name_fields(self) -> Json:
        optional_fields = omit_empty(last_name=self.last_name, username=self.username)
        return {"first_name": self.name} | optional_fields

    def to_json(self) -> Json:
        language = omit_empty(language_code=self.language)
        return {"id": self.id, "is_bot": False, **self.get_name_fields(), **language}

    def say(
        self,
        chat: Chat,
        text: str,
        *,
        topic: int | None = None,
        reply_to: Message | None = None,
        entities: Iterable[Json] = (),
        monospace: bool = False,
    ) -> Message:
        """Send text to chat. In the private chat, this also starts and unblocks the bot.

        entities are MessageEntity objects; monospace adds a `code` entity over all of text.
        """
        if reply_to:
            topic = reply_to.topic
        if monospace:
            entities = [*entities, {"type": "code", "offset": 0, "length": get_utf16_length(text)}]
        return chat.post_message(self.to_json(), text, entities, topic=topic, reply_to=reply_to)

    def edit(self, message: Message, text: str) -> None:
        text, entities = parse_plain(text)
        message.replace_content(text, entities, html.escape(text), message.keyboard)
        message.chat.emit_message_update("edited_message", message)

    def forward(self, message: Message, chat: Chat, *, topic: int | None = None) -> Message:
        """Copy message to chat, including its keyboard."""
        origin = {"type": "user", "sender_user": message.sender, "date": message.date}
        content = message.text, message.entities, message.html, message.keyboard
        copy = Message(chat, self.to_json(), *content, topic, photo=message.photo)
        copy.extra_fields = {"forward_origin": origin}
        chat.emit_message_update("message", copy)
        return chat.add(copy)

    def tap(self, message: Message, button: Button | str, *, inaccessible: bool = False) -> Tap:
        """Tap button, or send it as callback data if it is a string.

        A button with no callback data produces no update: its tap is answered with its URL.
        """
        tap = self.state.new_tap()
        if isinstance(button, Button) and button.data is None:
            tap.set_answer(url=button.url or button.web_app_url)
            return tap
        if inaccessible or message.deleted:
            message_json = {"message_id": message.id, "chat": message.chat.to_json(), "date": 0}
        else:
            message_json = message.to_json()
        query = {
            "id": tap.id,
            "from": self.to_json(),
            "message": message_json,
            "chat_instance": message.chat.instance,
            "data": button if isinstance(button, str) else button.data,
        }
        tap.update = self.state.updates.emit("callback_query", query, self, self.state.tap_seconds)
        return tap

    def open_link(self, url: str, group: Group | None = None) -> Message:
        """Open the deep link url. A `startgroup` link adds the bot to group."""
        link = parse_deep_link(url, self.state.username)
        if not link:
            raise ValueError(f"url must be a deep link to @{self.state.username}, got {url!r}")
        if not link.is_startgroup:
            return self.say(self.chat, f"/start {link.payload}")
        if not group:
            raise ValueError(f"group is required for the startgroup link {url!r}")
        if group.bot_status in NON_MEMBER_STATUSES:
            group.add_bot()
        return self.say(group, f"/start@{self.state.username} {link.payload}")

    def menu(self, chat: Chat) -> dict[str, str]:
        """Return this user's command menu in chat, as descriptions by command."""
        return self.state.menus.resolve_menu(self, chat)

    def get_menu_button(self) -> MenuButton:
        return self.state.profile.get_menu_button(self.chat.id)

    def sign_init_data(
        self,
        start_param: str | None = None,
        auth_date: float | None = None,
        *,
        chat: Chat | None = None,
        token: str | None = None,
    ) -> str:
        """Return the initData of a Mini App that this user opens at the Unix time auth_date.

        chat is where a `startapp` link was opened; None stands for a `web_app` or menu button.
        token defaults to the bot's.
        """
        user = {"id": self.id, "first_name": self.name, "last_name": self.last_name or ""}
        user |= omit_empty(
            username=self.username,
            language_code=self.language,
            allows_write_to_pm=self.chat.is_writable,
        )
        # Telegram escapes slashes, so a validator that serializes `user` again gets another hash.
        user_json = json.dumps(user, ensure_ascii=False, separators=(",", ":")).replace("/", r"\/")
        fields = {
            "user": user_json,
            "auth_date": str(int(time.time() if auth_date is None else auth_date)),
            # The real value is an Ed25519 signature, which needs Telegram's private key.
            "signature": secrets.token_urlsafe(64),
            **omit_empty(start_param=start_param),
        }
        if chat:
            chat_type = "sender" if chat is self.chat else chat.type
            fields |= {"chat_type": chat_type, "chat_instance": chat.instance}
        else:
            fields["query_id"] = secrets.token_urlsafe(18)
        return sign_fields(fields, token or self.state.token)

    def get_launch_url(self, url: str, dark: bool = False, *, chat: Chat | None = None) -> str:
        """Return the URL that this user's client loads for the Mini App at url.

        url may be a `startapp` link, which is opened in chat (by default the private chat).
        """
        start_param = parse_start_param(url, self.state.username)
        if start_param is None:
            return build_launch_url(url, self.sign_init_data(), None, dark=dark)
        if not (app_url := self.state.find_main_web_app_url()):
            raise ValueError(f"{url!r} requires has_main_web_app and main_web_app_url")
        init_data = self.sign_init_data(start_param, chat=chat or self.chat)
        return build_launch_url(app_url, init_data, start_param, dark=dark)

    def allow_write_access(self) -> Message:
        """Accept a Mini App's request for write access, and return the service message."""
        self.chat.start_bot()
        content = {"write_access_allowed": {"from_request": True}}
        message = Message(self.chat, self.to_json(), extra_fields=content)
        self.chat.emit_message_update("message", message)
        return message

    def block(self, *, notify: bool = True) -> None:
        self.chat.set_blocked(True, notify=notify)

    def unblock(self, *, notify: bool = True) -> None:
        self.chat.set_blocked(False, notify=notify)

    def deactivate(self) -> None:
        self.deactivated = True
