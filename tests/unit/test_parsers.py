"""Properties of the parsers of callback data and move ids, whose input anyone can forge."""

import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fsm import MAX_PLAYERS, Bid, Discard, Flip, Lead, Pass, Place, Take, Tile
from skullbot.bot.rendering.callback_data import (
    CallbackAction,
    format_callback_data,
    parse_callback_data,
)
from skullbot.table.errors import RejectedError
from skullbot.table.notation import MoveRequest, parse_move_id, parse_number

SEEDED = settings(derandomize=True, max_examples=200, deadline=None, database=None)
MAX_CALLBACK_DATA_BYTES = 64  # Telegram's limit

TABLE_IDS = st.binary(min_size=6, max_size=6).map(bytes.hex)
MOVES = st.one_of(
    st.just(Pass()),
    st.builds(Bid, st.integers(1, 4 * MAX_PLAYERS)),
    st.builds(Take, st.integers(0, 3)),
    *[st.builds(move, st.sampled_from(Tile)) for move in (Place, Discard)],
    *[st.builds(move, st.integers(0, MAX_PLAYERS - 1)) for move in (Flip, Lead)],
)
MOVE_REQUESTS = st.builds(MoveRequest, st.integers(1, 999), MOVES, st.integers(0, 5))
MOVE_IDS = MOVE_REQUESTS.map(lambda request: request.id)
CALLBACK_DATA = st.builds(
    format_callback_data, st.sampled_from(CallbackAction), TABLE_IDS | st.just(""), MOVE_IDS
)


@st.composite
def edit_text(draw, texts):
    """Replace up to two characters of one of `texts`."""
    text = draw(texts)
    start, length = draw(st.integers(0, len(text))), draw(st.integers(0, 2))
    inserted = draw(st.text("09a.:_+-* \n\0²٣", max_size=2))
    return text[:start] + inserted + text[start + length :]


@SEEDED
@given(TABLE_IDS, MOVE_REQUESTS)
def test_every_move_fits_a_button_and_is_parsed_unchanged(table_id, request):
    data = format_callback_data(CallbackAction.MOVE, table_id, request.id)
    assert len(data.encode()) <= MAX_CALLBACK_DATA_BYTES
    assert parse_callback_data(data) == (CallbackAction.MOVE, table_id, request.id)
    assert parse_move_id(request.id) == request


@SEEDED
@given(edit_text(MOVE_IDS) | st.text())
def test_a_move_id_is_canonical_or_is_rejected(move_id):
    with suppress(RejectedError):
        assert parse_move_id(move_id).id == move_id


@SEEDED
@given(edit_text(CALLBACK_DATA) | st.text())
def test_callback_data_is_safe_in_a_redis_key_or_is_rejected(data):
    with suppress(RejectedError):
        parsed = parse_callback_data(data)
        assert format_callback_data(*parsed) == data
        assert re.fullmatch("([0-9a-f]{12})?", parsed.table_id)
        assert data.isascii() and not set(parsed.argument) & set(":* \n\0")


@pytest.mark.parametrize("text", ["", "-1", "+1", " 1", "1\n", "01", "1_0", "²", "٣", "9" * 19])
def test_a_number_that_is_not_canonical_is_rejected(text):
    with pytest.raises(RejectedError):
        parse_number(text)
