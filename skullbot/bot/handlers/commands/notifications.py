"""/notify."""

from skullbot.bot.handlers.commands.request import CommandRequest
from skullbot.bot.rendering.notifications import render_subscription


async def set_subscription(request: CommandRequest) -> None:
    """It is not a toggle, so a repeated command has the same effect."""
    request.require_group()
    person, notifications = request.require_requester().person, request.services.notifications
    if is_subscribed := request.argument.lower() != "off":
        await notifications.subscribe(request.chat.chat_id, person)
    else:
        await notifications.unsubscribe(request.chat.chat_id, person.id)
    is_reachable = request.profile.is_reachable
    request.reply(
        render_subscription(
            request.translator, person.name, is_subscribed, is_reachable, request.bot_username
        )
    )
