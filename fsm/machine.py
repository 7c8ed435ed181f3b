"""The transition table, and the state machine that is built from it."""

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any, NamedTuple

from transitions import Event, Machine

from fsm import effects, guards
from fsm.guards import IllegalMove, Reason
from fsm.moves import Bid, Discard, Flip, Lead, Move, Pass, Place, Take
from fsm.state import Phase, State

PLACING, BIDDING, REVEALING, PENALTY, ROUND_END, GAME_OVER = Phase


class MoveRule(NamedTuple):
    """The generator of one move type's legal moves, and the reason for rejecting any other."""

    list_moves: Callable[[State, int], Sequence[Move]]
    rejection_reason: Reason


class Transition(NamedTuple):
    triggers: list[type[Move]]
    sources: list[Phase]
    dest: Phase
    guards: list[Callable[[State, int, Any], bool]]
    effects: list[Callable[[State, int, Any], None]]


MOVE_RULES: dict[type[Move], MoveRule] = {
    Place: MoveRule(guards.list_placements, Reason.TILE_NOT_HELD),
    Bid: MoveRule(guards.list_bids, Reason.BID_NOT_OPEN),
    Pass: MoveRule(guards.list_passes, Reason.WRONG_PHASE),
    Flip: MoveRule(guards.list_flips, Reason.STACK_NOT_OPEN),
    Take: MoveRule(guards.list_takes, Reason.NO_SUCH_SLOT),
    Discard: MoveRule(guards.list_discards, Reason.TILE_NOT_HELD),
    Lead: MoveRule(guards.list_leads, Reason.CANNOT_LEAD),
}

# A legal move takes the first transition whose guards are all true.
# fmt: off
TRANSITIONS = [
    Transition([Place], [PLACING], PLACING, [guards.is_first_tile_in_turn],
               [effects.place_tile, effects.await_next_seat]),
    Transition([Place], [PLACING], PLACING, [guards.is_first_tile],
               [effects.place_tile, effects.await_first_tiles]),
    Transition([Place], [PLACING], PLACING, [], [effects.place_tile, effects.await_next_seat]),

    Transition([Bid], [PLACING, BIDDING], REVEALING, [guards.is_maximum_bid],
               [effects.raise_bid, effects.start_challenge]),
    Transition([Bid], [PLACING, BIDDING], BIDDING, [guards.is_shouting],
               [effects.raise_bid, effects.await_all_rivals]),
    Transition([Bid], [PLACING, BIDDING], BIDDING, [],
               [effects.raise_bid, effects.await_next_rival]),

    Transition([Pass], [BIDDING], REVEALING, [guards.is_last_rival],
               [effects.mark_passed, effects.start_challenge]),
    Transition([Pass], [BIDDING], BIDDING, [guards.is_shouting],
               [effects.mark_passed, effects.await_all_rivals]),
    Transition([Pass], [BIDDING], BIDDING, [], [effects.mark_passed, effects.await_next_rival]),

    Transition([Flip], [REVEALING], GAME_OVER,
               [guards.reveals_skull, guards.has_loan, guards.leaves_one_player],
               [effects.reveal_skull, effects.remove_tile, effects.declare_survivor_winner]),
    Transition([Flip], [REVEALING], ROUND_END, [guards.reveals_skull, guards.has_loan],
               [effects.reveal_skull, effects.remove_tile]),
    Transition([Flip], [REVEALING], PENALTY, [guards.reveals_skull], [effects.reveal_skull]),
    Transition([Flip], [REVEALING], GAME_OVER, [guards.meets_bid, guards.is_final_win],
               [effects.reveal_flower, effects.award_win, effects.declare_challenger_winner]),
    Transition([Flip], [REVEALING], ROUND_END, [guards.meets_bid],
               [effects.reveal_flower, effects.award_win]),
    Transition([Flip], [REVEALING], REVEALING, [], [effects.reveal_flower]),

    Transition([Take, Discard], [PENALTY], GAME_OVER, [guards.leaves_one_player],
               [effects.remove_tile, effects.declare_survivor_winner]),
    Transition([Take, Discard], [PENALTY], ROUND_END, [guards.earns_last_chance],
               [effects.remove_tile, effects.lend_flower]),
    Transition([Take, Discard], [PENALTY], ROUND_END, [], [effects.remove_tile]),

    Transition([Lead], [ROUND_END], PLACING, [], [effects.start_round]),
]
# fmt: on


class _MoveEvent(Event):
    """An event that calls its transitions' guards and effects directly.

    The base class also dispatches callback types that this machine does not use, and logs
    each step. That overhead exceeds the cost of the rules themselves, and limits training.
    """

    def trigger(self, model: Any, *args: Any, **_: Any) -> bool:
        transitions: list[Any] = self.transitions[model.phase.name]
        for transition in transitions:
            for condition in transition.conditions:
                if not condition.func(model, *args):
                    break
            else:
                for effect in transition.before:
                    effect(model, *args)
                if transition.dest != transition.source:
                    self.machine.set_state(transition.dest, model)
                return True
        return False


class _MoveMachine(Machine):
    event_cls = _MoveEvent


type _RulesByPhase = dict[Phase, dict[type[Move], MoveRule]]


def _build_machine() -> tuple[Machine, _RulesByPhase]:
    """Return the machine for TRANSITIONS, and the rules of the move types in each phase."""
    machine = _MoveMachine(
        model=None, states=Phase, initial=PLACING, model_attribute="phase", auto_transitions=False
    )
    rules_by_phase: _RulesByPhase = {phase: {} for phase in Phase}
    for transition in TRANSITIONS:
        for move_type, source in product(transition.triggers, transition.sources):
            rules_by_phase[source][move_type] = MOVE_RULES[move_type]
            machine.add_transition(
                move_type.__name__,
                source,
                transition.dest,
                conditions=[*transition.guards],
                before=[*transition.effects],
            )
    return machine, rules_by_phase


# All games share one machine: each trigger call passes its game as the model.
_machine, _rules_by_phase = _build_machine()


def list_legal_moves(state: State, seat: int) -> tuple[Move, ...]:
    moves: list[Move] = []
    if seat in state.to_move:
        for rule in _rules_by_phase[state.phase].values():
            moves.extend(rule.list_moves(state, seat))
    return tuple(moves)


def apply_move(state: State, seat: int, move: Move) -> None:
    if seat not in state.to_move:
        raise IllegalMove(Reason.NOT_YOUR_TURN if state.to_move else Reason.GAME_OVER)
    rule = _rules_by_phase[state.phase].get(type(move))
    if rule is None:
        raise IllegalMove(Reason.WRONG_PHASE)
    legal_moves = rule.list_moves(state, seat)
    try:
        # Bid(2.0) equals Bid(2), so use the generated move to keep floats out of the state.
        move = legal_moves[legal_moves.index(move)]
    except ValueError:
        raise IllegalMove(rule.rejection_reason) from None
    _machine.events[type(move).__name__].trigger(state, seat, move)
