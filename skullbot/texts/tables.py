"""Sentences about tables that have no group: their titles, invite links and quick matches."""

from collections.abc import Callable

from skullbot.i18n import Translator
from skullbot.table.matches import MAX_MATCH_PLAYERS
from skullbot.table.values import TableKind, TournamentSlot
from skullbot.table.view import TableView


def format_table_title(_: Translator, view: TableView, escape: Callable[[str], str] = str) -> str:
    """`escape` is applied to the parts that users wrote."""
    if view.tournament:
        return f"{escape(view.title)} · {format_slot(_, view.tournament)}"
    if view.kind is TableKind.MATCH:
        return _("Quick match")
    if view.kind is TableKind.INVITE:
        name = next((seat.name for seat in view.seats if not seat.is_computer), None)
        return _("{name}'s table", name=escape(name)) if name else _("Play with friends")
    return _("Practice") if view.is_practice else escape(view.title)


def format_slot(_: Translator, slot: TournamentSlot) -> str:
    if not slot.advancing_count:
        # Translators: the last table of a tournament.
        return _("Final")
    return _("Stage {stage}, table {table}", stage=slot.stage_number, table=slot.table_number)


def format_name_notice(_: Translator) -> str:
    return _("In a quick match, strangers see your first name, but get no way to contact you.")


def format_queue_size(_: Translator, view: TableView) -> str:
    return _("Waiting: {count} of {most}", count=len(view.seats), most=MAX_MATCH_PLAYERS)


def format_queue_outlook(_: Translator) -> str:
    return _("If the table is not full in time, computers join and the game starts.")


def format_invite_instruction(_: Translator) -> str:
    return _("Send this link to your friends. Whoever opens it gets a seat.")


def format_invite_message(_: Translator) -> str:
    return _("Come and play Skull with me!")
