"""How leaving interacts with votes, pauses and results."""

from skullbot.table import closing, presence
from skullbot.table.automatic import StepKind, get_next_step
from skullbot.table.records import Record, add_results, get_results
from skullbot.table.values import Person
from tests.support.tables import NO_OUTAGES, create_started_table

ANN = Person(1, "Ann", "en")


def test_vote_lapses_when_its_voter_leaves():
    table = create_started_table()
    closing.vote_to_end(table, 0, now=0)
    for user_id in table.user_ids:
        presence.leave_table(table, user_id, now=0)
    presence.return_to_seat(table, ANN, now=0)
    assert get_next_step(table, [], NO_OUTAGES, 2).kind is StepKind.COMPUTER_MOVE


def test_erasing_the_last_active_user_pauses_the_game():
    table = create_started_table()
    table.game.players[1].hand = []
    presence.leave_table(table, 3, now=0)
    presence.erase_user(table, 1, now=0)
    assert table.is_paused


def test_conceding_admin_gains_no_rating_from_a_user_who_left():
    table = create_started_table()
    presence.leave_table(table, 2, now=0)
    closing.concede_and_end(table, 0, now=0)
    assert add_results([Record(), Record()], get_results(table)) == [None, None]
