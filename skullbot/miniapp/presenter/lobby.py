"""The options of a lobby."""

from skullbot.i18n import N_, Translator
from skullbot.miniapp.protocol import Action, OptionRow
from skullbot.table.options import BOARD_OPTION, OPTION_VALUES, OptionChoice
from skullbot.table.values import TableKind
from skullbot.table.view import TableView
from skullbot.texts.options import VARIANT_TEXTS, format_value

_LABELS = frozendict(
    turn_seconds=N_("Time for a move"),
    level=N_("Computers"),
    hidden_moves_on_board=N_("Hidden choices"),
)


def _format_choice_id(option: str, value: object) -> str:
    """An id names the value that it sets, so a repeated tap changes nothing."""
    return f"{option}={value}"


CHOICES_BY_ID = frozendict(
    {
        _format_choice_id(option, value): OptionChoice(option, value)
        for option, values in OPTION_VALUES.items()
        for value in values
    }
)


def create_option_rows(_: Translator, view: TableView) -> tuple[OptionRow, ...]:
    if view.seat_index is None:
        return ()
    rows = []
    for option, label in _LABELS.items():
        if option == BOARD_OPTION and view.kind is not TableKind.GROUP:
            continue
        segments = [
            Action(
                f"option:{_format_choice_id(option, value)}",
                format_value(_, OptionChoice(option, value), view.default_turn_seconds),
                selected=value == getattr(view.options, option),
            )
            for value in OPTION_VALUES[option]
        ]
        rows.append(OptionRow(_(label), tuple(segments)))
    for variant, (name, description) in VARIANT_TEXTS.items():
        is_enabled = getattr(view.options, variant)
        action_id = f"option:{_format_choice_id(variant, not is_enabled)}"
        switch = Action(action_id, _(name), selected=is_enabled)
        rows.append(OptionRow(_(name), (switch,), _(description)))
    return tuple(rows)
