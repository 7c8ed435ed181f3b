"""The options, as a lobby and /settings show them."""

from skullbot.bot.rendering.callback_data import (
    CallbackAction,
    format_callback_data,
    format_option_choice,
)
from skullbot.bot.rendering.screen import (
    Button,
    Row,
    Screen,
    Toast,
    format_bold,
    join_blocks,
    split_into_rows,
)
from skullbot.i18n import Translator
from skullbot.table.options import BOARD_OPTION, OPTION_VALUES, OptionChoice, Options
from skullbot.texts.options import OPTION_ICONS, VARIANT_TEXTS, format_choice, format_value


def format_options(
    _: Translator,
    options: Options,
    default_turn_seconds: float,
    is_expanded: bool,
    has_board: bool = True,
) -> list[str]:
    """Expanded, it has a line for each row of buttons, and explains every variant."""
    choices = [OptionChoice(option, getattr(options, option)) for option in _get_icons(has_board)]
    lines = [
        format_choice(_, choice, default_turn_seconds)
        for choice in choices
        if is_expanded or choice.value is not False
    ]
    for variant, (name, description) in VARIANT_TEXTS.items():
        is_enabled = getattr(options, variant)
        if is_enabled or is_expanded:
            lines.append(f"{'✅' if is_enabled else '▫️'} {format_bold(_(name))} · {_(description)}")
    return lines


def create_keyboard(
    _: Translator,
    options: Options,
    default_turn_seconds: float,
    action: CallbackAction,
    table_id: str = "",
    has_board: bool = True,
) -> list[Row]:
    """A button's data names the value that it sets, so a repeated tap changes nothing."""

    def create_button(
        choice: OptionChoice, label: str, is_selected: bool, icon: str = ""
    ) -> Button:
        data = format_callback_data(action, table_id, format_option_choice(choice))
        if is_selected:
            return Button(f"✓ {label}", data, style="success")
        return Button(f"{icon} {label}".lstrip(), data)

    # The icon labels the row: the text has a line that begins with it.
    value_rows = [
        [
            create_button(
                choice := OptionChoice(option, value),
                format_value(_, choice, default_turn_seconds),
                value == getattr(options, option),
                icon,
            )
            for value in OPTION_VALUES[option]
        ]
        for option, icon in _get_icons(has_board).items()
    ]
    variant_buttons = [
        create_button(
            OptionChoice(name, not getattr(options, name)), _(texts[0]), getattr(options, name)
        )
        for name, texts in VARIANT_TEXTS.items()
    ]
    return [*value_rows, *split_into_rows(variant_buttons, 2)]


def render_choice_toast(_: Translator, choice: OptionChoice, default_turn_seconds: float) -> Toast:
    lines = [format_choice(_, choice, default_turn_seconds)]
    if choice.option in VARIANT_TEXTS and choice.value:
        lines.append(_(VARIANT_TEXTS[choice.option][1]))
    return Toast(join_blocks(_, lines))


def render_settings(_: Translator, defaults: Options, default_turn_seconds: float) -> Screen:
    heading = [f"⚙️ {format_bold(_('Defaults for new tables'))}", _("Only admins can change them.")]
    lines = format_options(_, defaults, default_turn_seconds, is_expanded=True)
    keyboard = create_keyboard(_, defaults, default_turn_seconds, CallbackAction.SET_DEFAULT)
    return Screen(join_blocks(_, heading, lines), keyboard)


def _get_icons(has_board: bool) -> dict[str, str]:
    return {name: icon for name, icon in OPTION_ICONS.items() if has_board or name != BOARD_OPTION}
