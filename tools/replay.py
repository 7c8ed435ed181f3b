"""Replay games recorded by other Skull engines through `fsm`, comparing every check.

python -m tools.replay GAMES.jsonl      (the format is in docs/rules.md)
"""

import copy
import json
import sys
from pathlib import Path
from typing import Any

from fsm import Bid, Discard, Flip, Game, Kind, Lead, Pass, Phase, Place, Tile


def replay_game(record: dict[str, Any]) -> int:
    """Replay `record` and return its number of checks. Raise ValueError on a mismatch."""
    game = Game.new(record["players"], first=record["first"])
    check_count = 0
    for step in record["steps"]:
        if "check" in step:
            _check_state(game, step["check"])
            check_count += 1
        else:
            game = _apply_step(game, step)
    _require_equal("winner", game.winner, record["winner"])
    return check_count


def _apply_step(game: Game, step: dict[str, Any]) -> Game:
    seat = step["seat"]
    match step["move"]:
        case "place":
            game.play(seat, Place(Tile(step["tile"])))
        case "bid":
            game.play(seat, Bid(step["count"]))
        case "pass":
            game.play(seat, Pass())
        case "flip":
            game.play(seat, Flip(step["target"]))
            found_skull = any(e.kind is Kind.FOUND_SKULL for e in game.view().events_of(game.round))
            _require_equal("tile", "skull" if found_skull else "flower", step["tile"])
        case "discard" if step["blind"]:
            return _take_tile(game, seat, step["loser"], Tile(step["tile"]))
        case "discard":
            game.play(seat, Discard(Tile(step["tile"])))
        case "lead":
            game.play(seat, Lead(step["target"]))
        case unknown:
            raise ValueError(f"unknown move {unknown}")
    return game


def _take_tile(game: Game, seat: int, loser: int, tile: Tile) -> Game:
    """Take the slot that holds `tile`. The recorded engine's shuffle differs from ours."""
    for move in game.legal_moves(seat):
        candidate = copy.deepcopy(game)
        candidate.play(seat, move)
        if candidate.view(loser).owned.count(tile) < game.view(loser).owned.count(tile):
            return candidate
    raise ValueError(f"no slot holds a {tile}")


def _check_state(game: Game, expected: dict[str, Any]) -> None:
    if game.phase is Phase.ROUND_END:  # records leave out a forced lead
        (seat,) = game.to_move
        (lead,) = game.legal_moves(seat)
        game.play(seat, lead)
    view = game.view()
    actual = {
        "tiles": [seat.tiles for seat in view.seats],
        "wins": [seat.wins for seat in view.seats],
        "leader": None if view.phase is Phase.GAME_OVER else view.leader,
    }
    _require_equal("check", actual, expected)


def _require_equal(field_name: str, actual: object, expected: object) -> None:
    if actual != expected:
        raise ValueError(f"{field_name}: got {actual}, expected {expected}")


if __name__ == "__main__":
    counts = [replay_game(json.loads(line)) for line in Path(sys.argv[1]).read_text().splitlines()]
    print(f"{len(counts)} games replayed, {sum(counts)} checks equal")
