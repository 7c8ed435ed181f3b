"""Commands that only read: the rules and the records."""

from skullbot.bot.handlers.commands.request import CommandRequest
from skullbot.bot.rendering import notices, records

HISTORY_START_ARGUMENT = "history"


async def show_rules(request: CommandRequest) -> None:
    request.reply(notices.render_rules(request.translator))


async def show_stats(request: CommandRequest) -> None:
    person, chat, service = (
        request.require_requester().person,
        request.chat,
        request.services.records,
    )
    if chat.is_private:
        statistics, title = await service.load_private_statistics(person.id), None
    else:
        statistics = await service.load_group_statistics(person.id, chat.chat_id)
        title = request.chat_title
    request.reply(records.render_stats(request.translator, person.name, statistics, title))


async def show_leaderboard(request: CommandRequest) -> None:
    request.require_group()
    league = await request.services.records.load_league(request.chat.chat_id, request.sender.id)
    request.reply(records.render_league(request.translator, request.chat_title, league))


async def show_history(request: CommandRequest) -> None:
    """It names the user's other groups, so a group gets only a link to it."""
    _, user_id = request.translator, request.require_requester().person.id
    if request.chat.is_private:
        request.reply(
            records.render_history(_, await request.services.records.load_history(user_id))
        )
    else:
        request.reply(notices.render_private_link(_, request.bot_username, HISTORY_START_ARGUMENT))
