"""Starting a practice game, which a command, a link and two buttons can request."""

from skullbot.bot.handlers.context import Dependencies
from skullbot.services.requests import Requester
from skullbot.table.options import Level


async def start_or_resume_practice(
    dependencies: Dependencies, requester: Requester, level: Level | None = None
) -> None:
    table_id, is_new = await dependencies.services.lobbies.start_practice(requester, level)
    if not is_new:
        await dependencies.chat_state.request_panel_repost(table_id, requester.person.id)
