"""Plays many `fsm` games concurrently, so that each network call serves a batch of decisions."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from random import Random
from typing import Protocol

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from fsm import Game, Move, Phase, View
from skullbot.computer.features import Observation, encode_view
from skullbot.computer.moves import (
    ACTION_COUNT,
    choose_trivial_move,
    get_seat,
    list_candidate_moves,
    map_actions,
)
from training.monitors import Monitor
from training.network import Array, Batch, ForwardPass, Indexes, Network, apply_softmax

type Script = Callable[[View, Random], Move]


class Agent(Struct):
    """A player that samples from the policy of network."""

    network: Network
    # Returns the values to add to the action scores, which gives the player a fixed habit.
    get_biases: Callable[[View], Sequence[float]] | None = None
    temperature: float = 1.0


type Player = Script | Agent


class Table(Struct, eq=False):
    game: Game
    players: Sequence[Player]
    monitor: Monitor | None = None

    def play_move(self, view: View, move: Move) -> None:
        if self.monitor and view.seat == 0:
            self.monitor.observe_move(self.game, view, move)
        self.game.play(get_seat(view), move)


class Decision(Struct, gc=False):
    table: Table
    view: View
    agent: Agent
    observation: Observation
    moves: dict[int, Move]  # by action


class Recorder(Protocol):
    def record_decisions(
        self, decisions: list[Decision], forward: ForwardPass, policy: Array, actions: Indexes
    ) -> None:
        """Receive one network's decisions before their moves are played."""


def play_games(
    tables: Sequence[Table],
    rng: Random,
    recorders: Mapping[Network, Recorder] = frozendict(),
    max_unfinished: int = 0,
) -> None:
    """Play the games of tables, until at most max_unfinished of them are not over."""
    generator = np.random.default_rng(rng.getrandbits(64))
    pending: defaultdict[Network, list[Decision]] = defaultdict(list)
    while True:
        for table in tables:
            if decision := _play_until_decision(table, rng):
                pending[decision.agent.network].append(decision)
        if sum(map(len, pending.values())) <= max_unfinished:
            return
        # Serving the longest queue first lets the others accumulate into larger batches.
        network = max(pending, key=lambda key: len(pending[key]))
        decisions = pending.pop(network)
        _play_decisions(network, decisions, generator, recorders.get(network))
        tables = [decision.table for decision in decisions]


def build_action_mask(decisions: Sequence[Decision]) -> NDArray[np.bool_]:
    rows = b"".join([_encode_mask(tuple(decision.moves)) for decision in decisions])
    return np.frombuffer(rows, np.bool_).reshape(-1, ACTION_COUNT)


def compute_policy(network: Network, decisions: Sequence[Decision]) -> tuple[ForwardPass, Array]:
    forward = network.run_forward(Batch.from_observations([d.observation for d in decisions]))
    scores = forward.action_scores
    for index, decision in enumerate(decisions):
        if get_biases := decision.agent.get_biases:
            scores[index] = scores[index] / decision.agent.temperature + get_biases(decision.view)
    return forward, apply_softmax(scores, build_action_mask(decisions))


@cache
def _encode_mask(actions: tuple[int, ...]) -> bytes:
    return bytes([action in actions for action in range(ACTION_COUNT)])


def _play_until_decision(table: Table, rng: Random) -> Decision | None:
    """Play until a move needs a network. Return None if the game ends first."""
    game = table.game
    while to_move := game.to_move:
        phase = game.phase
        # No player's first tile depends on the order of placement, but shouted bids do.
        seat = rng.choice(to_move) if phase is Phase.BIDDING and len(to_move) > 1 else to_move[0]
        if phase not in _CHOICE_PHASES and len(moves := game.legal_moves(seat)) == 1:
            game.play(seat, moves[0])
            continue
        view, player = game.view(seat), table.players[seat]
        move = table.monitor.override_move(game, view) if table.monitor and seat == 0 else None
        if move is None and isinstance(player, Agent):
            moves = list_candidate_moves(view)
            if (move := choose_trivial_move(moves, rng)) is None:
                observation = encode_view(view)
                actions = map_actions(view, moves, observation.seats)
                return Decision(table, view, player, observation, actions)
        elif move is None and not isinstance(player, Agent):
            move = player(view, rng)
        assert move is not None
        table.play_move(view, move)
    return None


_CHOICE_PHASES = frozenset({Phase.PLACING, Phase.BIDDING})


def _play_decisions(
    network: Network,
    decisions: list[Decision],
    generator: np.random.Generator,
    recorder: Recorder | None,
) -> None:
    forward, policy = compute_policy(network, decisions)
    cumulative = policy.cumsum(axis=1)
    thresholds = generator.random((len(decisions), 1)) * cumulative[:, -1:]
    actions = (cumulative > thresholds).argmax(axis=1)
    if recorder:
        recorder.record_decisions(decisions, forward, policy, actions)
    for decision, action in zip(decisions, actions.tolist(), strict=True):
        decision.table.play_move(decision.view, decision.moves[action])
