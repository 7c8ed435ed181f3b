"""The actions that lead to a table with no group: an invite lobby or a quick match."""

from skullbot.miniapp.screens.request import ActionHandler, Navigation, Request


async def open_invite_lobby(request: Request) -> Navigation:
    table_id, _is_new = await request.services.lobbies.open_invite_lobby(request.requester)
    return Navigation(table_id)


async def join_by_link(request: Request) -> None:
    await request.services.lobbies.join_by_link(request.table_id, request.requester)


async def enter_match(request: Request) -> Navigation:
    table_id, _is_new = await request.services.matchmaking.enter_queue(request.requester)
    return Navigation(table_id)


ACTIONS: frozendict[str, ActionHandler] = frozendict(
    invite=open_invite_lobby, join_by_link=join_by_link, match=enter_match
)
