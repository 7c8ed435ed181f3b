"""Randomizing a player's hidden tiles must not change any output shown to others."""

from random import Random

import pytest
from msgspec import structs

from fsm import Flip, Pass, Phase, Tile
from skullbot import computer
from skullbot.bot.message_planner import plan_messages
from skullbot.bot.message_planner.context import PlannerConfig
from skullbot.bot.message_planner.plan import BOARD
from skullbot.bot.rendering import practice, toasts
from skullbot.i18n import get_translator
from skullbot.store.codec import decode_trusted_table, encode
from skullbot.store.messages import MessageState, MessageStates
from skullbot.table import play
from skullbot.table.automatic import StepKind, apply_step, get_next_step
from skullbot.table.errors import RejectedError
from skullbot.table.notation import MoveRequest, decode_move_log, get_stack_height
from skullbot.table.snapshot import TableSnapshot
from skullbot.table.values import ChatAddress
from tests.rules.games import EVERY_VARIANT, choose_random_move
from tests.support.games import change_unrevealed_tiles, play_to_end
from tests.support.tables import NO_OUTAGES, FakeChats, create_started_table, play_moves

NOW = 1_800_000_000
THINK_SECONDS = 2
VIEWER_INDEX, AUTO_PASSER_INDEX = 0, 1
SUPERGROUP = ChatAddress(-1001234567890)  # its panels link to the board
_ = get_translator("en")


def copy_table(table):
    return decode_trusted_table(encode(table))  # many times faster than deepcopy


def randomize_hidden_tiles(table, viewer_seat, rng):
    """Return a copy of `table` with every tile hidden from `viewer_seat` randomized."""
    randomized = copy_table(table)
    randomized.game.seed = "another"
    for seat, player in enumerate(randomized.game.players):
        if seat == viewer_seat:
            continue
        hidden_tiles = [Tile.FLOWER] * 3 + [Tile.SKULL]
        for tile in player.stack[player.face_down :]:
            if tile is not Tile.LOAN:
                hidden_tiles.remove(tile)
        rng.shuffle(hidden_tiles)
        for tiles, hidden_count in (
            (player.stack, player.face_down),
            (player.hand, len(player.hand)),
        ):
            tiles[:hidden_count] = [
                t if t is Tile.LOAN else hidden_tiles.pop() for t in tiles[:hidden_count]
            ]
        player.last_stack = tuple(rng.choice([Tile.FLOWER, Tile.SKULL]) for _t in player.last_stack)
        player.last_lost = player.last_lost and rng.choice([Tile.FLOWER, Tile.SKULL])
    return randomized


def plan_message(table, target, page):
    states = MessageStates(-1, MessageState(1, page), {0: MessageState(blocked_through_page=1000)})
    if target is not BOARD:
        states.panels[target] = MessageState(message_id=1)
    plan = plan_messages(TableSnapshot(table), states, PlannerConfig("skull_bot"), NOW)
    return plan.operations.get(target)


def get_public_outputs(table):
    boards = [plan_message(table, BOARD, table.game.round + offset) for offset in (-1, 0, 1)]
    return (
        TableSnapshot(table).public_view,
        boards,
        get_next_step(table, [], NO_OUTAGES, THINK_SECONDS),
    )


def get_seat_outputs(table, seat):
    view = TableSnapshot(table).create_view(seat)
    outputs = [
        view,
        plan_message(table, seat, 0),
        toasts.render_hand_alert(_, view),
        practice.render_practice(_, view),
    ]
    if view.game.legal_moves:
        outputs += [computer.advise(view.game), computer.choose(view.game, "hard", Random(0))]
    return outputs


def get_move_toast(table, seat, move):
    table = copy_table(table)
    request = MoveRequest(table.game.round, move, get_stack_height(table.game.players, seat, move))
    try:
        play.play_user_move(table, seat, request, NOW)
    except RejectedError as error:
        return error.code
    return toasts.render_move_toast(_, TableSnapshot(table).create_view(seat), request)


@pytest.mark.parametrize("variants", EVERY_VARIANT, ids=repr)
def test_hidden_tiles_do_not_affect_output_for_other_players(variants):
    on_board = sum(structs.astuple(variants)) % 2 == 0  # so each pair of variants gets both values
    rng, difference_count = Random(repr((variants, on_board))), 0
    player_count = rng.choice((3, 4, 6))
    table = create_started_table(
        player_count,
        seed=rng.random(),
        now=NOW,
        hidden_moves_on_board=on_board,
        shots=True,
        ring_of_fire=True,
        **structs.asdict(variants),
    )
    while True:
        fully_randomized = randomize_hidden_tiles(table, None, rng)
        difference_count += fully_randomized.game.players != table.game.players
        assert get_public_outputs(fully_randomized) == get_public_outputs(table)
        if table.ending:
            break
        moving_seat, move = choose_random_move(table.game, rng)
        for seat in {moving_seat, rng.randrange(player_count)}:
            randomized = randomize_hidden_tiles(table, seat, rng)
            assert get_seat_outputs(randomized, seat) == get_seat_outputs(table, seat)
            if type(move) is not Flip:  # a flip makes its tile public
                assert get_move_toast(randomized, seat, move) == get_move_toast(table, seat, move)
        table.version += 1
        play.apply_move(table, moving_seat, move, NOW)
    assert difference_count > 10


class StagedReplay:
    """Replays a move log with the default delays, and records each call with its time."""

    def __init__(self, table, move_log, uses_auto_pass=False):
        self.calls, self.auto_pass_count = [], 0
        self._table, self._now, self._rng = copy_table(table), NOW, Random(0)
        self._chats = FakeChats(self._table)
        self._deliver()
        moves = list(decode_move_log(move_log))
        for entry, next_entry in zip(moves, [*moves[1:], None], strict=True):
            precedes_pass = next_entry == (AUTO_PASSER_INDEX, Pass())
            self._play_move(*entry, enables_auto_pass=uses_auto_pass and precedes_pass)
        assert self._table.ending

    def _play_move(self, seat_index, move, enables_auto_pass):
        table = self._table
        if table.forced_move is None:
            self._wait_until(self._choose_move_time(seat_index, move))
            if enables_auto_pass and table.game.phase is Phase.BIDDING:
                play.toggle_auto_pass(table, AUTO_PASSER_INDEX, table.game.round, self._now)
                table.version += 1
                self._deliver()
            if not table.is_auto_passing(seat_index):
                play_moves(table, (seat_index, move), now=self._now, is_staged=True)
                self._deliver()
                if table.pending_flip is None:
                    return
        step = get_next_step(table, [], NO_OUTAGES, THINK_SECONDS)
        self._wait_until(step.due_at)
        self.auto_pass_count += step.kind is StepKind.AUTO_PASS
        table.version += 1
        apply_step(table, step, None, None, self._now, is_staged=True)
        self._deliver()

    def _choose_move_time(self, seat_index, move):
        """A pass that could be automatic takes as long as one. Other moves may get a reminder."""
        if (seat_index, move) != (AUTO_PASSER_INDEX, Pass()):
            return self._now + self._rng.choice((1, 25))
        table = copy_table(self._table)
        table.seats[seat_index].auto_pass_round = table.game.round
        return max(self._now, get_next_step(table, [], NO_OUTAGES, THINK_SECONDS).due_at)

    def _wait_until(self, time):
        while (wake_at := self._chats.plan(self._now).wake_at) <= time:
            self._now = wake_at
            self._deliver()
        self._now = time

    def _deliver(self):
        for target, operations in self._chats.deliver(self._now).items():
            self.calls += [
                (target, self._now, call.method, call.categories, call.is_silent, call.screen)
                for call in operations
            ]


def create_random_game(player_count, **options):
    """Return a table at its start, and a copy that was played to the end."""
    rng = Random(repr(options))
    table = create_started_table(player_count, now=NOW, **options)
    table.chat = SUPERGROUP

    def choose_move(view):  # low bids, so that biddings have several turns
        return rng.choice([*view.legal_moves[:3], view.legal_moves[-1]])

    return table, play_to_end(copy_table(table), choose_move)


@pytest.mark.parametrize(
    ("player_count", "option"),
    [(3, "hidden_moves_on_board"), (3, "last_chance"), (4, "shouting"), (4, "opening_in_turn")],
)
def test_hidden_tiles_affect_no_call_of_a_staged_game(player_count, option):
    table, finished = create_random_game(player_count, **{option: True})
    changed = change_unrevealed_tiles(finished, VIEWER_INDEX)
    calls, changed_calls = (StagedReplay(table, t.move_log).calls for t in (finished, changed))

    def remove_private_screens(calls):
        return [call if call[0] in (BOARD, VIEWER_INDEX) else call[:-1] for call in calls]

    assert calls != changed_calls, "the owners' panels must show the changed tiles"
    assert remove_private_screens(calls) == remove_private_screens(changed_calls)


@pytest.mark.parametrize("on_board", [False, True])
def test_auto_pass_affects_no_call_to_another_chat(on_board):
    table, finished = create_random_game(4, hidden_moves_on_board=on_board)
    manual, automatic = (StagedReplay(table, finished.move_log, flag) for flag in (False, True))

    def list_calls_to_others(replay):
        return [call for call in replay.calls if call[0] != AUTO_PASSER_INDEX]

    assert automatic.auto_pass_count > 0
    assert list_calls_to_others(manual) == list_calls_to_others(automatic)
