"""The buttons of /stats and /history, and Review. They work only in the user's private chat."""

from skullbot.bot.handlers.callback_queries.request import TapRequest
from skullbot.bot.rendering import records
from skullbot.bot.rendering.errors import format_error
from skullbot.bot.rendering.reviews import render_review
from skullbot.bot.rendering.screen import Screen, Toast
from skullbot.errors import StoreUnavailableError
from skullbot.table.errors import ErrorCode, RejectedError
from skullbot.table.notation import parse_number
from skullbot.table.values import ChatAddress


async def show_stats_page(tap: TapRequest) -> Toast:
    _, user_id = tap.translator, tap.require_private_chat()
    statistics = await tap.services.records.load_private_statistics(user_id)
    if tap.data.argument == records.ACHIEVEMENTS_PAGE:
        tap.edit_menu(records.render_achievements(_, statistics.record))
        return Toast(_("Achievements"))
    tap.edit_menu(records.render_stats(_, tap.requester.person.name, statistics, None))
    return Toast(_("Your record"))


async def show_history_page(tap: TapRequest) -> Toast:
    _, user_id = tap.translator, tap.require_private_chat()
    page = await tap.services.records.load_history(user_id, parse_number(tap.data.argument))
    tap.edit_menu(records.render_history(_, page))
    return Toast(_("Your recent games"))


async def show_review(tap: TapRequest) -> Toast:
    """The review follows in a message, so that the user's next taps need not wait for it."""
    _, user_id = tap.translator, tap.require_private_chat()
    pending = await tap.services.reviews.request_review(tap.data.argument, user_id)

    async def send_review() -> None:
        try:
            screen = render_review(_, await pending)
        except RejectedError as error:
            screen = Screen(format_error(_, error.code))
        except StoreUnavailableError:
            screen = Screen(format_error(_, ErrorCode.INTERNAL_ERROR))
        tap.dependencies.replies.send_reply(ChatAddress(user_id), screen)

    tap.dependencies.tasks.start(send_review())
    return Toast(_("Your review is on its way."))
