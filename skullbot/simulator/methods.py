"""The methods of the Bot API."""

import html
import time
from collections.abc import Awaitable, Callable
from typing import Any, get_type_hints

import msgspec

from . import params
from .calls import ATTACHMENT_PREFIX, Call
from .chats import Chat, PrivateChat
from .commands import Scope
from .groups import Group
from .keyboards import Keyboard, validate_keyboard
from .limits import Limits, RateLimiter
from .links import parse_deep_link
from .markup import MAX_TEXT_LENGTH, parse_html, parse_plain
from .messages import EFFECT_EMOJI, Message
from .photos import Photo, parse_photo
from .protocol import ApiError, Json, bad_request, omit_empty
from .state import TelegramState
from .webhook import WebhookSettings

MAX_TOAST_LENGTH = 200
MAX_CAPTION_LENGTH = 1024
MAX_DELETE_AGE_SECONDS = 48 * 3600

type Handler = Callable[[Any], Awaitable[object]]
# Text, entities, HTML source and keyboard, in the order of the fields of Message.
type Content = tuple[str, list[Json], str, Keyboard]

# The Python name and the parameter type of each method, by its Bot API name in lower case.
_METHODS: dict[str, tuple[str, type]] = {}


def api_method[F: Callable[..., Awaitable[object]]](function: F) -> F:
    """Register function as a method. The annotation of its `request` gives the parameters."""
    name = function.__name__
    _METHODS[name.replace("_", "")] = name, get_type_hints(function)["request"]
    return function


class BotApi:
    def __init__(self, state: TelegramState, limits: Limits | None) -> None:
        self._state = state
        self._limiter = RateLimiter(limits) if limits else None

    async def dispatch_call(self, call: Call) -> object:
        """Return the result of call, or raise ApiError."""
        if call.method.lower() not in _METHODS:
            raise ApiError(404, "Not Found")
        name, request_type = _METHODS[call.method.lower()]
        fields = call.params | {"files": call.files} if call.files else call.params
        try:
            # strict=False, because a form sends numbers and booleans as strings.
            request: object = msgspec.convert(fields, request_type, strict=False)
        except msgspec.ValidationError as error:
            raise bad_request(f"can't parse parameters: {error}") from None
        handler: Handler = getattr(self, name)
        return await handler(request)

    # Updates

    @api_method
    async def get_updates(self, request: params.GetUpdates) -> list[Json]:
        updates = self._state.updates
        if request.allowed_updates is not None and not updates.webhook:
            updates.allowed_types = request.allowed_updates
        return await updates.poll(request.offset, _clamp_limit(request.limit), request.timeout)

    @api_method
    async def set_webhook(self, request: params.SetWebhook) -> bool:
        if not request.url:
            return await self.delete_webhook(request)
        max_connections = _clamp_limit(request.max_connections)
        settings = WebhookSettings(
            request.url, request.secret_token, max_connections, self._state.latency
        )
        if request.allowed_updates is not None:
            self._state.updates.allowed_types = request.allowed_updates
        return await self._switch_delivery(settings, request.drop_pending_updates)

    @api_method
    async def delete_webhook(self, request: params.DeleteWebhook) -> bool:
        return await self._switch_delivery(None, request.drop_pending_updates)

    @api_method
    async def get_webhook_info(self, request: params.Empty) -> Json:
        updates = self._state.updates
        info = {
            "url": "",
            "has_custom_certificate": False,
            "pending_update_count": len(updates.pending),
            **omit_empty(allowed_updates=updates.allowed_types),
        }
        if webhook := updates.webhook:
            settings = webhook.settings
            info |= {"url": settings.url, "max_connections": settings.max_connections}
            info |= {"ip_address": "127.0.0.1", **webhook.last_error}
        return info

    # The bot's profile

    @api_method
    async def get_me(self, request: params.Empty) -> Json:
        return self._state.bot | {
            "can_join_groups": self._state.can_join_groups,
            "can_read_all_group_messages": False,
            "supports_inline_queries": False,
            "can_connect_to_business": False,
            "has_main_web_app": self._state.has_main_web_app,
            "supports_guest_queries": False,
            "supports_join_request_queries": False,
            "needs_inline_query_location": False,
            "has_topics_enabled": False,
            "has_topic_sidebar": False,
            "allows_users_to_create_topics": False,
            "can_manage_bots": False,
        }

    @api_method
    async def set_my_commands(self, request: params.SetMyCommands) -> bool:
        scope = self._validate_scope(request.scope)
        self._state.menus.set_commands(request.commands, scope, request.language_code)
        return True

    @api_method
    async def get_my_commands(self, request: params.CommandMenu) -> list[Json]:
        scope = self._validate_scope(request.scope)
        menu = self._state.menus.get_commands(scope, request.language_code)
        return [{"command": command, "description": text} for command, text in menu.items()]

    @api_method
    async def delete_my_commands(self, request: params.CommandMenu) -> bool:
        scope = self._validate_scope(request.scope)
        self._state.menus.set_commands([], scope, request.language_code)
        return True

    @api_method
    async def set_my_name(self, request: params.SetMyName) -> bool:
        self._state.profile.names.set_text(request.name, request.language_code)
        return True

    @api_method
    async def get_my_name(self, request: params.Localized) -> Json:
        names = self._state.profile.names
        default = names.get("", self._state.bot["first_name"])
        return {"name": names.get_text(request.language_code) or default}

    @api_method
    async def set_my_description(self, request: params.SetMyDescription) -> bool:
        self._state.profile.descriptions.set_text(request.description, request.language_code)
        return True

    @api_method
    async def get_my_description(self, request: params.Localized) -> Json:
        return {"description": self._state.profile.descriptions.get_text(request.language_code)}

    @api_method
    async def set_my_short_description(self, request: params.SetMyShortDescription) -> bool:
        texts = self._state.profile.short_descriptions
        texts.set_text(request.short_description, request.language_code)
        return True

    @api_method
    async def get_my_short_description(self, request: params.Localized) -> Json:
        texts = self._state.profile.short_descriptions
        return {"short_description": texts.get_text(request.language_code)}

    @api_method
    async def set_my_profile_photo(self, request: params.SetMyProfilePhoto) -> bool:
        if not (photo := self._store_upload(request.photo.photo, request.files)):
            raise bad_request("can't parse InputProfilePhoto: Photo must be uploaded as a file")
        if photo.format != "jpeg":
            raise bad_request("PHOTO_EXT_INVALID")
        self._state.profile.photos.insert(0, photo)
        return True

    @api_method
    async def get_user_profile_photos(self, request: params.GetUserProfilePhotos) -> Json:
        is_bot = self._get_user(request.user_id) is self._state.bot
        photos = self._state.profile.photos if is_bot else []
        selected_photos = photos[max(request.offset, 0) :][: _clamp_limit(request.limit)]
        return {"total_count": len(photos), "photos": [p.to_json() for p in selected_photos]}

    @api_method
    async def set_chat_menu_button(self, request: params.SetChatMenuButton) -> bool:
        self._check_menu_button_chat(request.chat_id)
        self._state.profile.set_menu_button(request.menu_button, request.chat_id)
        return True

    @api_method
    async def get_chat_menu_button(self, request: params.GetChatMenuButton) -> object:
        self._check_menu_button_chat(request.chat_id)
        return self._state.profile.get_menu_button(request.chat_id)

    # Messages

    @api_method
    async def send_message(self, request: params.SendMessage) -> Json:
        content = self._parse_content(request, request.text, request.entities)
        extra_fields = omit_empty(link_preview_options=request.link_preview_options)
        return self._add_message(request, content, extra_fields=extra_fields)

    @api_method
    async def send_photo(self, request: params.SendPhoto) -> Json:
        photo = self._store_upload(request.photo, request.files)
        if not (photo := photo or self._state.photos.get(request.photo)):
            raise bad_request("wrong file identifier/HTTP URL specified")
        content: Content = "", [], "", validate_keyboard(request.reply_markup, request.chat_id)
        if request.caption.strip():
            content = self._parse_content(
                request, request.caption, request.caption_entities, MAX_CAPTION_LENGTH
            )
        chat = self._get_chat(request.chat_id)
        if isinstance(chat, Group) and not chat.has_bot_permission("can_send_photos"):
            raise bad_request("not enough rights to send photos to the chat")
        return self._add_message(request, content, photo=photo)

    @api_method
    async def edit_message_text(self, request: params.EditMessageText) -> Json:
        content = self._parse_content(request, request.text, request.entities)
        message = self._get_editable_message(request.chat_id, request.message_id)
        if message.photo:
            raise bad_request("there is no text in the message to edit")
        extra_fields = omit_empty(link_preview_options=request.link_preview_options)
        return self._edit_message(message, content, extra_fields)

    @api_method
    async def edit_message_reply_markup(self, request: params.EditMessageReplyMarkup) -> Json:
        keyboard = validate_keyboard(request.reply_markup, request.chat_id)
        message = self._get_editable_message(request.chat_id, request.message_id)
        content = message.text, message.entities, message.html, keyboard
        return self._edit_message(message, content, message.extra_fields)

    @api_method
    async def delete_message(self, request: params.MessageRequest) -> bool:
        chat = self._get_chat(request.chat_id)
        if not (message := chat.find_message(request.message_id)):
            raise bad_request("message to delete not found")
        if not chat.can_bot_delete(message) or time.time() - message.date > MAX_DELETE_AGE_SECONDS:
            raise bad_request("message can't be deleted")
        chat.remove_message(message)
        return True

    @api_method
    async def answer_callback_query(self, request: params.AnswerCallbackQuery) -> bool:
        tap = self._state.taps.get(request.callback_query_id)
        if not tap or tap.expired:
            raise bad_request(
                "query is too old and response timeout expired or query ID is invalid"
            )
        if len(request.text or "") > MAX_TOAST_LENGTH:
            raise bad_request("MESSAGE_TOO_LONG")
        if request.url:
            link = parse_deep_link(request.url, self._state.username)
            if not link or link.is_startgroup:
                raise bad_request("URL_INVALID")
        del self._state.taps[tap.id]
        tap.set_answer(request.text or "", request.show_alert, request.url or None)
        return True

    # Chats

    @api_method
    async def get_chat(self, request: params.ChatRequest) -> Json:
        return self._get_known_chat(request.chat_id).get_full_info()

    @api_method
    async def leave_chat(self, request: params.ChatRequest) -> bool:
        chat = self._get_chat(request.chat_id)
        if not isinstance(chat, Group):
            raise bad_request("chat member status can't be changed in private chats")
        chat.leave_as_bot()
        return True

    @api_method
    async def get_chat_member(self, request: params.GetChatMember) -> Json:
        return self._get_chat(request.chat_id).get_member(self._get_user(request.user_id))

    @api_method
    async def get_chat_administrators(self, request: params.ChatRequest) -> list[Json]:
        chat = self._get_chat(request.chat_id)
        if not isinstance(chat, Group):
            raise bad_request("there are no administrators in the private chat")
        return chat.get_administrators()

    async def _switch_delivery(self, settings: WebhookSettings | None, drop_pending: bool) -> bool:
        if drop_pending:
            self._state.updates.drop_pending()
        await self._state.updates.set_webhook(settings)
        return True

    def _get_user(self, user_id: int) -> Json:
        if not (user := self._state.find_user(user_id)):
            raise bad_request("user not found")
        return user

    def _get_chat(self, chat_id: int) -> Chat:
        if not (chat := self._state.chats.get(chat_id)):
            raise bad_request("chat not found")
        chat.check_access()
        return chat

    def _get_known_chat(self, chat_id: int) -> Chat:
        if not (chat := self._state.chats.get(chat_id)):
            raise bad_request("chat not found")
        chat.check_known()
        return chat

    def _check_menu_button_chat(self, chat_id: int | None) -> None:
        if chat_id is not None and not isinstance(self._get_known_chat(chat_id), PrivateChat):
            raise bad_request("invalid chat_id specified")

    def _validate_scope(self, scope: Scope) -> Scope:
        """Return scope without the fields that its type does not use."""
        if not scope.type.startswith("chat"):
            return Scope(scope.type)
        chat = self._get_known_chat(scope.chat_id or 0)
        if scope.type != "chat" and isinstance(chat, PrivateChat):
            raise bad_request("can't use specified scope in private chats")
        if scope.type != "chat_member":
            return Scope(scope.type, chat.id)
        if scope.user_id is None:
            raise bad_request("can't parse BotCommandScope: user_id is missing")
        self._get_user(scope.user_id)
        return scope

    def _store_upload(self, reference: str, files: dict[str, bytes]) -> Photo | None:
        """Store the photo that an `attach://<name>` reference names, if files contains it."""
        name = reference.removeprefix(ATTACHMENT_PREFIX)
        if name == reference or name not in files:
            return None
        photo = parse_photo(files[name])
        self._state.photos[photo.file_id] = photo
        return photo

    def _parse_content(
        self,
        request: params.ContentRequest,
        source: str,
        entities: list[params.Entity],
        max_length: int = MAX_TEXT_LENGTH,
    ) -> Content:
        keyboard = validate_keyboard(request.reply_markup, request.chat_id)
        if not request.parse_mode:
            parsed = parse_plain(source, msgspec.to_builtins(entities), max_length)
            return *parsed, html.escape(source), keyboard
        if request.parse_mode.lower() != "html":
            raise bad_request("unsupported parse_mode")
        return *parse_html(source, self._state.find_user, max_length), source, keyboard

    def _add_message(self, request: params.SendRequest, content: Content, **fields: Any) -> Json:
        chat = self._get_chat(request.chat_id)
        reply = request.reply_parameters
        reply_to = chat.find_message(reply.message_id) if reply else None
        if reply and not reply_to and not reply.allow_sending_without_reply:
            raise bad_request("message to be replied not found")
        topic = request.message_thread_id or (reply_to.topic if reply_to else None)
        chat.check_send(topic)
        effect = str(request.message_effect_id) if request.message_effect_id else None
        if effect and isinstance(chat, Group):
            raise bad_request("can't use message effects in the chat")
        if effect and effect not in EFFECT_EMOJI:
            raise bad_request("EFFECT_ID_INVALID")
        self._consume_rate_limit(chat)
        fields |= {"silent": request.disable_notification, "effect": effect}
        message = Message(chat, self._state.bot, *content, topic, reply_to, **fields)
        return chat.add(message).to_json()

    def _get_editable_message(self, chat_id: int, message_id: int) -> Message:
        chat = self._get_chat(chat_id)
        chat.check_edit()
        if not (message := chat.find_message(message_id)):
            raise bad_request("message to edit not found")
        if not message.from_bot:
            raise bad_request("message can't be edited")
        return message

    def _edit_message(self, message: Message, content: Content, extra_fields: Json) -> Json:
        self._consume_rate_limit(message.chat)
        text, entities, _, keyboard = content
        if (text, entities, keyboard) == (message.text, message.entities, message.keyboard):
            raise bad_request(
                "message is not modified: specified new message content and reply markup are "
                "exactly the same as a current content and reply markup of the message"
            )
        message.extra_fields = extra_fields
        message.replace_content(*content)
        return message.to_json()

    def _consume_rate_limit(self, chat: Chat) -> None:
        if self._limiter:
            self._limiter.consume_quota(chat.id, time.monotonic())


def _clamp_limit(limit: int) -> int:
    return max(1, min(limit, 100))
