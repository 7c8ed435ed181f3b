"""A table's options, and the values that each can take."""

import copy
from typing import Any, Literal, get_args

from msgspec import Struct, field, structs

from fsm import Variants

Level = Literal["easy", "normal", "hard"]
LEVELS: tuple[Level, ...] = get_args(Level)
DAY_SECONDS = 24 * 3600


class Options(Struct, frozen=True, omit_defaults=True):
    """Stored by name: a renamed field must keep its stored name, or it reads as its default."""

    turn_seconds: int = field(default=0, name="clock")  # 0 is the operator's default
    hidden_moves_on_board: bool = field(default=False, name="on_board")
    level: Level = "normal"
    opening_in_turn: bool = False
    shouting: bool = False
    last_chance: bool = False
    shots: bool = False
    ring_of_fire: bool = False

    @property
    def variants(self) -> Variants:
        return Variants(self.opening_in_turn, self.shouting, self.last_chance)


ADULT_VARIANTS = ("shots", "ring_of_fire")
BOARD_OPTION = "hidden_moves_on_board"  # not offered at a table with no group
VARIANTS = ("opening_in_turn", "shouting", "last_chance", *ADULT_VARIANTS)
OPTION_VALUES: frozendict[str, tuple[Any, ...]] = frozendict(
    turn_seconds=(45, 0, 300, DAY_SECONDS),
    hidden_moves_on_board=(False, True),
    level=LEVELS,
    **dict.fromkeys(VARIANTS, (False, True)),
)
# The name of each option in Redis and in callback data.
STORED_NAMES = frozendict({field.name: field.encode_name for field in structs.fields(Options)})


class OptionChoice(Struct, frozen=True):
    """One field of `Options` and its new value."""

    option: str
    value: Any

    def apply_to(self, options: Options) -> Options:
        return copy.replace(options, **{self.option: self.value})

    def needs_admin(self, group_defaults: Options) -> bool:
        enables_adult_variant = self.option in ADULT_VARIANTS and self.value
        return bool(enables_adult_variant) and not getattr(group_defaults, self.option)
