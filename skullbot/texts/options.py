"""The names of the options and of their values."""

from skullbot.i18n import N_, Translator
from skullbot.table.options import BOARD_OPTION, DAY_SECONDS, VARIANTS, OptionChoice, Options

OPTION_ICONS = frozendict(turn_seconds="⏱", hidden_moves_on_board="🤫", level="🤖")
LEVEL_NAMES = frozendict(easy=N_("Easy"), normal=N_("Normal"), hard=N_("Hard"))
# The name and the description of each variant.
VARIANT_TEXTS = frozendict(
    opening_in_turn=(N_("Opening in turn"), N_("First tiles go down one by one.")),
    shouting=(N_("Shouting"), N_("Raise or pass at any moment.")),
    last_chance=(N_("Last Chance"), N_("Down to one tile? Borrow a flower for a round.")),
    shots=(N_("Shots"), N_("Lose a tile, take a shot of any drink. Adults only.")),
    ring_of_fire=(N_("Ring of fire"), N_("Skulls fill a shared glass. Adults only.")),
)


def format_enabled_variants(_: Translator, options: Options) -> list[str]:
    return [_(VARIANT_TEXTS[variant][0]) for variant in VARIANTS if getattr(options, variant)]


def format_choice(_: Translator, choice: OptionChoice, default_turn_seconds: float) -> str:
    if choice.option in VARIANT_TEXTS:
        name = _(VARIANT_TEXTS[choice.option][0])
        return f"✅ {name}" if choice.value else _("Off: {option}", option=name)
    icon, value = OPTION_ICONS[choice.option], format_value(_, choice, default_turn_seconds)
    if choice.option == "turn_seconds":
        return f"{icon} {_('Time for a move: {time}', time=value)}"
    if choice.option == "level":
        return f"{icon} {_('Computers: {level}', level=value)}"
    return f"{icon} {_('Hidden choices: {where}', where=value)}"


def format_value(_: Translator, choice: OptionChoice, default_turn_seconds: float) -> str:
    """For the options that are not variants."""
    if choice.option == "level":
        return _(LEVEL_NAMES[choice.value])
    if choice.option == BOARD_OPTION:
        return _("On the board") if choice.value else _("In private")
    seconds = choice.value or default_turn_seconds
    if seconds == DAY_SECONDS:
        return _("1 day")
    if seconds > 90 and seconds % 60 == 0:
        return _("{count} min", count=int(seconds // 60))
    return _("{count} s", count=format(seconds, "g"))
