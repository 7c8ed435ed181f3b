"""Spreads a fractional number of calls over a chat's taps. The bot and its driver both use it."""


def get_edit_count(tap_number: int, calls_per_tap: float) -> int:
    """One call answers the tap, and the others are edits."""
    edits_per_tap = calls_per_tap - 1
    return round(tap_number * edits_per_tap) - round((tap_number - 1) * edits_per_tap)
