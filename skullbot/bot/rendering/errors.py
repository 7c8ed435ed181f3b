"""The answer to a rejected request."""

from fsm import Reason
from skullbot.bot.rendering.screen import join_blocks
from skullbot.i18n import Translator
from skullbot.table.errors import ErrorCode
from skullbot.texts.errors import format_error_message


def format_error(_: Translator, code: ErrorCode | Reason) -> str:
    return join_blocks(_, [format_error_message(_, code)])
