"""Deep links, `?start=<kind>_<id>`, which both front ends show. Anyone can forge one."""

from enum import StrEnum
from typing import NamedTuple
from urllib.parse import quote, urlencode

from skullbot.table.ids import is_valid_id


class LinkKind(StrEnum):
    """The values are in shared links, so they must not change."""

    JOIN = "join"  # with the id of an invite table
    APP = "app"  # with the id of a table to open in the Mini App
    TOURNAMENT = "tournament"  # with the id of a tournament
    TOURNAMENT_APP = "scoreboard"  # the same id; offers to open the Mini App
    WATCH = "watch"  # with the id of a tournament table


class StartArgument(NamedTuple):
    kind: LinkKind
    id: str  # empty if the link was truncated or altered


def create_deep_link(bot_username: str, kind: LinkKind, target_id: str) -> str:
    return f"https://t.me/{bot_username}?start={kind}_{target_id}"


def create_add_to_group_link(bot_username: str) -> str:
    return f"https://t.me/{bot_username}?startgroup=skull"


def create_share_link(url: str, text: str) -> str:
    """The link opens Telegram's list of chats to send `url` to."""
    return f"https://t.me/share/url?{urlencode({'url': url, 'text': text}, quote_via=quote)}"


def parse_start_argument(argument: str) -> StartArgument | None:
    kind, separator, target_id = argument.partition("_")
    if not separator or kind not in LinkKind:
        return None
    return StartArgument(LinkKind(kind), target_id if is_valid_id(target_id) else "")
