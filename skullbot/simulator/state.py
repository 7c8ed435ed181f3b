"""The state of the simulated Telegram: one bot, users, chats and unanswered taps."""

import itertools
import secrets
import time
from collections import OrderedDict
from collections.abc import Iterable

from .changes import Observable
from .chats import Chat
from .commands import CommandMenus
from .faults import Faults
from .groups import Group
from .messages import Message
from .photos import Photo
from .profile import BotProfile
from .protocol import Json
from .taps import Tap
from .updates import UpdateQueue
from .users import User


class TelegramState(Observable):
    def __init__(self) -> None:
        super().__init__()
        # Real user ids exceed 32 bits.
        self.ids = itertools.count(5_000_000_001)
        # Private chats and basic groups share the message id sequence of the bot's account.
        self.message_ids = itertools.count(1)
        self.username = "skull_demo_bot"
        self.bot: Json = {
            "id": next(self.ids),
            "is_bot": True,
            "first_name": "Skull",
            "username": self.username,
        }
        self.token = f"{self.bot['id']}:{secrets.token_urlsafe(26)}"
        self.can_join_groups = True
        self.has_main_web_app = False
        self.main_web_app_url: str | None = None
        self.latency = 0.0
        self.tap_seconds = 150.0
        self.webhook_retry_scale = 1.0
        self.users: dict[int, User] = {}
        self.chats: dict[int, Chat] = {}
        self.taps: OrderedDict[str, Tap] = OrderedDict()
        self.photos: dict[str, Photo] = {}
        self.profile = BotProfile()
        self.menus = CommandMenus()
        self.faults = Faults()
        self.updates = UpdateQueue(self.faults, lambda: self.webhook_retry_scale)
        self._tap_ids = itertools.count(4_000_000_000_000_000_001)

    def add_user(
        self,
        name: str,
        language: str | None = "en",
        *,
        last_name: str | None = None,
        username: str | None = None,
    ) -> User:
        user = User(self, name, language, last_name, username)
        self.users[user.id] = user
        return user

    def add_group(
        self,
        title: str,
        members: Iterable[User] = (),
        admins: Iterable[User] = (),
        *,
        forum: bool = False,
        supergroup: bool = False,
        has_bot: bool = True,
        bot_wrote_last: bool = True,
    ) -> Group:
        """Create a group, with no update. admins[0] is its creator.

        bot_wrote_last decides whether a command without `@username` is delivered to the bot.
        """
        group = Group(self, title, supergroup=supergroup, forum=forum)
        group.bot_wrote_last = has_bot and bot_wrote_last
        group.statuses[self.bot["id"]] = "member" if has_bot else "left"
        group.statuses |= {member.id: "member" for member in members}
        for index, admin in enumerate(admins):
            group.statuses[admin.id] = "administrator" if index else "creator"
        return group

    def push(self, update: Json) -> Json:
        """Queue a copy of update without validating it, and return the copy with its update_id."""
        update = update.copy()
        self.updates.push(update)
        return update

    def redeliver(self, source: Tap | Message | Json) -> None:
        """Deliver source's update again, with the same update_id."""
        self.updates.redeliver(source if isinstance(source, dict) else source.update)

    def find_user(self, user_id: int) -> Json | None:
        if user := self.users.get(user_id):
            return user.to_json()
        return self.bot if user_id == self.bot["id"] else None

    def find_main_web_app_url(self) -> str | None:
        """Return the URL that a `startapp` link opens. It defaults to the menu button's."""
        if not self.has_main_web_app:
            return None
        return self.main_web_app_url or self.profile.get_menu_button().web_app_url

    def new_tap(self) -> Tap:
        """Register a tap with an unused id, and remove the expired ones."""
        while self.taps and next(iter(self.taps.values())).expired:
            self.taps.popitem(last=False)
        tap = Tap(str(next(self._tap_ids)), expires_at=time.monotonic() + self.tap_seconds)
        self.taps[tap.id] = tap
        return tap
