"""The message for each error code. Each must fit a toast: 200 characters of plain text."""

from fsm import MAX_PLAYERS, MIN_PLAYERS, Reason
from skullbot.i18n import N_, Translator
from skullbot.table.errors import (
    MAX_TABLES_PER_GROUP,
    MAX_TABLES_PER_USER,
    MAX_TOURNAMENT_DELAY_DAYS,
    MAX_TOURNAMENTS_PER_GROUP,
    ErrorCode,
)

_GAME_OVER_MESSAGE = N_("This game is over. /newgame opens a new one.")
_STALE_BUTTON_MESSAGE = N_("The game has moved on from this button.")

ERROR_MESSAGES: dict[Reason | ErrorCode, str] = {
    Reason.GAME_OVER: _GAME_OVER_MESSAGE,
    Reason.NOT_YOUR_TURN: N_("It is not your turn."),
    Reason.WRONG_PHASE: _STALE_BUTTON_MESSAGE,
    Reason.TILE_NOT_HELD: N_("You hold no such tile."),
    Reason.BID_NOT_OPEN: N_("A bid must beat the last one, and cannot exceed the tiles laid."),
    Reason.STACK_NOT_OPEN: N_("That stack cannot be flipped now."),
    Reason.NO_SUCH_SLOT: N_("There is no such tile to take."),
    Reason.CANNOT_LEAD: N_("That player cannot lead."),
    ErrorCode.UNKNOWN_BUTTON: N_("I don't know this button."),
    ErrorCode.STALE_BUTTON: _STALE_BUTTON_MESSAGE,
    ErrorCode.NOT_YOUR_BUTTON: N_("This button is for someone else."),
    ErrorCode.WRONG_CHAT: N_("This button works only in the chat where its game is played."),
    ErrorCode.ALREADY_DONE: N_("That is done already."),
    ErrorCode.NO_TABLE: N_("No table is open here. /newgame in a group opens one."),
    ErrorCode.NO_HAND: N_("You are at no table. Try /play, /newgame or /practice."),
    ErrorCode.TABLE_CLOSED: _GAME_OVER_MESSAGE,
    ErrorCode.NEWER_FORMAT: N_("I am being upgraded. Try again in a moment."),
    ErrorCode.CHAT_OCCUPIED: N_("A table is already open here. /board brings it to the bottom."),
    ErrorCode.GROUP_AT_LIMIT: N_("This group has {group_limit} open tables, which is the limit."),
    ErrorCode.USER_AT_LIMIT: N_("You sit at {person_limit} open tables, which is the limit."),
    ErrorCode.NOT_STARTED: N_("The game has not started yet."),
    ErrorCode.ALREADY_STARTED: N_("This game has already started."),
    ErrorCode.NOT_SEATED: N_("You have no seat at this table."),
    ErrorCode.ALREADY_SEATED: N_("You are already at the table."),
    ErrorCode.SEAT_AWAY: N_("A computer holds your seat until you are back."),
    ErrorCode.TABLE_FULL: N_("All {most} seats are taken."),
    ErrorCode.TOO_FEW_PLAYERS: N_(
        "Skull needs at least {fewest} players. Wait for friends, or add a computer."
    ),
    ErrorCode.NO_COMPUTER: N_("There is no computer at this table."),
    ErrorCode.NOTHING_TO_SHOW: N_("You placed no tiles in that round."),
    ErrorCode.ADMINS_ONLY: N_("Only an admin of this group can do that."),
    ErrorCode.ADULT_OPTION_NEEDS_ADMIN: N_(
        "This one is for adults: only a group admin can allow it."
    ),
    ErrorCode.CANNOT_END: N_("Only an admin, or a vote of the players still in, can end a game."),
    ErrorCode.CANNOT_KICK: N_("Only the host or an admin can remove a player."),
    ErrorCode.NOBODY_TO_KICK: N_("There is nobody else to remove."),
    ErrorCode.TOO_LATE_TO_KICK: N_("After the first round, only an absent player can be removed."),
    ErrorCode.KICKED: N_("You were removed from this table."),
    ErrorCode.SEATS_RESERVED: N_("Seats are kept for the last game's players for a few minutes."),
    ErrorCode.DOUBLE_TAP: N_("That was a double tap, so only the first one counted."),
    ErrorCode.NOT_AT_THIS_TABLE: N_("That is not possible at this table."),
    ErrorCode.LINK_EXPIRED: N_("This invite link has expired."),
    ErrorCode.ALREADY_IN_MATCH: N_("You are already in a quick match."),
    # Translators: keep the three commands as they are.
    ErrorCode.INVALID_DELAY: N_(
        "Give a delay of up to {day_limit} days: /tournament 30m, /tournament 2h or /tournament 1d."
    ),
    ErrorCode.TOO_MANY_TOURNAMENTS: N_(
        "This group has {tournament_limit} open tournaments, which is the limit."
    ),
    ErrorCode.TOURNAMENT_FULL: N_("This tournament is full."),
    ErrorCode.TOURNAMENT_STARTED: N_("This tournament has already started."),
    ErrorCode.TOURNAMENT_OVER: N_("This tournament is over."),
    ErrorCode.ALREADY_SIGNED_UP: N_("You are signed up."),
    ErrorCode.NOT_SIGNED_UP: N_("You are not signed up."),
    ErrorCode.ORGANIZER_ONLY: N_("Only the organiser or an admin can do that."),
    ErrorCode.NOTHING_TO_WATCH: N_("Nothing to watch just now. Try again in a moment."),
    ErrorCode.GROUPS_ONLY: N_("That works in a group: add me to one. Here you can /practice."),
    ErrorCode.PRIVATE_ONLY: N_("That works in our private chat."),
    ErrorCode.ANONYMOUS_SENDER: N_("I cannot tell who you are. Send that from your own account."),
    ErrorCode.UNKNOWN_COMMAND: N_("I play by buttons and commands. /help lists them."),
    ErrorCode.UNKNOWN_LEVEL: N_(
        "Choose a level: /practice easy, /practice normal or /practice hard."
    ),
    # Translators: "Remain Anonymous" is the name of an admin right in Telegram.
    ErrorCode.VISIBLE_ADMINS_ONLY: N_(
        "Only an admin of this group can do that. If you are one, turn off Remain Anonymous first."
    ),
    ErrorCode.TOO_MANY_REQUESTS: N_("That is a lot at once. Try again in a minute."),
    ErrorCode.TOO_MANY_SUBSCRIPTIONS: N_("My list of people to notify is full. Try again later."),
    ErrorCode.TOO_MANY_SPECTATORS: N_("Too many people are watching this table."),
    ErrorCode.GAME_NOT_IN_HISTORY: N_("That game is not among your recent games."),
    ErrorCode.NO_MOVE_LOG: N_(
        "This game began before I kept a record of moves, so I cannot review it."
    ),
    ErrorCode.INTERNAL_ERROR: N_("Something went wrong on my side. Please try again."),
}


def format_error_message(_: Translator, code: Reason | ErrorCode) -> str:
    return _(
        ERROR_MESSAGES[code],
        fewest=MIN_PLAYERS,
        most=MAX_PLAYERS,
        day_limit=MAX_TOURNAMENT_DELAY_DAYS,
        tournament_limit=MAX_TOURNAMENTS_PER_GROUP,
        group_limit=MAX_TABLES_PER_GROUP,
        person_limit=MAX_TABLES_PER_USER,
    )
