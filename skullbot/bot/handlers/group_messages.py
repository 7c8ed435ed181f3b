"""Notes messages that are written below a board, so that the board can move to the bottom."""

from contextlib import suppress

from skullbot.bot.handlers.context import BotContext
from skullbot.bot.parsing import GroupMessage
from skullbot.errors import StoreUnavailableError
from skullbot.store.errors import CorruptTableError
from skullbot.table.errors import RejectedError


async def note_group_message(message: GroupMessage, context: BotContext) -> None:
    """This is not retried: without the note, the board only moves later."""
    dependencies = context.bot_data
    with suppress(RejectedError, CorruptTableError, StoreUnavailableError):
        if table_id := await dependencies.services.chats.find_table_id(message.chat):
            board_id = (await dependencies.messages.load(table_id)).board.last_sent_id
            await dependencies.chat_state.note_message(
                table_id, message.chat.chat_id, message.message_id, board_id, message.is_ordinary
            )
