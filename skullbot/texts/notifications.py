"""The sentences of /notify."""

from skullbot.i18n import Translator


def format_subscription(_: Translator, is_subscribed: bool) -> str:
    if is_subscribed:
        return f"🔔 {_('I will tell you in private when the next game opens in this group.')}"
    return f"🔕 {_('I will not tell you about the next game in this group.')}"


def format_unreachable(_: Translator) -> str:
    return _("First open our private chat, or I cannot write to you.")


def format_announcement(_: Translator, group: str, is_tournament: bool) -> str:
    if is_tournament:
        return f"🔔 {_('A tournament is open for sign-up in {group}.', group=group)}"
    return f"🔔 {_('A table is open in {group}. Come and join!', group=group)}"
