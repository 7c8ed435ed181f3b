import pytest

from skullbot.table import closing, presence
from skullbot.table.errors import RejectedError
from skullbot.table.values import Ending
from tests.support.tables import create_started_table


def test_kicked_user_cannot_end_a_paused_game():
    table = create_started_table()
    presence.kick_user(table, seat_index=2, requester_id=1, is_admin=False, now=0)
    for user_id in (1, 2):
        presence.leave_table(table, user_id, now=0)
    with pytest.raises(RejectedError):
        closing.request_end(table, user_id=3, is_admin=False, now=0)
    closing.request_end(table, user_id=2, is_admin=False, now=0)
    assert table.ending is Ending.STOPPED
