"""A message in a chat."""

from __future__ import annotations

import time
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from .keyboards import Button, Keyboard
from .photos import Photo
from .protocol import Json, omit_empty

if TYPE_CHECKING:
    from .chats import Chat

# The message effects that need no Premium subscription, by message_effect_id.
EFFECT_EMOJI = frozendict(
    {
        "5104841245755180586": "🔥",
        "5107584321108051014": "👍",
        "5104858069142078462": "👎",
        "5159385139981059251": "❤️",
        "5046509860389126442": "🎉",
        "5046589136895476101": "💩",
    }
)


@dataclass(eq=False, slots=True, repr=False)
class Message:
    """Edits change a message in place. `*_at` are monotonic times, `*date` Unix times."""

    chat: Chat
    sender: Json
    text: str = ""
    entities: list[Json] = field(default_factory=list)
    html: str = ""
    keyboard: Keyboard = field(default_factory=list)
    topic: int | None = None
    reply_to: Message | None = None
    silent: bool = False
    effect: str | None = None
    # If there is a photo, text is its caption.
    photo: Photo | None = None
    # Other Bot API fields, such as a service message's content or a forward's origin.
    extra_fields: Json = field(default_factory=dict)
    id: int = field(init=False)
    date: int = field(default_factory=lambda: int(time.time()))
    sent_at: float = field(default_factory=time.monotonic)
    edit_date: int | None = None
    edited_at: float | None = None
    # The last update that contained this message, for `Simulator.redeliver`.
    update: Json = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.id = next(self.chat.message_ids)

    def __repr__(self) -> str:
        return f"<Message {self.id}: {self.text!r} {[button.text for button in self.buttons]}>"

    @property
    def from_bot(self) -> bool:
        return self.sender is self.chat.state.bot

    @property
    def deleted(self) -> bool:
        return self.chat.find_message(self.id) is None

    @property
    def is_service(self) -> bool:
        return not self.text and not self.photo

    @property
    def thread(self) -> int | None:
        """The message_thread_id: the topic, or in a group the id of the reply chain's root."""
        if self.topic or self.chat.type == "private":
            return self.topic
        root = self
        while root.reply_to:
            root = root.reply_to
        return None if root is self else root.id

    @property
    def buttons(self) -> list[Button]:
        return [button for row in self.keyboard for button in row]

    def button(self, label: str) -> Button:
        """Return the button whose text is label, with or without its leading emoji."""
        for button in self.buttons:
            if label in (button.text, button.label):
                return button
        raise LookupError(f"no button {label!r} on {self!r}")

    def replace_content(
        self, text: str, entities: list[Json], html: str, keyboard: Keyboard
    ) -> None:
        self.text, self.entities, self.html, self.keyboard = text, entities, html, keyboard
        self.edit_date, self.edited_at = int(time.time()), time.monotonic()
        self.chat.notify_listeners("edited", self)

    def delete(self) -> None:
        """Delete the message for all users. The bot gets no update."""
        self.chat.remove_message(self)

    def to_json(self, *, nested: bool = False) -> Json:
        reply_to = None if nested else self.reply_to or self.chat.find_topic_root(self.topic)
        content: Json = {"text": self.text, "entities": self.entities}
        if self.photo:
            content = {"caption": self.text, "caption_entities": self.entities}
            content["photo"] = self.photo.to_json()
        return {
            "message_id": self.id,
            "from": self.sender,
            "chat": self.chat.to_json(),
            "date": self.date,
            **omit_empty(
                edit_date=self.edit_date,
                message_thread_id=self.thread,
                is_topic_message=self.topic is not None,
                reply_to_message=reply_to and reply_to.to_json(nested=True),
                **content,
                effect_id=self.effect,
                reply_markup=self.keyboard and {"inline_keyboard": self.keyboard},
            ),
            **self.extra_fields,
        }
