"""The page's state, as a stream of server-sent events."""

import asyncio
import contextlib

import msgspec
from aiohttp import web

from ..changes import Change
from ..groups import Group
from ..members import NON_MEMBER_STATUSES
from ..messages import EFFECT_EMOJI, Message
from ..protocol import Json
from ..users import User

MAX_HISTORY_MESSAGES = 200
HEARTBEAT_SECONDS = 15


class Subscriber:
    """The unsent events of one open page. An event replaces an earlier one with the same key."""

    def __init__(self) -> None:
        self._pending_events: dict[object, Json] = {}
        self._ready = asyncio.Event()

    def queue_event(self, key: object, event: Json) -> None:
        self._pending_events[key] = event
        self._ready.set()

    async def wait_for_events(self) -> list[Json]:
        # Only a write detects a closed connection, so an idle page gets an empty batch.
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._ready.wait(), HEARTBEAT_SECONDS)
        self._ready.clear()
        events, self._pending_events = self._pending_events, {}
        return list(events.values())


class EventStream:
    def __init__(self, group: Group) -> None:
        self._group = group
        self._state = group.state
        self._subscribers: set[Subscriber] = set()
        self._state.listen(self._publish_change)
        self._state.menus.listeners.append(self.publish_roster)
        self._state.profile.menu_button_listeners.append(self.publish_roster)

    @property
    def people(self) -> list[User]:
        users, statuses = self._state.users, self._group.statuses
        return [
            users[id] for id in statuses if id in users and statuses[id] not in NON_MEMBER_STATUSES
        ]

    def publish_roster(self) -> None:
        for subscriber in self._subscribers:
            subscriber.queue_event("roster", self._build_roster())

    async def serve_events(self, request: web.Request) -> web.StreamResponse:
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(request)
        subscriber = Subscriber()
        subscriber.queue_event("roster", self._build_roster())
        for chat in [self._group, *(person.chat for person in self.people)]:
            for message in chat.messages[-MAX_HISTORY_MESSAGES:]:
                subscriber.queue_event(message, _build_message_event("new", message))
        self._subscribers.add(subscriber)
        try:
            with contextlib.suppress(ConnectionError):
                while True:
                    await response.write(
                        b"data: %s\n\n" % msgspec.json.encode(await subscriber.wait_for_events())
                    )
        finally:
            self._subscribers.remove(subscriber)
        return response

    def _publish_change(self, change: Change, message: Message) -> None:
        if not message.from_bot:
            self.publish_roster()  # The message may have set `opened` on a private chat.
        for subscriber in self._subscribers:
            subscriber.queue_event(message, _build_message_event(change, message))

    def _build_roster(self) -> Json:
        people = [
            {
                "id": person.id,
                "name": person.name,
                "language": person.language,
                "opened": person.chat.opened,
                "menu_button": person.get_menu_button(),
                "menus": {chat.id: person.menu(chat) for chat in (self._group, person.chat)},
            }
            for person in self.people
        ]
        participants = {"bot": self._state.bot, "group": self._group.to_json(), "people": people}
        return {"type": "roster", "history": MAX_HISTORY_MESSAGES, **participants}


def _build_message_event(change: Change, message: Message) -> Json:
    # A photo is displayed as its caption.
    page_fields: Json = {
        "text": message.text,
        "entities": message.entities,
        "silent": message.silent,
    }
    page_fields["effect"] = EFFECT_EMOJI.get(message.effect or "")
    return {"type": change, "message": message.to_json() | page_fields}
