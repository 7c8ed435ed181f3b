"""Invariants that are checked after a chaos run."""

import json
from collections import Counter
from itertools import combinations_with_replacement
from math import inf

from skullbot.bot.rendering.board import render_round_summaries
from skullbot.bot.rendering.final_board import render_final_board
from skullbot.bot.rendering.panel import render_final_panel
from skullbot.i18n import get_translator
from skullbot.table.automatic import MAX_CONSECUTIVE_TIMEOUTS
from skullbot.table.snapshot import TableSnapshot
from skullbot.table.values import Ending
from tests.chaos import moves
from tests.chaos.faults import UNKNOWN_ERROR
from tests.harness import get_bot_messages, get_move_buttons

_ = get_translator("en")
_EXPECTED_ERRORS = (
    "Redis is unavailable",
    "Telegram cannot be reached",
    "The webhook gets no updates",
    UNKNOWN_ERROR.rpartition(" ")[2].capitalize(),
)


class Audit:
    def __init__(self, store):
        self._store = store
        self.failures = []  # (check name, description)
        self.statistics = Counter()
        self._timeout_counts = Counter()  # by (table id, seat index)

    def check_log(self, output, token):
        """Also count the timeouts, so call this before `check_driver`."""
        if token.partition(":")[2] in output:
            self._add_failures("logs", "a worker", ["logged the token"])
            return
        for line in output.splitlines():
            entry = _parse_log_line(line)
            if entry["event"] == "a turn timed out":
                self._timeout_counts[entry["table"], entry["seat"]] += 1
            is_expected = any(text in line for text in _EXPECTED_ERRORS)
            if entry["level"] in ("error", "critical") and not is_expected:
                self._add_failures("logs", "a worker", [line])

    def check_stale_commands(self, sender):
        self._add_failures("stale commands", "answered with", get_bot_messages(sender.chat))

    async def check_driver(self, driver):
        tables = [await self._store.updater.load_table(table_id) for table_id in driver.table_ids]
        if not tables or any(table.ending is not Ending.WON for table in tables):
            self._add_failures("ends", driver.table_ids, [f"stuck at {driver.chats[0].last}"])
            return
        for table in tables:
            self.statistics.update(games=1, rounds=table.game.round)
            self.statistics[table.kind] += 1
            seat_count = len(driver.players) + driver.computer_count
            if not table.tournament and len(table.seats) != seat_count:
                self._add_failures("moves", table.id, [f"the lobby made {len(table.seats)} seats"])
            if table.chat:
                self._add_failures("screens", table.id, self._check_boards(driver, table))
        if tables[0].tournament:
            self._add_failures("tournaments", driver.table_ids, _check_tournament(driver, tables))
        for player in driver.players:
            own_tables = [table for table in tables if player.user.id in table.user_ids]
            for table in own_tables:
                self._check_seat(table, player)
            errors = [
                error async for error in self._check_records(driver, own_tables, player.user.id)
            ]
            self._add_failures("records", driver.table_ids, errors)

    def _add_failures(self, check, location, findings):
        self.failures += [(check, f"{location}: {finding}") for finding in findings]

    def _check_seat(self, table, player):
        seat = table.require_seat_index(player.user.id)
        sent_moves = [move for move in player.sent_moves if move.table_id == table.id]
        turns = [turn for turn in player.turns.values() if turn.table_id == table.id]
        missed_count = sum(turn.is_missed for turn in turns)
        timeout_count = self._timeout_counts[table.id, seat]
        self.statistics += {
            "sent moves": len(sent_moves),
            "confirmed moves": sum(move.is_confirmed for move in sent_moves),
            "app moves": sum(move.is_accepted for move in sent_moves),
            "late turns": sum(0 < turn.delay_seconds < inf for turn in turns),
            "missed turns": missed_count,
            "timeouts": timeout_count,
        }
        if timeout_count > missed_count:
            error = f"missed {missed_count} turns and was timed out in {timeout_count}"
            self._add_failures("timeouts", table.id, [f"{player} at seat {seat} {error}"])
        may_have_been_away = missed_count >= MAX_CONSECUTIVE_TIMEOUTS
        max_unsent_count = inf if may_have_been_away else missed_count
        mismatches = moves.find_mismatches(table, seat, sent_moves, max_unsent_count)
        self._add_failures("moves", table.id, mismatches)
        if player.has_private_chat:
            self._add_failures("screens", table.id, self._check_panel(table, seat, player.user))

    async def _check_records(self, driver, tables, user_id):
        """Yield an error for each record of the user that does not count exactly `tables`."""
        winners = [table.seats[table.game.winner] for table in tables]
        expected = len(tables), sum(seat.user_id == user_id and seat.is_present for seat in winners)
        for scope_id in (user_id, driver.group.id) if driver.group else (user_id,):
            record = (await self._store.records.load(scope_id, user_id)).record
            if (record.game_count, record.win_count) != expected:
                yield f"expected {expected} games and wins, got {record}"

    def _check_boards(self, driver, table):
        """Check for each round's summary, then the final board. Resent summaries may overlap."""
        view, rounds = TableSnapshot(table).public_view, range(1, table.game.round + 1)
        boards = [
            message
            for message in get_bot_messages(driver.group)
            if not message.reply_to and all(b.label != "New game" for b in message.buttons)
        ]
        rounds_by_summary = {}
        for first, last in combinations_with_replacement(rounds, 2):
            screen, last_included = render_round_summaries(_, view, first, last)
            rounds_by_summary[screen.text] = set(range(first, last_included + 1))
        missing_rounds = set(rounds)
        for message in boards[:-1]:
            new_rounds = (
                set()
                if message.buttons
                else missing_rounds & rounds_by_summary.get(message.html, set())
            )
            self.statistics["duplicates"] += not new_rounds
            missing_rounds -= new_rounds
        for round_number in missing_rounds:
            yield f"round {round_number} has no summary among {boards}"
        if not _matches_screen(boards[-1], render_final_board(_, view)):
            yield f"the last board is {boards[-1]}"

    def _check_panel(self, table, seat, user):
        messages = get_bot_messages(user.chat)
        self.statistics["duplicates"] += sum(bool(get_move_buttons(m)) for m in messages)
        screen = render_final_panel(_, TableSnapshot(table).create_view(seat))
        if not any(_matches_screen(message, screen) for message in messages):
            yield f"seat {seat} is left with {messages[-1]}"


def _check_tournament(driver, tables):
    qualifiers = [table for table in tables if table.tournament.advancing_count]
    finals = [table for table in tables if not table.tournament.advancing_count]
    seated_ids = sorted([*table.user_ids for table in qualifiers])
    if seated_ids != sorted(player.user.id for player in driver.players) or len(finals) != 1:
        yield f"the tables seated {[table.user_ids for table in tables]}"
        return
    (final,) = finals
    for table in qualifiers:
        advanced_ids = set(table.user_ids) & set(final.user_ids)
        has_winner = table.seats[table.game.winner].user_id in advanced_ids
        if not has_winner or len(advanced_ids) != table.tournament.advancing_count:
            yield f"{advanced_ids} advanced from table {table.id}"
    card = get_bot_messages(driver.group)[-1]
    if f"{final.seats[final.game.winner].name} is the champion" not in card.text:
        yield f"the group's last message is {card}"


def _matches_screen(message, screen):
    expected = [(button.text, button.callback_data) for row in screen.keyboard for button in row]
    return message.html == screen.text and [(b.text, b.data) for b in message.buttons] == expected


def _parse_log_line(line):
    try:
        return json.loads(line)
    except ValueError:
        return {"event": line, "level": "error"}
