"""`skullbot doctor`: checks a deployment, and says how to fix each problem."""

from time import time
from typing import NamedTuple

import aiohttp
from telegram import WebhookInfo
from telegram.error import TelegramError

from skullbot.app.core import connect_store
from skullbot.bot.retries import call_with_retry
from skullbot.bot.transport import connect_bot
from skullbot.config import Settings
from skullbot.errors import DirectoryLockedError, StartupError, StoreUnavailableError

RECENT_ERROR_SECONDS = 600
MINIAPP_TIMEOUT_SECONDS = 10


class CheckResult(NamedTuple):
    is_ok: bool
    message: str


async def run_checks(settings: Settings) -> bool:
    """Print a line for each result. Return whether all checks passed."""
    results = [*await _check_telegram(settings), *await _check_redis(settings)]
    if settings.miniapp_url:
        results.append(await _check_miniapp(settings.miniapp_url))
    for is_ok, message in results:
        print("ok     " if is_ok else "PROBLEM", message)
    return all(result.is_ok for result in results)


async def _check_telegram(settings: Settings) -> list[CheckResult]:
    token = settings.token.get_secret_value()
    try:
        async with connect_bot(token, settings.api_url, settings.proxy_url) as bot:
            try:
                info = await call_with_retry(bot.get_webhook_info)
                is_ok, message = _check_webhook(settings.webhook_url, info)
            except TelegramError as error:
                is_ok, message = False, f"getWebhookInfo failed ({error}). Try again."
            return [
                CheckResult(True, f"Token: accepted, for @{bot.username}."),
                _check_groups(bot.can_join_groups),
                CheckResult(is_ok, f"Webhook: {message}"),
                *_check_main_app(settings.miniapp_url, bool(bot.bot.has_main_web_app)),
            ]
    except StartupError as error:
        return [CheckResult(False, f"Token: {error}")]


def _check_groups(can_join_groups: bool) -> CheckResult:
    if can_join_groups:
        return CheckResult(True, "Groups: the bot can be added to groups.")
    advice = "Send /setjoingroups to @BotFather, and choose Enable."
    return CheckResult(False, f"Groups: the bot cannot be added to groups. {advice}")


def _check_webhook(expected_url: str | None, info: WebhookInfo) -> tuple[bool, str]:
    if not expected_url and not info.url:
        return True, "none, so the bot polls."
    if not expected_url:
        advice = "Set SKULLBOT_WEBHOOK_URL to keep it, or let `skullbot run` remove it."
        return False, f"one is set, and it blocks polling. {advice}"
    if info.url != expected_url:
        actual = "another address" if info.url else "none"
        return False, f"Telegram has {actual}. `skullbot run` registers SKULLBOT_WEBHOOK_URL."
    failed_at = info.last_error_date.timestamp() if info.last_error_date else 0
    if info.pending_update_count and time() - failed_at < RECENT_ERROR_SECONDS:
        advice = "Check that the bot runs, and the DNS, certificate and proxy in front of it."
        return False, f"Telegram cannot deliver ({info.last_error_message}). {advice}"
    return True, f"registered, with {info.pending_update_count} updates waiting."


def _check_main_app(miniapp_url: str | None, has_main_app: bool) -> list[CheckResult]:
    if not miniapp_url:
        return []
    if has_main_app:
        return [CheckResult(True, f"Main app: set in @BotFather. Its URL must be {miniapp_url}")]
    advice = f"To open the table in one tap, set {miniapp_url} as the Main App in @BotFather."
    return [CheckResult(True, f"Main app: none, so boards link to the private chat. {advice}")]


async def _check_miniapp(url: str) -> CheckResult:
    """Use the public URL, as a player would, so that the proxy is checked too."""
    timeout = aiohttp.ClientTimeout(total=MINIAPP_TIMEOUT_SECONDS)
    advice = "Check that the bot runs, and the DNS, certificate and proxy in front of it."
    try:
        async with aiohttp.ClientSession(timeout=timeout, trust_env=True) as session:
            async with session.get(url, allow_redirects=False) as response:
                is_page = response.status == 200 and b"js/main.js" in await response.read()
            if not is_page:
                problem = f"{url} answers {response.status}, without the page."
                return CheckResult(False, f"Mini App: {problem} {advice}")
            if "X-Frame-Options" in response.headers:
                problem = "the proxy adds X-Frame-Options, which blocks Telegram Web. Remove it."
                return CheckResult(False, f"Mini App: {problem}")
            advice = "Make the proxy forward WebSocket upgrades."
            await (await session.ws_connect(f"{url}ws")).close()
    except (aiohttp.ClientError, TimeoutError) as error:
        return CheckResult(False, f"Mini App: {url} fails ({str(error) or 'no answer'}). {advice}")
    return CheckResult(True, f"Mini App: {url} serves the page and the WebSocket.")


async def _check_redis(settings: Settings) -> list[CheckResult]:
    try:
        async with connect_store(settings) as connection:
            warnings = await connection.check_server()
            await connection.execute("SET", f"{connection.key_prefix}doctor", 1, "PX", 1)
    except StoreUnavailableError as error:
        return [
            CheckResult(False, f"Redis rejects writes ({error}). Use a primary with free memory.")
        ]
    except DirectoryLockedError:
        return [CheckResult(True, "Redis: embedded, and in use by a running bot.")]
    except StartupError as error:
        return [CheckResult(False, str(error))]
    problems = [CheckResult(False, warning) for warning in warnings]
    return problems or [CheckResult(True, "Redis: reachable, persistent, no eviction.")]
