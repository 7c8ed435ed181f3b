"""Handlers for the page's actions. An error response is one line of plain text for display."""

import asyncio
from typing import Annotated
from urllib.parse import urlsplit

import msgspec
from aiohttp import web
from msgspec import Meta, Struct

from ..chats import Chat
from ..groups import Group
from ..keyboards import MAX_DATA_BYTES
from ..launch import get_theme_params
from ..links import is_loopback_url, parse_start_param
from ..markup import MAX_TEXT_LENGTH
from ..users import User
from .events import EventStream
from .security import LOCAL_HOST

MAX_PEOPLE = 16
MAX_NAME_LENGTH = 64
TAP_TIMEOUT_SECONDS = 15


class AddPersonRequest(Struct):
    name: str
    language: Annotated[str, Meta(pattern=r"\A[a-z]{2,3}(-[a-z]{2}|-[a-z]{4})?\Z")] = "en"


class SayRequest(Struct):
    person: int
    chat: int
    text: str


class TapRequest(Struct):
    person: int
    chat: int
    message: int
    data: Annotated[str, Meta(min_length=1, max_length=MAX_DATA_BYTES)]


class OpenLinkRequest(Struct):
    person: int
    url: str


class LaunchRequest(OpenLinkRequest):
    in_group: bool = False
    dark: bool = False


class WriteAccessRequest(Struct):
    person: int


class ActionHandlers:
    def __init__(self, group: Group, event_stream: EventStream) -> None:
        self._group = group
        self._event_stream = event_stream

    async def add_person(self, request: web.Request) -> web.Response:
        body = await _parse_body(request, AddPersonRequest)
        if not 0 < len(name := " ".join(body.name.split())) <= MAX_NAME_LENGTH:
            raise _build_error(f"A name has 1 to {MAX_NAME_LENGTH} characters.")
        if len(self._event_stream.people) >= MAX_PEOPLE:
            raise _build_error(f"This group holds {MAX_PEOPLE} people.")
        person = self._group.state.add_user(name, body.language)
        self._group.join(person)
        self._event_stream.publish_roster()
        return web.json_response({"id": person.id})

    async def send_message(self, request: web.Request) -> web.Response:
        body = await _parse_body(request, SayRequest)
        person = self._get_person(body.person)
        if not 0 < len(body.text.strip()) <= MAX_TEXT_LENGTH:
            raise _build_error(f"A message has 1 to {MAX_TEXT_LENGTH} characters.")
        return web.json_response(
            {"id": person.say(self._get_chat(person, body.chat), body.text).id}
        )

    async def tap_button(self, request: web.Request) -> web.Response:
        body = await _parse_body(request, TapRequest)
        person = self._get_person(body.person)
        if not (message := self._get_chat(person, body.chat).find_message(body.message)):
            raise _build_error("That message is gone.")
        try:
            tap = await asyncio.wait_for(person.tap(message, body.data), TAP_TIMEOUT_SECONDS)
        except TimeoutError:
            raise web.HTTPGatewayTimeout(text="The bot did not answer.") from None
        return web.json_response({"text": tap.text, "alert": tap.alert, "url": tap.url})

    async def open_link(self, request: web.Request) -> web.Response:
        body = await _parse_body(request, OpenLinkRequest)
        try:
            message = self._get_person(body.person).open_link(body.url, self._group)
        except ValueError:
            raise _build_error("That link does not lead to the bot.") from None
        return web.json_response({"id": message.id})

    async def launch_mini_app(self, request: web.Request) -> web.Response:
        """Respond with the launch URL, or with null for a `startapp` link with no main app."""
        body = await _parse_body(request, LaunchRequest)
        person, state = self._get_person(body.person), self._group.state
        is_link = parse_start_param(body.url, state.username) is not None
        app_url = state.find_main_web_app_url() if is_link else body.url
        if app_url is None:
            return web.json_response({"url": None})
        # A frame with the page's own origin could act as any user.
        host = urlsplit(app_url).netloc if is_loopback_url(app_url) else ""
        if not LOCAL_HOST.fullmatch(host) or host == request.host:
            raise _build_error("The demo opens only Mini Apps on another port of this machine.")
        url = person.get_launch_url(
            body.url, body.dark, chat=self._group if body.in_group else None
        )
        themes = {"light": get_theme_params(dark=False), "dark": get_theme_params(dark=True)}
        return web.json_response({"url": url, "themes": themes})

    async def allow_write_access(self, request: web.Request) -> web.Response:
        body = await _parse_body(request, WriteAccessRequest)
        message = self._get_person(body.person).allow_write_access()
        self._event_stream.publish_roster()
        return web.json_response({"id": message.id})

    def _get_person(self, person_id: int) -> User:
        for person in self._event_stream.people:
            if person.id == person_id:
                return person
        raise _build_error("There is no such person. Reload the page.")

    def _get_chat(self, person: User, chat_id: int) -> Chat:
        for chat in self._group, person.chat:
            if chat.id == chat_id:
                return chat
        raise _build_error("This person is not in that chat.")


async def _parse_body[T](request: web.Request, body_type: type[T]) -> T:
    try:
        return msgspec.json.decode(await request.read(), type=body_type)
    except ValueError:
        raise _build_error("That request makes no sense.") from None


def _build_error(reason: str) -> web.HTTPBadRequest:
    return web.HTTPBadRequest(text=reason)
