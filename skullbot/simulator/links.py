"""Deep links to the bot, and loopback URLs."""

import ipaddress
import re
from typing import NamedTuple
from urllib.parse import urlsplit

DEEP_LINK = re.compile(
    r"(?:https://)?t\.me/(\w+)(?:\?(start|startgroup)(?:=([\w-]{0,64}))?)?", re.A
)
MAIN_APP_LINK = re.compile(
    r"(?:https://)?t\.me/(\w+)\?startapp(?:=([\w-]{0,512}))?(?:&mode=\w+)?", re.A
)


class DeepLink(NamedTuple):
    is_startgroup: bool
    payload: str


def parse_deep_link(url: str, username: str) -> DeepLink | None:
    match = DEEP_LINK.fullmatch(url)
    if not match or match[1].lower() != username.lower():
        return None
    return DeepLink(is_startgroup=match[2] == "startgroup", payload=match[3] or "")


def parse_start_param(url: str, username: str) -> str | None:
    """Return the possibly empty `startapp` value, or None if url is no link to the main app."""
    match = MAIN_APP_LINK.fullmatch(url)
    if not match or match[1].lower() != username.lower():
        return None
    return match[2] or ""


def is_loopback_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        hostname = parts.hostname or ""
        is_loopback = hostname == "localhost" or ipaddress.ip_address(hostname).is_loopback
    except ValueError:
        return False
    return is_loopback and parts.scheme in ("http", "https")
