"""Button labels must fit a phone, where Telegram cuts off what does not."""

import unicodedata

import pytest

from fsm import Bid, Flip, Place, Tile
from skullbot.bot.rendering import buttons
from skullbot.bot.rendering.board import BoardContext, render_board
from skullbot.bot.rendering.lobby import render_invitation, render_lobby
from skullbot.bot.rendering.table_text import render_table_text
from skullbot.i18n import LANGUAGE_NAMES, get_translator
from skullbot.table import lobby
from skullbot.table.snapshot import TableSnapshot
from tests.support.tables import create_lobby, create_started_table, place_first_tiles, play_moves

# The columns that fit a button at 390 px, by the number of buttons in its row.
MAX_COLUMNS = {1: 40, 2: 22, 3: 14, 4: 11, 5: 8}


def count_columns(label):
    visible = [char for char in label if unicodedata.category(char) not in ("Mn", "Cf")]
    return sum(2 if unicodedata.east_asian_width(char) == "W" else 1 for char in visible)


def list_keyboards(_):
    table = create_lobby()
    lobby.add_computer(table, 0)
    view = TableSnapshot(table).public_view
    yield render_lobby(_, view, True).keyboard
    yield render_invitation(_, view).keyboard

    table = create_started_table(player_count=12)
    place_first_tiles(table, skull_indexes=[1])
    yield buttons.create_move_rows(_, TableSnapshot(table).public_view, shows_extra_bids=True)
    for move in [(0, Place(Tile.FLOWER)), (1, Bid(1)), (2, Bid(13)), (2, Flip(2)), (2, Flip(1))]:
        play_moves(table, move)
        view = TableSnapshot(table).public_view
        context = BoardContext(private_link="https://t.me/skull_bot")
        yield render_board(_, view, render_table_text(_, view), context).keyboard


@pytest.mark.parametrize("language", LANGUAGE_NAMES)
def test_labels_fit_their_buttons(language):
    rows = [row for keyboard in list_keyboards(get_translator(language)) for row in keyboard]
    assert [
        b.text for row in rows for b in row if count_columns(b.text) > MAX_COLUMNS[len(row)]
    ] == []
