"""A group and its events. With `notify=False`, an event produces no update."""

from __future__ import annotations

import itertools
import time
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, Any

from .chats import Chat
from .members import ADMIN_STATUSES, MEMBER_RIGHTS, NON_MEMBER_STATUSES, build_chat_member
from .messages import Message
from .protocol import Json, bad_request, forbidden, omit_empty

if TYPE_CHECKING:
    from .state import TelegramState
    from .users import User

SUPERGROUP_ID_OFFSET = -1_000_000_000_000
# The placeholders in `from` when a message has a `sender_chat`.
ANONYMOUS_USER = {
    "id": 1087968824,
    "is_bot": True,
    "first_name": "Group",
    "username": "GroupAnonymousBot",
}
CHANNEL_USER = {"id": 136817688, "is_bot": True, "first_name": "Channel", "username": "Channel_Bot"}
SERVICE_USER = {"id": 777000, "is_bot": False, "first_name": "Telegram"}
OTHER_BOT = {"id": 5_000_000_000, "is_bot": True, "first_name": "Other", "username": "other_bot"}
CHANNEL = {"id": SUPERGROUP_ID_OFFSET - 1, "title": "News", "type": "channel"}


class Group(Chat):
    def __init__(self, state: TelegramState, title: str, *, supergroup: bool, forum: bool) -> None:
        peer_id = next(state.ids)
        if supergroup or forum:
            super().__init__(state, SUPERGROUP_ID_OFFSET - peer_id, "supergroup")
        else:
            super().__init__(state, -peer_id, "group")
        self.title = title
        self.forum = forum
        self.statuses: dict[int, str] = {state.bot["id"]: "member"}
        self.permissions = dict.fromkeys(MEMBER_RIGHTS, True)
        self.migrated_to: Group | None = None
        self.deleted = False
        # Whether the most recent message from any bot is from this bot.
        self.bot_wrote_last = False
        self._anonymous_admin_ids: set[int] = set()
        self._omitted_member_fields: dict[int, Collection[str]] = {}
        self._channel_post_ids = itertools.count(1)
        self._topics: dict[int, Message] = {}
        self._closed_topics: set[int] = set()

    # Queries and access checks for the Bot API

    def to_json(self) -> Json:
        optional_fields = omit_empty(is_forum=self.forum)
        return {"id": self.id, "title": self.title, "type": self.type} | optional_fields

    def get_full_info(self) -> Json:
        return super().get_full_info() | {"permissions": self.permissions}

    @property
    def bot_status(self) -> str:
        return self.statuses[self.state.bot["id"]]

    def get_member(self, user: Json) -> Json:
        user_id = user["id"]
        is_hidden = user_id in self._anonymous_admin_ids
        status = "left" if is_hidden else self.statuses.get(user_id, "left")
        return build_chat_member(user, status, self._omitted_member_fields.get(user_id, ()))

    def get_administrators(self) -> list[Json]:
        """Return the ChatMember objects of the admins who are not anonymous."""
        users = map(self.state.find_user, filter(self.is_admin, self.statuses))
        members = [self.get_member(user) for user in users if user]
        return [member for member in members if member["status"] in ADMIN_STATUSES]

    def is_admin(self, user_id: int) -> bool:
        return self.statuses.get(user_id) in ADMIN_STATUSES

    def check_access(self) -> None:
        if self.deleted:
            raise forbidden("the group chat was deleted")
        if self.migrated_to:
            reason = "group chat was upgraded to a supergroup chat"
            raise bad_request(reason, migrate_to_chat_id=self.migrated_to.id)
        if self.bot_status == "kicked":
            raise forbidden(f"bot was kicked from the {self.type} chat")
        if self.bot_status == "left":
            raise forbidden(f"bot is not a member of the {self.type} chat")

    def check_send(self, topic: int | None) -> None:
        super().check_send(topic)
        if not self.has_bot_permission("can_send_messages"):
            raise bad_request("not enough rights to send text messages to the chat")
        if topic in self._closed_topics and self.bot_status not in ADMIN_STATUSES:
            raise bad_request("TOPIC_CLOSED")

    def check_edit(self) -> None:
        if not self.has_bot_permission("can_send_messages"):
            raise bad_request("have no write access to the chat")

    def has_bot_permission(self, permission: str) -> bool:
        if self.bot_status == "member":
            return self.permissions[permission]
        return self.bot_status in ADMIN_STATUSES

    def can_bot_delete(self, message: Message) -> bool:
        return message.from_bot or self.bot_status in ADMIN_STATUSES

    def find_topic_root(self, topic: int | None) -> Message | None:
        return self._topics.get(topic) if topic else None

    def is_delivered_to_bot(self, message: Message) -> bool:
        """Apply privacy mode: a non-admin bot gets service messages, its commands and replies."""
        if self.bot_status in NON_MEMBER_STATUSES or message.sender is OTHER_BOT:
            return False
        if message.is_service or self.bot_status in ADMIN_STATUSES:
            return True
        if message.text.startswith("/"):
            if addressee := message.text.split()[0].partition("@")[2]:
                return addressee.lower() == self.state.username.lower()
            if self.bot_wrote_last and not (
                message.reply_to and message.reply_to.sender is OTHER_BOT
            ):
                return True
        return bool(message.reply_to and message.reply_to.from_bot)

    # Messages

    def add(self, message: Message) -> Message:
        if message.from_bot or message.sender is OTHER_BOT:
            self.bot_wrote_last = message.from_bot
        return super().add(message)

    def post_message(
        self, sender: Json, text: str, entities: Iterable[Json] = (), **fields: Any
    ) -> Message:
        if sender is ANONYMOUS_USER or sender["id"] in self._anonymous_admin_ids:
            sender, fields["extra_fields"] = ANONYMOUS_USER, {"sender_chat": self.to_json()}
        return super().post_message(sender, text, entities, **fields)

    def say_anonymously(self, text: str, *, topic: int | None = None) -> Message:
        return self.post_message(ANONYMOUS_USER, text, topic=topic)

    def say_as_channel(self, text: str, *, topic: int | None = None) -> Message:
        extra_fields = {"sender_chat": CHANNEL}
        return self.post_message(CHANNEL_USER, text, topic=topic, extra_fields=extra_fields)

    def say_as_other_bot(self, text: str = "Hello", *, topic: int | None = None) -> Message:
        """Add a message from another bot, which then gets the commands without `@username`."""
        return self.post_message(OTHER_BOT, text, topic=topic)

    def post_from_channel(self, text: str = "A channel post") -> Message:
        """Add the automatic forward of a linked channel's post. Replies to it are its comments."""
        if self.type != "supergroup":
            raise ValueError(f"a channel can only be linked to a supergroup, got a {self.type}")
        origin = {"type": "channel", "chat": CHANNEL, "date": int(time.time())}
        extra_fields = {
            "sender_chat": CHANNEL,
            "is_automatic_forward": True,
            "forward_origin": origin | {"message_id": next(self._channel_post_ids)},
        }
        return self.post_message(SERVICE_USER, text, extra_fields=extra_fields)

    # Members

    def join(self, user: User, *, notify: bool = True) -> None:
        self._set_status(user.to_json(), "member", notify, actor=user.to_json())

    def leave(self, user: User, *, notify: bool = True) -> None:
        self._set_status(user.to_json(), "left", notify, actor=user.to_json())

    def promote(self, user: User, *, anonymous: bool = False) -> None:
        """Make user an admin. If anonymous, they write as the group and are listed as `left`."""
        status = "creator" if self.statuses.get(user.id) == "creator" else "administrator"
        self._set_status(user.to_json(), status, notify=not anonymous)
        if anonymous:
            self._anonymous_admin_ids.add(user.id)

    def demote(self, user: User) -> None:
        self._set_status(user.to_json(), "member")

    def restrict(
        self, user: User, *, omit_fields: Collection[str] = (), notify: bool = True
    ) -> None:
        """Revoke all rights of user. Their ChatMember objects then lack omit_fields."""
        self._set_status(user.to_json(), "restricted", notify, omit_fields=omit_fields)

    def set_default_permissions(self, **permissions: bool) -> None:
        """Change the ChatPermissions of all non-admins, the bot included, with no update."""
        if unknown_names := permissions.keys() - self.permissions.keys():
            raise ValueError(f"unknown permissions: {sorted(unknown_names)}")
        self.permissions |= permissions

    # The bot's membership

    def remove_bot(self, *, kicked: bool = True, notify: bool = True) -> None:
        self._set_status(self.state.bot, "kicked" if kicked else "left", notify)

    def leave_as_bot(self) -> None:
        self._set_status(self.state.bot, "left", actor=self.state.bot)

    def add_bot(self, *, admin: bool = False, notify: bool = True) -> None:
        """Add the bot, or change whether it is an admin. This resets bot_wrote_last."""
        if self.bot_status in NON_MEMBER_STATUSES and not self.state.can_join_groups:
            raise ValueError("the bot cannot be added while can_join_groups is False")
        self.bot_wrote_last = False
        self._set_status(self.state.bot, "administrator" if admin else "member", notify)

    def mute_bot(self, *, omit_fields: Collection[str] = (), notify: bool = True) -> None:
        self._set_status(self.state.bot, "restricted", notify, omit_fields=omit_fields)

    def unmute_bot(self, *, notify: bool = True) -> None:
        self._set_status(self.state.bot, "member", notify)

    # Topics

    def open_topic(self, name: str) -> int:
        if not self.forum:
            raise ValueError(f"open_topic requires forum=True, which {self.title!r} lacks")
        content = {"forum_topic_created": {"name": name, "icon_color": 0x6FB9F0}}
        root = Message(self, self._get_default_actor(), extra_fields=content)
        root.topic = root.id
        self.emit_message_update("message", root)
        self._topics[root.id] = root
        return root.id

    def close_topic(self, topic: int, *, notify: bool = True) -> None:
        self._closed_topics.add(topic)
        self._emit_service_message({"forum_topic_closed": {}}, notify, topic=topic)

    def reopen_topic(self, topic: int, *, notify: bool = True) -> None:
        self._closed_topics.discard(topic)
        self._emit_service_message({"forum_topic_reopened": {}}, notify, topic=topic)

    def delete_topic(self, topic: int) -> None:
        del self._topics[topic]
        for message in self.messages:
            if message.topic == topic:
                self.remove_message(message)

    # The group itself

    def rename(self, title: str, *, notify: bool = True) -> None:
        self.title = title
        self._emit_service_message({"new_chat_title": title}, notify)

    def upgrade(self, *, notify: bool = True) -> Group:
        """Migrate to a new supergroup with the same members and no messages, and return it."""
        if self.type == "supergroup":
            raise ValueError(f"{self.title!r} is already a supergroup")
        self.migrated_to = supergroup = Group(self.state, self.title, supergroup=True, forum=False)
        supergroup.statuses = self.statuses.copy()
        supergroup.permissions = self.permissions.copy()
        supergroup._anonymous_admin_ids = self._anonymous_admin_ids.copy()
        self._emit_service_message({"migrate_to_chat_id": supergroup.id}, notify)
        content = {"migrate_from_chat_id": self.id, "sender_chat": supergroup.to_json()}
        supergroup._emit_service_message(content, notify, actor=ANONYMOUS_USER)
        return supergroup

    def delete(self) -> None:
        self.deleted = True

    def _set_status(
        self,
        user: Json,
        status: str,
        notify: bool = True,
        actor: Json | None = None,
        omit_fields: Collection[str] = (),
    ) -> None:
        self._anonymous_admin_ids.discard(user["id"])
        old, new = self.get_member(user), build_chat_member(user, status, omit_fields)
        if old == new:
            return
        actor = actor or self._get_default_actor()
        if notify and (user is self.state.bot or self.bot_status in ADMIN_STATUSES):
            update_type = "my_chat_member" if user is self.state.bot else "chat_member"
            self.emit_member_update(update_type, actor, old, new)
        was_member = old["status"] not in NON_MEMBER_STATUSES
        is_member = status not in NON_MEMBER_STATUSES
        # The bot gets both service messages about itself, so each is sent while it is a member.
        if was_member and not is_member:
            self._emit_service_message({"left_chat_member": user}, notify, actor=actor)
        self.statuses[user["id"]] = status
        self._omitted_member_fields[user["id"]] = omit_fields
        if is_member and not was_member:
            self._emit_service_message({"new_chat_members": [user]}, notify, actor=actor)

    def _emit_service_message(
        self, content: Json, notify: bool, *, actor: Json | None = None, topic: int | None = None
    ) -> None:
        # The message uses up an id even if it is not delivered.
        sender = actor or self._get_default_actor()
        message = Message(self, sender, topic=topic, extra_fields=content)
        if notify:
            self.emit_message_update("message", message)

    def _get_default_actor(self) -> Json:
        """Return the sender of admin actions: the creator, or else an anonymous admin."""
        for user_id, status in self.statuses.items():
            if status == "creator" and user_id not in self._anonymous_admin_ids:
                return self.state.users[user_id].to_json()
        return ANONYMOUS_USER
