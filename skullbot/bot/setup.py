"""Tells Telegram where to deliver updates."""

import structlog
from telegram import Bot
from telegram.error import TelegramError

from skullbot.bot.dispatcher import ALLOWED_UPDATES
from skullbot.bot.retries import call_with_retry
from skullbot.errors import StartupError

log = structlog.get_logger()


async def configure_update_source(bot: Bot, webhook_url: str | None, secret: str) -> None:
    """Set the webhook or, without `webhook_url`, delete it. Pending updates are kept."""
    try:
        if webhook_url:
            await call_with_retry(
                lambda: bot.set_webhook(
                    webhook_url, allowed_updates=ALLOWED_UPDATES, secret_token=secret
                )
            )
        elif (await call_with_retry(bot.get_webhook_info)).url:
            await call_with_retry(bot.delete_webhook)
            log.warning(
                "Removed the webhook in order to poll. Workers that rely on it get no updates "
                "until this process is stopped and one of them is restarted."
            )
    except TelegramError as error:
        action = "take SKULLBOT_WEBHOOK_URL" if webhook_url else "switch to polling"
        raise StartupError(f"Telegram did not {action}: {error}") from None
