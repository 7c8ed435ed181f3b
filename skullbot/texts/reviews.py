"""The sentences of a post-game review."""

from collections.abc import Sequence
from typing import NamedTuple

from fsm import Bid, Flip, Move, Pass, Place, Tile
from skullbot.computer import Outlook, ReviewedMove, RoundOutlook, TellKind
from skullbot.i18n import N_, Translator
from skullbot.services.reviews import GameReview
from skullbot.texts import turns
from skullbot.texts.coaching import format_reason
from skullbot.texts.symbols import FACES

BEST_MOVE, MISTAKE = "👏", "💸"

# In ascending order.
OUTLOOK_NAMES = frozendict(
    {
        # Translators: this and the next four say how I stood in a round; keep them short.
        Outlook.FAR_BEHIND: N_("far behind"),
        Outlook.BEHIND: N_("behind"),
        Outlook.EVEN: N_("about even"),
        Outlook.AHEAD: N_("ahead"),
        Outlook.FAR_AHEAD: N_("far ahead"),
    }
)

_TELLS = frozendict(
    {
        TellKind.PASSES_WITH_SKULL: N_("With a skull down, you passed {count} of {total} times."),
        TellKind.RAISES_WITH_SKULL: N_("With a skull down, you raised {count} of {total} times."),
        TellKind.RAISES_WITH_FLOWERS: N_(
            "With only flowers down, you raised {count} of {total} times."
        ),
        TellKind.ADDS_WITH_SKULL: N_(
            "With a skull down, you added a tile {count} of {total} times."
        ),
        TellKind.OPENS_WITH_SKULL: N_(
            "With a skull down, you opened the bidding {count} of {total} times."
        ),
        TellKind.OPENS_WITH_FLOWERS: N_(
            "With a flower down, you opened the bidding {count} of {total} times."
        ),
        TellKind.STARTS_WITH_SKULL: N_("Your first tile was the skull {count} of {total} times."),
        TellKind.STARTS_WITH_FLOWER: N_("Your first tile was a flower {count} of {total} times."),
    }
)


class ReviewSection(NamedTuple):
    heading: str
    paragraphs: list[list[str]]  # of lines


def format_chart_heading(_: Translator) -> str:
    return _("Your chance to win, as each round began")


def list_played_rounds(game_review: GameReview) -> list[RoundOutlook]:
    return [item for item in game_review.review.rounds if item.outlook is not Outlook.ELIMINATED]


def format_outlook(_: Translator, item: RoundOutlook) -> str:
    """A percentage is given only where it is calibrated."""
    if item.win_chance is None:
        return _(OUTLOOK_NAMES[item.outlook])
    return f"{item.win_chance:.0%}"


def format_sections(
    _: Translator, game_review: GameReview, names: Sequence[str]
) -> list[ReviewSection]:
    review, sections = game_review.review, []
    if best := review.best_move:
        played = _("You played: {move}", move=_format_move(_, names, best.played.to_move()))
        lines = [*_format_position(_, names, best), played, _format_reason(_, best)]
        sections.append(ReviewSection(f"{BEST_MOVE} {_('Your best move')}", [lines]))
    mistakes = [_format_mistake(_, names, mistake) for mistake in review.mistakes]
    sections.append(
        ReviewSection(
            f"{MISTAKE} {_('Your costliest decisions')}",
            mistakes or [[_("I found no clear mistake, given what you knew.")]],
        )
    )
    # Translators: a tell is a habit that gives my tiles away, as in poker.
    sections.append(ReviewSection(f"👀 {_('Your tell')}", [_format_tell(_, game_review)]))
    return sections


def _format_mistake(_: Translator, names: Sequence[str], mistake: ReviewedMove) -> list[str]:
    played = mistake.played.to_move()
    lines = [
        *_format_position(_, names, mistake),
        _("You played: {move}", move=_format_move(_, names, played)),
    ]
    if played == Bid(mistake.laid) and Tile.SKULL in mistake.stack:
        lines.append(_("Nobody could outbid that, so you had to flip your own skull."))
    return [
        *lines,
        _("Better: {move}", move=_format_move(_, names, mistake.recommended.to_move())),
        _format_reason(_, mistake),
    ]


def _format_position(_: Translator, names: Sequence[str], move: ReviewedMove) -> list[str]:
    """Return the round with the player's stack, and what was on the table."""
    heading = [_("Round {number}", number=move.round)]
    if move.stack and not isinstance(move.played.to_move(), Flip):
        heading.append(turns.format_own_stack(_, move.stack))
    lines = [" · ".join(heading)]
    if move.bidder is not None and isinstance(move.played.to_move(), Bid | Pass):
        lines.append(
            _(
                "{name} had bid {bid} of the {laid} tiles laid.",
                name=names[move.bidder],
                bid=move.bid,
                laid=move.laid,
            )
        )
    return lines


def _format_move(_: Translator, names: Sequence[str], move: Move) -> str:
    text = turns.format_move(_, names, move)
    return f"{FACES[move.tile]} {text}" if type(move) is Place else text


def _format_reason(_: Translator, move: ReviewedMove) -> str:
    return format_reason(_, move.why, move.chance)


def _format_tell(_: Translator, game_review: GameReview) -> list[str]:
    if not (tell := game_review.review.tell):
        return [_("None so far. I look for habits over your recent games.")]
    return [
        _(_TELLS[tell.kind], count=tell.count, total=tell.total),
        _.ngettext(
            "Counted across {count} game. Mix it up, or others will read you.",
            "Counted across {count} games. Mix it up, or others will read you.",
            game_review.tell_game_count,
        ),
    ]
