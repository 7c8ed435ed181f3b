"""The pure parts: parsers, the table split, a table's time limit and the message sizes."""

import re
from random import Random

import pytest

from skullbot import computer
from skullbot.bot.rendering.tournaments import render_tournament
from skullbot.i18n import get_translator
from skullbot.table import presence
from skullbot.table.automatic import StepKind, apply_step, get_next_step
from skullbot.table.errors import RejectedError
from skullbot.table.options import DAY_SECONDS, Options
from skullbot.table.snapshot import TableSnapshot
from skullbot.table.timers import TurnTimer
from skullbot.table.values import ChatAddress, Frontend, Person, TableKind, TournamentSlot
from skullbot.texts.links import LinkKind, create_deep_link, parse_start_argument
from skullbot.texts.tournaments import format_table_outcome
from skullbot.tournament import bracket, sign_up, stages
from skullbot.tournament.durations import MAX_DELAY_SECONDS, Schedule, parse_schedule
from skullbot.tournament.model import WEEK_SECONDS, Status
from skullbot.tournament.snapshot import TournamentSnapshot
from tests.support.tables import NO_OUTAGES, PLAYER_NAMES, create_started_table


def create_tournament(names, turn_seconds=0):
    tournament = sign_up.create_tournament(
        ChatAddress(-1),
        None,
        title="The Crown",
        language="en",
        group_defaults=Options(turn_seconds, hidden_moves_on_board=True),
        default_turn_seconds=90,
        now=0,
    )
    for user_id, name in enumerate(names, 10**10):
        sign_up.add_entrant(tournament, Person(user_id, name, "en"))
    return tournament


def create_tournament_table(ends_at=2400):
    table = create_started_table(player_count=4)
    table.kind, table.chat = TableKind.TOURNAMENT, None
    table.tournament = TournamentSlot("0" * 12, 1, 1, 2, ends_at)
    return table


@pytest.mark.parametrize("player_count", range(bracket.MIN_ENTRANTS, bracket.MAX_ENTRANTS + 1))
def test_every_field_splits_evenly_and_ends_in_one_final(player_count):
    tournament = create_tournament(["Ann"] * player_count)
    stages.start_tournament(tournament, str(player_count), 0)
    expected = set(range(player_count))
    while tournament.status is Status.PLAYING:
        stage = tournament.stages[-1]
        sizes = [len(table.entrant_indexes) for table in stage.tables]
        assert 3 <= min(sizes) <= max(sizes) <= min(6, min(sizes) + 1)
        assert sorted([*table.entrant_indexes for table in stage.tables]) == sorted(expected)
        for table in stage.tables:
            stages.record_result(tournament, table.id, None, 0, 0)
            with pytest.raises(RejectedError):
                stages.record_result(tournament, table.id, None, 0, 0)
        expected = {*table.entrant_indexes[: stage.advancing_count] for table in stage.tables}
    assert len(stage.tables) == 1
    assert len(tournament.stages) == bracket.count_stages(player_count) <= 3


def test_seventeen_players_make_tables_of_six_six_and_five():
    assert [len(table) for table in bracket.split_into_tables(range(17))] == [6, 6, 5]


def test_the_sign_up_is_bounded():
    with pytest.raises(RejectedError, match="TOURNAMENT_FULL"):
        create_tournament(["Ann"] * (bracket.MAX_ENTRANTS + 1))


@pytest.mark.parametrize(("group_seconds", "expected"), [(45, 45), (300, 0), (DAY_SECONDS, 0)])
def test_a_group_default_can_only_shorten_the_turns(group_seconds, expected):
    assert create_tournament([], group_seconds).options == Options(turn_seconds=expected)


def test_a_successor_skips_the_weeks_of_an_outage():
    tournament = create_tournament(["Ann"])
    tournament.is_weekly, tournament.starts_at, tournament.status = True, 100, Status.TOO_FEW
    assert (
        sign_up.create_successor(tournament, 2.5 * WEEK_SECONDS).starts_at == 3 * WEEK_SECONDS + 100
    )


@pytest.mark.parametrize(
    ("argument", "expected"),
    [
        ("", Schedule()),
        ("now", Schedule()),
        ("45", Schedule(2700)),
        ("1h30", Schedule(5400)),
        ("in 1,5 Hours", Schedule(5400)),
        ("۲h", Schedule(7200)),
        ("weekly", Schedule(0, True)),
        ("1d weekly", Schedule(DAY_SECONDS, True)),
    ],
)
def test_a_typed_schedule(argument, expected):
    assert parse_schedule(argument) == expected


@pytest.mark.parametrize("argument", ["-1h", "20:00", "1m1h", "1d5", "31d", "1e9", "9" * 400, "h"])
def test_an_ambiguous_or_excessive_delay_is_rejected(argument):
    with pytest.raises(RejectedError, match="INVALID_DELAY"):
        parse_schedule(argument)


def test_any_formatted_delay_parses_to_its_seconds():
    rng = Random(1)
    for _ in range(2000):
        seconds = remainder = rng.randrange(1, MAX_DELAY_SECONDS + 1)
        terms = []
        for unit, names in ((86400, "d days"), (3600, "h hr"), (60, "m MIN"), (1, "s seconds")):
            count, remainder = divmod(remainder, unit)
            if count or rng.random() < 0.5:
                terms.append(f"{count}{rng.choice(['', ' '])}{rng.choice(names.split())}")
        assert parse_schedule(rng.choice(["", " "]).join(terms)) == Schedule(seconds)


def test_any_text_is_a_bounded_delay_or_is_rejected():
    rng, accepted_count = Random(2), 0
    fragments = [*"0123456789 .,-hmdw²٣\n", "weekly", "in ", "inf", "nan", "🏆"]
    for _ in range(5000):
        try:
            schedule = parse_schedule("".join(rng.choices(fragments, k=rng.randrange(1, 8))))
        except RejectedError:
            continue
        accepted_count += 1
        assert 0 <= schedule.delay_seconds <= MAX_DELAY_SECONDS
    assert 0 < accepted_count < 5000


def test_a_deep_link_yields_its_id_and_an_altered_one_yields_no_other_key():
    rng = Random(3)
    for _ in range(2000):
        kind, target_id = rng.choice(list(LinkKind)), rng.randbytes(6).hex()
        argument = create_deep_link("skull_bot", kind, target_id).partition("?start=")[2]
        assert re.fullmatch(r"[\w-]{1,64}", argument, re.ASCII)
        assert parse_start_argument(argument) == (kind, target_id)
        index = rng.randrange(len(argument) + 1)
        altered = argument[:index] + rng.choice("_:* \nG٣0") + argument[index:]
        assert parse_start_argument(altered) in (None, (kind, ""))


def test_a_table_that_everyone_left_is_played_out_at_once():
    table, rng = create_tournament_table(), Random(1)
    for user_id in table.user_ids:
        presence.leave_table(table, user_id, 0)
    while not table.ending:
        step = get_next_step(table, [], NO_OUTAGES, think_seconds=2)
        assert step.due_at == 0
        apply_step(table, step, computer.choose, rng, 0)
    assert table.game.winner is not None


def test_an_entrant_who_never_tapped_is_replaced_after_one_timeout():
    table = create_tournament_table()
    table.seats[1].last_tap_at = 1
    timers = [TurnTimer(index, table.seats[index].turn_id, 0) for index in (0, 1)]
    for _ in timers:
        step = get_next_step(table, timers, NO_OUTAGES, 2)
        apply_step(table, step, computer.choose, Random(1), step.due_at)
    assert [seat.is_away for seat in table.seats[:2]] == [True, False]


def test_the_time_limit_ranks_a_table_as_it_stands_and_allows_for_an_outage():
    table = create_tournament_table(ends_at=2400)
    table.game.players[3].wins = 1
    assert get_next_step(table, [], dict.fromkeys(Frontend, 5000), 2).due_at == 5000 + 6 * 90
    step = get_next_step(table, [], NO_OUTAGES, 2)
    assert step[:2] == (2400, StepKind.TIME_LIMIT)
    apply_step(table, step, computer.choose, Random(1), 2400)
    view = TableSnapshot(table).public_view
    assert "Going on: Di, Ann\nA tie went to the earlier seat" in format_table_outcome(
        get_translator("en"), PLAYER_NAMES, view
    )


@pytest.mark.parametrize("name", ["😀\u0301" * 12, "&/" * 6, "ب" * 12])
@pytest.mark.parametrize("is_started", [False, True])
def test_the_largest_tournament_fits_one_message(name, is_started):
    tournament = create_tournament([name] * bracket.MAX_ENTRANTS)
    if is_started:
        stages.start_tournament(tournament, "seed", 0)
    snapshot = TournamentSnapshot(tournament, {}, set(tournament.user_ids))
    text = render_tournament(get_translator("en"), snapshot, "skull_bot").text
    assert len(text.encode("utf-16-le")) <= 2 * 4096
    assert text.count("</") <= 100
