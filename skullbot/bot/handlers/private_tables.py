"""Opening an invite lobby and entering a quick match, which commands and buttons can request."""

from skullbot.bot.handlers.context import Dependencies
from skullbot.services.requests import Requester


async def open_or_show_invite_lobby(dependencies: Dependencies, requester: Requester) -> None:
    table_id, is_new = await dependencies.services.lobbies.open_invite_lobby(requester)
    if not is_new:
        await _request_repost(dependencies, table_id, requester)


async def enter_or_show_match(dependencies: Dependencies, requester: Requester) -> bool:
    """Return False if the requester was already in a quick match."""
    table_id, is_new = await dependencies.services.matchmaking.enter_queue(requester)
    if not is_new:
        await _request_repost(dependencies, table_id, requester)
    return is_new


async def _request_repost(dependencies: Dependencies, table_id: str, requester: Requester) -> None:
    await dependencies.chat_state.request_panel_repost(
        table_id, requester.person.id, requester.idempotency_key
    )
