"""The JSON frames of the Mini App's WebSocket. static/js/protocol.js mirrors these types.

Every text is plain and already translated. Times are Unix seconds on the server's clock.
A field with its default value is omitted. No frame holds a Telegram user id or chat id.
"""

from enum import IntEnum
from typing import Literal

from msgspec import Raw, Struct

type Face = Literal["flower", "skull", "loan"]
# The public side of a placed tile. "loan_back" is the face-down Last Chance flower.
type TileSide = Literal["flower", "skull", "loan", "back", "loan_back"]
type MoveKind = Literal["place", "bid", "pass", "flip", "take", "discard", "lead"]
type ActionStyle = Literal["default", "primary", "danger"]
type ActionArea = Literal["dock", "menu", "back"]
type TablePhase = Literal[
    "lobby", "placing", "bidding", "revealing", "penalty", "round_end", "game_over"
]

REACTIONS = ("😏", "😱", "😂", "🤔", "👏", "😈")


class CloseCode(IntEnum):
    """Unless a comment says otherwise, the page reconnects after a code."""

    UNAUTHORIZED = 4401  # final; the page shows the close reason
    AUTH_TIMEOUT = 4408
    TOO_MANY_SOCKETS = 4409  # the page shows the reason, and reconnects when the user taps
    TOO_MANY_FRAMES = 4429


class _Part(Struct, frozen=True, omit_defaults=True, gc=False):
    """Each socket keeps its last view. Untracked, those add nothing to a collector's pause."""


class _Frame(_Part, frozen=True, tag_field="type"):
    pass


# Page to server.


class AuthFrame(_Frame, frozen=True, tag="auth"):
    """The first frame. table is a table id or a ViewFrame.route; None opens the home screen."""

    init_data: str
    table: str | None = None


class MoveFrame(_Frame, frozen=True, tag="move"):
    """Plays a MoveOption. The reply is a view or an error."""

    id: str


class ActionFrame(_Frame, frozen=True, tag="action"):
    """Performs an Action. The reply is a view, a notice or an error."""

    id: str


class ReactFrame(_Frame, frozen=True, tag="react"):
    index: int  # into PageConfig.reactions


class VisibilityFrame(_Frame, frozen=True, tag="visibility"):
    visible: bool


class PingFrame(_Frame, frozen=True, tag="ping"):
    """Sent on an idle socket, because a page cannot observe WebSocket pings. The reply is pong."""


type ClientFrame = AuthFrame | MoveFrame | ActionFrame | ReactFrame | VisibilityFrame | PingFrame


# Sent once per socket, and again if the language changes.


class Strings(_Part, frozen=True):
    """The labels of the page's own controls."""

    menu: str
    close: str
    cancel: str
    options: str
    reactions: str
    reconnecting: str
    more_bids: str
    hand: str  # the viewer's hand
    stack: str  # the viewer's stack
    seat_summary: str  # for screen readers; has {tiles}, {placed}, {wins} and {bid}
    flower: str
    skull: str
    loan: str
    gangs: tuple[str, ...]


class PageConfig(_Part, frozen=True):
    language: str  # a BCP 47 tag
    direction: Literal["ltr", "rtl"]
    strings: Strings
    reactions: tuple[str, ...]
    reaction_interval_seconds: float
    tap_guard_seconds: float  # a tap this soon after the previous one is ignored


# The public part: equal for all viewers of one table and language.


class Timer(_Part, frozen=True):
    started_at: float
    deadline: float


class PublicSeat(_Part, frozen=True):
    """The seat's index is also the index of its gang."""

    name: str
    tile_count: int = 0  # tiles owned, without the Last Chance flower
    hand_count: int = 0  # of those, the tiles not placed
    holds_loan: bool = False  # the Last Chance flower is in the hand
    stack: tuple[TileSide, ...] = ()  # bottom first
    shown: tuple[Face, ...] = ()  # the last round's stack, if its owner showed it
    wins: int = 0
    bid: int = 0
    status: str = ""  # a word or two, such as "passed" or "out"
    has_passed: bool = False
    is_out: bool = False
    is_leader: bool = False
    is_awaited: bool = False
    is_computer: bool = False  # also true while a computer plays for an absent person
    timer: Timer | None = None


class FlippedTile(_Part, frozen=True):
    owner: int
    face: Face


class PublicTable(_Part, frozen=True):
    """The table as displayed, which may be behind the stored game.

    While a round's result is held, round, seats and flips describe the finished round. They
    need only its public events. The page animates the last entry of flips when the tuple
    grows within one round, and displays the rest of that frame after the face is visible.
    """

    phase: TablePhase
    heading: str
    seats: tuple[PublicSeat, ...]
    subheading: str = ""  # the table's title and variants
    round: int = 0
    placed_count: int = 0
    bid: int = 0
    bidder: int | None = None
    flips: tuple[FlippedTile, ...] = ()
    next_flip_owner: int | None = None  # the seat whose top tile is about to be flipped
    outcome: Literal["success", "failure"] | None = None
    winner: int | None = None
    is_paused: bool = False
    headline: str = ""  # the latest event, at the centre of the table
    details: tuple[str, ...] = ()  # its consequences; at most four
    log: tuple[str, ...] = ()  # recent events, oldest first; listed in the menu


# The private part.


class MoveOption(_Part, frozen=True):
    id: str
    kind: MoveKind
    label: str
    tile: Face | None = None  # for place and discard
    value: int | None = None  # the count of bid, the slot of take, the seat of flip and lead


class Action(_Part, frozen=True):
    """A button that is not a game move. With url or copy_text, the page sends no frame."""

    id: str
    label: str
    style: ActionStyle = "default"
    # Applies to ViewFrame.actions. "back" is the header's and Telegram's back button.
    area: ActionArea = "dock"
    selected: bool | None = None  # not None makes it a toggle
    confirmation: str = ""  # a question to ask first
    url: str = ""
    copy_text: str = ""
    seat: int | None = None  # displays it as a remove button on that seat as well


class OptionRow(_Part, frozen=True):
    """One action is displayed as a switch, and several as a segmented control."""

    label: str
    actions: tuple[Action, ...]
    description: str = ""


class Note(_Part, frozen=True):
    kind: Literal["coach", "hint", "secret", "warning"]
    text: str
    move_id: str = ""  # highlights that move


class Viewer(_Part, frozen=True):
    seat: int | None = None  # None for a spectator
    hand: tuple[Face, ...] = ()  # while a discard is awaited, all the tiles owned
    stack: tuple[Face, ...] = ()  # bottom first
    prompt_title: str = ""
    prompt: str = ""
    note: Note | None = None


# The generic screen.


class CardRow(_Part, frozen=True):
    title: str
    subtitle: str = ""
    rank: str = ""
    gang: int | None = None
    cells: tuple[str, ...] = ()
    change: int | None = None  # signed and coloured, such as a rating change
    is_highlighted: bool = False
    action: Action | None = None  # makes the row a button


class ChartSeries(_Part, frozen=True):
    label: str
    values: tuple[float, ...]  # one for each of Chart.x_labels, from 0 to Chart.max_value
    gang: int | None = None  # selects the colour
    marked_indexes: tuple[int, ...] = ()


class Chart(_Part, frozen=True):
    x_labels: tuple[str, ...]
    series: tuple[ChartSeries, ...]
    max_value: float
    unit: str = ""
    y_labels: tuple[str, ...] = ()  # words for the values 0, 1, …, which replace the numbers


class CardSection(_Part, frozen=True):
    heading: str = ""
    chart: Chart | None = None
    rows: tuple[CardRow, ...] = ()
    lines: tuple[str, ...] = ()


class Card(_Part, frozen=True):
    """A screen of its own or, in a frame with a table, a panel over the table."""

    title: str
    subtitle: str = ""
    art: Literal["logo", "trophy"] | None = None  # "trophy" also starts the confetti
    gang: int | None = None  # the emblem of the trophy
    timer: Timer | None = None
    sections: tuple[CardSection, ...] = ()
    local_time: float | None = None  # a Unix time, displayed in the reader's time zone


# Server to page.

NO_TABLE = Raw(b"null")


class Content(Struct, frozen=True, gc=False):
    """What a screen displays: the fields of `ViewFrame` that do not depend on the socket."""

    moves: tuple[MoveOption, ...] = ()
    table: Raw = NO_TABLE
    viewer: Viewer | None = None
    card: Card | None = None
    actions: tuple[Action, ...] = ()
    options: tuple[OptionRow, ...] = ()


class ViewFrame(_Frame, frozen=True, tag="view"):
    """The first frame after auth, and the frame after every change. It replaces the last one."""

    now: float
    moves: tuple[MoveOption, ...]
    route: str | None = None  # the page sends it as AuthFrame.table when it reconnects
    table: Raw = NO_TABLE  # a PublicTable, encoded once for all its viewers
    viewer: Viewer | None = None
    card: Card | None = None
    actions: tuple[Action, ...] = ()
    options: tuple[OptionRow, ...] = ()
    config: PageConfig | None = None


class ErrorFrame(_Frame, frozen=True, tag="error"):
    """The request was rejected, and nothing changed."""

    code: str
    message: str = ""


class NoticeFrame(_Frame, frozen=True, tag="notice"):
    message: str


class ReactionFrame(_Frame, frozen=True, tag="reaction"):
    seat: int
    index: int


class PongFrame(_Frame, frozen=True, tag="pong"):
    pass


type ServerFrame = ViewFrame | ErrorFrame | NoticeFrame | ReactionFrame | PongFrame
