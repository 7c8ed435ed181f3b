"""Changes to a user that also change what Telegram shows them: language and erasure."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from skullbot.bot.handlers.context import Dependencies
from skullbot.bot.rendering.notices import render_erased_panel
from skullbot.errors import StoreUnavailableError
from skullbot.i18n import Translator

# A worker saves the id of a new panel within 0.5 s, and its calls time out after 20 s.
PANEL_RECHECK_DELAYS_SECONDS = (1, 21)


async def set_user_language(
    dependencies: Dependencies, user_id: int, chosen: str | None, fallback: str
) -> None:
    users = dependencies.services.users
    await users.set_language(user_id, chosen, fallback)
    chat_ids = [user_id, *await users.list_group_ids(user_id)] if chosen else []
    await dependencies.command_menus.set_language(user_id, chosen, chat_ids)


async def erase_user(dependencies: Dependencies, _: Translator, user_id: int) -> None:
    """No worker updates the panel of an erased seat, so it gets its last edit here."""
    screen = render_erased_panel(_)

    async def load_panel_id(table_id: str, seat_index: int) -> int | None:
        state = (await dependencies.messages.load(table_id)).panels.get(seat_index)
        return state.message_id if state else None

    async def replace_late_panel(table_id: str, seat_index: int) -> None:
        """A send or an edit may have been in flight during the erasure."""
        for delay_seconds in PANEL_RECHECK_DELAYS_SECONDS:
            await asyncio.sleep(delay_seconds)
            with suppress(StoreUnavailableError):
                if message_id := await load_panel_id(table_id, seat_index):
                    dependencies.replies.edit_menu(user_id, message_id, screen)

    @asynccontextmanager
    async def replace_panel(table_id: str, seat_index: int) -> AsyncIterator[None]:
        message_id = await load_panel_id(table_id, seat_index)  # the erasure may delete the table
        yield
        if message_id:
            dependencies.replies.edit_menu(user_id, message_id, screen)
        dependencies.tasks.start(replace_late_panel(table_id, seat_index))

    await dependencies.services.users.erase_user(user_id, replace_panel)
    await dependencies.command_menus.set_language(user_id, None)
