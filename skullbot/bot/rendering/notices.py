"""Messages that stand alone: the welcome, the rules, the help and the language menu."""

from collections.abc import Mapping

from skullbot.bot.rendering.callback_data import CallbackAction, format_callback_data
from skullbot.bot.rendering.links import create_private_link
from skullbot.bot.rendering.names import escape_html
from skullbot.bot.rendering.screen import (
    Button,
    Screen,
    format_bold,
    join_blocks,
    split_into_rows,
)
from skullbot.i18n import LANGUAGE_NAMES, Translator
from skullbot.texts.links import create_add_to_group_link
from skullbot.texts.tables import format_name_notice

AUTOMATIC_LANGUAGE = "auto"


def render_private_link(_: Translator, bot_username: str, start_argument: str) -> Screen:
    link = Button(
        _("Open our private chat"),
        url=create_private_link(bot_username, start_argument),
        style="primary",
    )
    return Screen(join_blocks(_, [_("That works in our private chat.")]), [[link]])


def render_seated(_: Translator, title: str) -> Screen:
    location = _("You have a seat in {group}.", group=format_bold(escape_html(_, title)))
    next_step = _("Go back there for now. I will ask for your tiles here.")
    return Screen(join_blocks(_, [f"💀 {location}", next_step]))


def render_welcome(_: Translator, bot_username: str, is_private: bool) -> Screen:
    introduction = [
        f"💀 {format_bold(_('Skull: a game of pure bluff'))}",
        _(
            "Everyone has three flowers and a skull. Lay tiles face down, "
            "then bet on how many you can flip without meeting a skull."
        ),
        _("Win two bets, or be the last one with tiles, and the game is yours."),
    ]
    if not is_private:
        new_game = Button(
            f"💀 {_('New game')}", format_callback_data(CallbackAction.NEW_GAME), style="primary"
        )
        next_step = _("Send /newgame to open a table, or read the /rules.")
        return Screen(join_blocks(_, introduction, [next_step]), [[new_game]])
    invite, match = (
        format_callback_data(CallbackAction.INVITE),
        format_callback_data(CallbackAction.QUICK_MATCH),
    )
    keyboard = [
        [Button(f"💀 {_('Play with friends')}", invite, style="primary")],
        [
            Button(f"🎲 {_('Quick match')}", match),
            Button(f"🎓 {_('Practice')}", format_callback_data(CallbackAction.PRACTICE)),
        ],
        [Button(f"👥 {_('Add me to a group')}", url=create_add_to_group_link(bot_username))],
    ]
    notes = [_("New to Skull? Learn it in five minutes with /practice."), format_name_notice(_)]
    return Screen(join_blocks(_, introduction, notes), keyboard)


def render_help(_: Translator, descriptions: Mapping[str, str]) -> Screen:
    commands = [f"/{name} — {_(text)}" for name, text in descriptions.items()]
    location = _("The table is in the group. Your tiles stay in our private chat.")
    return Screen(join_blocks(_, [f"💀 {location}"], commands))


def render_rules(_: Translator) -> Screen:
    steps = [
        _(
            "<b>1. Place.</b> Everyone lays a tile face down. Then, in turn, "
            "add another or open the bidding."
        ),
        _(
            "<b>2. Bid.</b> Say how many tiles you can flip without a skull. The others raise, "
            "or pass for the round."
        ),
        _(
            "<b>3. Reveal.</b> The highest bidder flips their own stack first, "
            "then top tiles of their choice."
        ),
        _(
            "<b>4. Pay.</b> All flowers earns a ⭐. A skull costs a tile for good: "
            "its owner takes one blind, or you choose if it was your own."
        ),
    ]
    terms = [
        _("<b>Under the gun:</b> the second to speak in the bidding."),
        _("<b>The cop:</b> the last to speak before the high bidder."),
        _("<b>Burn out:</b> a bid of all the tiles."),
        _("<b>Stoned:</b> down to one tile."),
    ]
    goal = _("Your gang has 🌹🌹🌹💀. Win with two ⭐, or as the last one with tiles.")
    return Screen(
        join_blocks(_, [f"💀 {format_bold(_('How to play Skull'))}", goal], *zip(steps), terms)
    )


def render_erase_confirmation(_: Translator, user_id: int, name: str) -> Screen:
    heading = f"⚠️ {format_bold(_('Erase what is stored about you'))} · {escape_html(_, name)}"
    consequences = _(
        "Your name, records, ratings, history and settings go, in every group. "
        "You lose your seat at every table. This cannot be undone."
    )
    erase = format_callback_data(CallbackAction.ERASE, argument=user_id)
    cancel = format_callback_data(CallbackAction.CANCEL_ERASE, argument=user_id)
    buttons = [Button(f"🗑 {_('Erase')}", erase, style="danger"), Button(_("Cancel"), cancel)]
    return Screen(join_blocks(_, [heading, consequences]), [buttons])


def render_erased_panel(_: Translator) -> Screen:
    return Screen(join_blocks(_, [_("You left the table.")]))


def add_anonymous_admin_note(_: Translator, menu: Screen) -> Screen:
    """A tap carries the real user, whom Telegram may not report as an admin."""
    # Translators: "Remain Anonymous" is the name of an admin right in Telegram.
    note = _(
        "Telegram hides anonymous admins from me. If a button refuses you, "
        "turn off Remain Anonymous for a moment, or ask another admin."
    )
    return Screen(f"{menu.text}\n\n{join_blocks(_, [note])}", menu.keyboard)


def format_erased(_: Translator) -> str:
    return join_blocks(_, [_("Done. Your records, seats and settings are erased.")])


def format_erasure_cancelled(_: Translator) -> str:
    return join_blocks(_, [_("Nothing was erased.")])


def render_language_menu(_: Translator, chosen: str | None) -> Screen:
    names = {**LANGUAGE_NAMES, AUTOMATIC_LANGUAGE: _("Automatic")}
    buttons = [
        Button(
            name,
            format_callback_data(CallbackAction.SET_LANGUAGE, argument=code),
            style="success" if code == (chosen or AUTOMATIC_LANGUAGE) else None,
        )
        for code, name in names.items()
    ]
    return Screen(join_blocks(_, [f"🌐 {_('Choose a language.')}"]), split_into_rows(buttons, 3))


def format_language_set(_: Translator) -> str:
    return join_blocks(_, [f"🌐 {_('Language: {name}', name=LANGUAGE_NAMES[_.language])}"])
