"""The finishing order of a game, from public information."""

from collections.abc import Collection

from fsm import Kind, View


def get_ranks(game: View, away_indexes: Collection[int] = ()) -> list[int]:
    """Return each seat's rank, from 0. Seats that did equally well share a rank.

    The order is the winner, the other survivors by stars and then tiles, and the eliminated
    seats, latest first. Survivors in `away_indexes` left the game, so they come last.
    """
    eliminated = [e.seat for e in game.events if e.kind is Kind.LOST_TILE and not e.value]
    scores = [
        (True, False, False, eliminated.index(index), 0)
        if index in eliminated
        else (index not in away_indexes, index == game.winner, True, seat.wins, seat.tiles)
        for index, seat in enumerate(game.seats)
    ]
    return [sum(other > score for other in scores) for score in scores]
