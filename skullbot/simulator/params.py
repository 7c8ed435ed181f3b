"""The parameters of each method. As on Telegram, unknown ones are ignored."""

from typing import Literal

from msgspec import Struct

from .commands import Command, Scope
from .keyboards import Markup
from .profile import MenuButton
from .protocol import Json


class Empty(Struct):
    pass


class GetUpdates(Struct):
    offset: int = 0
    limit: int = 100
    timeout: float = 0
    allowed_updates: list[str] | None = None


class DeleteWebhook(Struct):
    drop_pending_updates: bool = False


class SetWebhook(DeleteWebhook):
    url: str = ""
    secret_token: str = ""
    max_connections: int = 40
    allowed_updates: list[str] | None = None


class Localized(Struct):
    language_code: str = ""


class CommandMenu(Localized):
    scope: Scope = Scope()


class SetMyCommands(CommandMenu, kw_only=True):
    commands: list[Command]


class SetMyName(Localized):
    name: str = ""


class SetMyDescription(Localized):
    description: str = ""


class SetMyShortDescription(Localized):
    short_description: str = ""


class InputProfilePhoto(Struct):
    type: Literal["static"]
    photo: str


class SetMyProfilePhoto(Struct):
    photo: InputProfilePhoto
    files: dict[str, bytes] = {}


class GetUserProfilePhotos(Struct):
    user_id: int
    offset: int = 0
    limit: int = 100


class GetChatMenuButton(Struct):
    chat_id: int | None = None


class SetChatMenuButton(GetChatMenuButton):
    menu_button: MenuButton = MenuButton("default")


class ChatRequest(Struct):
    chat_id: int


class GetChatMember(ChatRequest):
    user_id: int


class MessageRequest(ChatRequest):
    message_id: int


class EditMessageReplyMarkup(MessageRequest):
    reply_markup: Markup | None = None


class Entity(Struct, omit_defaults=True):
    type: str
    offset: int
    length: int
    url: str | None = None
    user: Json | None = None
    unix_time: int | None = None
    date_time_format: str | None = None


class ContentRequest(ChatRequest):
    parse_mode: str | None = None
    reply_markup: Markup | None = None


class ReplyParameters(Struct):
    message_id: int
    allow_sending_without_reply: bool = False


class SendRequest(ContentRequest):
    message_thread_id: int | None = None
    reply_parameters: ReplyParameters | None = None
    disable_notification: bool = False
    message_effect_id: str | int | None = None


class SendMessage(SendRequest):
    text: str = ""
    entities: list[Entity] = []
    link_preview_options: Json | None = None


class SendPhoto(SendRequest, kw_only=True):
    photo: str
    caption: str = ""
    caption_entities: list[Entity] = []
    files: dict[str, bytes] = {}


class EditMessageText(ContentRequest):
    message_id: int = 0
    text: str = ""
    entities: list[Entity] = []
    link_preview_options: Json | None = None


class AnswerCallbackQuery(Struct):
    callback_query_id: str
    text: str | None = None
    show_alert: bool = False
    url: str | None = None
