"""ChatMember objects: a status and its rights."""

from collections.abc import Collection

from .protocol import Json

ADMIN_RIGHTS = (
    "can_manage_chat",
    "can_change_info",
    "can_delete_messages",
    "can_invite_users",
    "can_restrict_members",
    "can_pin_messages",
    "can_manage_topics",
    "can_manage_tags",
    "can_manage_video_chats",
    "can_post_stories",
    "can_edit_stories",
    "can_delete_stories",
    "can_send_welcome_messages",
)
MEMBER_RIGHTS = (
    "can_send_messages",
    "can_send_audios",
    "can_send_documents",
    "can_send_photos",
    "can_send_videos",
    "can_send_video_notes",
    "can_send_voice_notes",
    "can_send_polls",
    "can_send_other_messages",
    "can_add_web_page_previews",
    "can_react_to_messages",
    "can_edit_tag",
    "can_change_info",
    "can_invite_users",
    "can_pin_messages",
    "can_manage_topics",
)
FIELDS_BY_STATUS: frozendict[str, Json] = frozendict(
    {
        "creator": {"is_anonymous": False},
        "administrator": dict.fromkeys(ADMIN_RIGHTS, True)
        | dict.fromkeys(("can_be_edited", "can_promote_members", "is_anonymous"), False),
        "member": {},
        "restricted": dict.fromkeys(MEMBER_RIGHTS, False) | {"is_member": True, "until_date": 0},
        "left": {},
        "kicked": {"until_date": 0},
    }
)
ADMIN_STATUSES = ("creator", "administrator")
NON_MEMBER_STATUSES = ("left", "kicked")


def build_chat_member(user: Json, status: str, omit_fields: Collection[str] = ()) -> Json:
    fields = {"user": user, "status": status, **FIELDS_BY_STATUS[status]}
    return {name: value for name, value in fields.items() if name not in omit_fields}
