"""The reply to /notify, and the notification that follows."""

from skullbot.bot.rendering.links import create_private_link
from skullbot.bot.rendering.names import escape_html
from skullbot.bot.rendering.screen import Button, Screen, format_bold, join_blocks
from skullbot.i18n import Translator
from skullbot.store.notifications import Announcement
from skullbot.texts.notifications import (
    format_announcement,
    format_subscription,
    format_unreachable,
)


def render_subscription(
    _: Translator, name: str, is_subscribed: bool, is_reachable: bool, bot_username: str
) -> Screen:
    """The name distinguishes the replies to several users, which may merge into one message."""
    lines = [format_bold(escape_html(_, name)), format_subscription(_, is_subscribed)]
    if not is_subscribed:
        return Screen(join_blocks(_, lines))
    if is_reachable:
        command = f"<code>/notify@{bot_username} off</code>"  # a tap on a link would omit "off"
        return Screen(join_blocks(_, [*lines, _("To cancel, send {command}", command=command)]))
    link = Button(_("Open our private chat"), url=create_private_link(bot_username, "notify"))
    return Screen(join_blocks(_, [*lines, format_unreachable(_)]), [[link]])


def render_notification(_: Translator, announcement: Announcement, link: str | None) -> Screen:
    group = format_bold(escape_html(_, announcement.title))
    text = join_blocks(
        _,
        [format_announcement(_, group, announcement.is_tournament)],
        [_("To hear of the next one too, send /notify there again.")],
    )
    return Screen(text, [[Button(f"👥 {_('Group')}", url=link, style="primary")]] if link else [])
