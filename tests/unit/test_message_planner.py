"""Which calls a table's state requires. The time is a value, so nothing sleeps."""

import pytest
from msgspec import msgpack

from fsm import Bid, Flip, Pass, Place, Tile
from skullbot.bot.chat_state import ChatState
from skullbot.bot.message_planner.plan import BOARD, Method
from skullbot.bot.rate_limiter import MessageCategory
from skullbot.store.messages import MessageState
from skullbot.table import play, presence
from skullbot.table.values import Ending
from tests.support.tables import FakeChats, create_started_table, place_first_tiles, play_moves


def create_chats(player_count=3, **options):
    """Return a table whose first tiles are placed at time 0, and its up-to-date messages."""
    table = create_started_table(player_count, **options)
    chats = FakeChats(table)
    chats.deliver(0)
    place_first_tiles(table, skull_indexes=[1])
    chats.deliver(0)
    return table, chats


def get_methods(calls, target):
    return [operation.method for operation in calls.get(target, [])]


def set_chat_state(table, **fields):
    table.frontend_state = msgpack.encode(
        ChatState(**{"last_message_chat_id": table.chat.chat_id} | fields)
    )
    table.version += 1


def test_unchanged_table_needs_no_call_until_the_reminder():
    _, chats = create_chats()
    plan = chats.plan(19)
    assert not plan.operations and not plan.table_changes and plan.wake_at == 20


def test_prompt_comes_first_and_watching_panels_use_spare_capacity():
    table, chats = create_chats()
    play_moves(table, (0, Bid(1)), now=5)
    operations = chats.plan(5).operations
    assert [(target, operation.categories[0]) for target, operation in operations.items()] == [
        (1, MessageCategory.PROMPT),
        (BOARD, MessageCategory.BOARD),
        (0, MessageCategory.PANEL_UPDATE),
        (2, MessageCategory.PANEL_UPDATE),
    ]
    assert all("Ann bids 1 of 3" in operation.screen.text for operation in operations.values())


@pytest.mark.parametrize(("idle_seconds", "expected"), [(14, Method.EDIT), (16, Method.SEND)])
def test_turn_long_after_last_tap_is_a_new_message(idle_seconds, expected):
    table, chats = create_chats()
    play_moves(table, (0, Bid(1)), now=idle_seconds)
    prompt = chats.plan(idle_seconds).operations[1]
    assert prompt.method is expected and prompt.is_silent == (expected is Method.EDIT)


def test_loss_of_seat_notifies_once():
    table, chats = create_chats()
    presence.mark_away(table, 2)
    table.version += 1
    (notice,) = chats.deliver(1)[2]
    assert notice.method is Method.SEND and not notice.is_silent
    assert "counts as your loss" in notice.screen.text
    play_moves(table, (0, Bid(1)), now=2)
    assert get_methods(chats.deliver(2), 2) == [Method.EDIT]


def test_reminder_reads_as_one_and_moves_the_board_down():
    _, chats = create_chats()
    calls = chats.deliver(20)
    assert get_methods(calls, 0) == get_methods(calls, BOARD) == [Method.SEND]
    assert "Reminder" in calls[0][0].screen.text and "Still waiting" in calls[BOARD][0].screen.text
    assert not chats.deliver(40)


@pytest.mark.parametrize(
    ("chat_state", "expected"),
    [
        ({}, Method.SEND),
        ({"receives_all_messages": True}, Method.EDIT),
        ({"receives_all_messages": True, "last_message_id": 100}, Method.SEND),
    ],
    ids=["unknown", "nothing below", "message below"],
)
def test_challenge_moves_board_down_unless_nothing_is_below(chat_state, expected):
    table, chats = create_chats()
    set_chat_state(table, **chat_state)
    play_moves(table, (0, Bid(3)), now=1)
    assert get_methods(chats.deliver(1), BOARD) == [expected]


def test_board_with_a_message_below_is_reposted_with_its_next_change():
    table, chats = create_chats()
    set_chat_state(table, last_message_id=100)
    assert not chats.deliver(11)
    play_moves(table, (0, Bid(1)), now=12)
    assert get_methods(chats.deliver(12), BOARD) == [Method.SEND]


def test_result_is_in_both_chats_before_any_prompt_of_the_next_round():
    table, chats = create_chats()
    play_moves(table, (0, Bid(2)), (1, Pass()), (2, Pass()), (0, Flip(0)), now=1)
    chats.deliver(1)
    play_moves(table, (0, Flip(2)), now=2, is_staged=True)
    calls = chats.deliver(2)
    assert all("Ann reaches for Cy's tile" in calls[index][0].screen.text for index in range(3))

    table.version += 1
    play.apply_move(table, 0, table.forced_move, 3, is_staged=True)
    calls = chats.deliver(3)
    for target in (BOARD, 0, 1, 2):
        (operation,) = calls[target]
        assert "2/2 🌹 from Cy" in operation.screen.text and "Ann makes it" in operation.screen.text
        assert not any(
            "m:" in (b.callback_data or "") for row in operation.screen.keyboard for b in row
        )


def test_timer_starts_only_after_the_panel_shows_the_prompt():
    table, chats = create_chats()
    play_moves(table, (0, Bid(1)), now=1)
    chats.states.panels[1].retry_at = 300
    chats.deliver(1)
    assert 1 not in chats.timers or chats.timers[1].turn_id < table.seats[1].turn_id
    chats.deliver(300)
    assert chats.timers[1].started_at == 300


@pytest.mark.parametrize("late_target", [BOARD, 2], ids=["board", "panel"])
def test_shouting_timer_waits_for_both_messages(late_target):
    table, chats = create_chats(shouting=True)
    play_moves(table, (0, Bid(1)), now=1)
    (chats.states.board if late_target is BOARD else chats.states.panels[2]).retry_at = 17
    chats.deliver(1)
    chats.deliver(17)
    assert chats.timers[2].started_at == 17


def test_timer_stops_while_no_chat_reaches_the_player():
    _, chats = create_chats()
    chats.states.panels[0] = MessageState(blocked_through_page=1)
    chats.deliver(1)
    assert 0 in chats.timers
    chats.states.board = MessageState(page=1, blocked_through_page=1, retry_at=500)
    calls = chats.deliver(2)
    assert 0 not in chats.timers and "cannot write in the group" in calls[1][0].screen.text


def test_auto_pass_changes_no_other_message():
    table, chats = create_chats(player_count=4)
    play_moves(table, (0, Bid(1)), now=1)
    chats.deliver(1)
    play.toggle_auto_pass(table, 2, round_number=1, now=2)
    table.version += 1
    assert list(chats.deliver(2)) == [2]


def test_opening_in_turn_shows_tiles_that_are_already_placed():
    table = create_started_table(opening_in_turn=True)
    play_moves(table, (0, Place(Tile.SKULL)))
    assert "Ann 🟫 ●●●" in FakeChats(table).deliver(0)[1][0].screen.text


def test_a_panel_that_missed_a_flip_keeps_its_priority_while_the_next_flip_is_pending():
    table, chats = create_chats()
    play_moves(table, (0, Bid(3)))
    chats.deliver(0)
    play_moves(table, (0, Flip(0)))
    outdated_state = chats.states.panels[1]
    chats.deliver(0)
    chats.states.panels[1] = outdated_state
    play_moves(table, (0, Flip(2)), is_staged=True)
    operations = chats.plan(0).operations
    assert operations[1].categories == (MessageCategory.PANEL_REVEAL,)
    assert operations[2].categories == (MessageCategory.PANEL_UPDATE,)


def test_message_id_from_before_a_migration_does_not_bury_the_board():
    table, chats = create_chats()
    set_chat_state(table, last_message_id=100, last_message_chat_id=table.chat.chat_id - 1)
    play_moves(table, (0, Bid(1)), now=12)
    assert get_methods(chats.deliver(12), BOARD) == [Method.EDIT]


def test_board_shows_an_ending_during_a_pending_flip():
    table, chats = create_chats()
    play_moves(table, (0, Bid(3)), (0, Flip(0)))
    chats.deliver(0)
    play_moves(table, (0, Flip(2)), is_staged=True)
    table.close(Ending.STOPPED, 0)
    (board,) = chats.deliver(0)[BOARD]
    assert "was ended" in board.screen.text and not board.screen.keyboard


def test_panel_notifies_in_place_of_a_blocked_board():
    table, chats = create_chats(hidden_moves_on_board=True)
    chats.states.board = MessageState(page=1, blocked_through_page=1, retry_at=500)
    chats.deliver(1)
    play_moves(table, (0, Bid(1)), now=16)
    (prompt,) = chats.deliver(16)[1]
    assert prompt.method is Method.SEND and not prompt.is_silent
