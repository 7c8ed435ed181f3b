"""Which moves and actions are offered to a viewer. Front ends never compute this themselves."""

from collections.abc import Iterator, Sequence

from fsm import MAX_PLAYERS, MIN_PLAYERS, Discard, Game, Move, Phase, Place, Tile
from skullbot.table.closing import get_voter_indexes
from skullbot.table.lobby import can_start, get_free_seat_count
from skullbot.table.model import Table
from skullbot.table.notation import MoveRequest, get_stack_height
from skullbot.table.play import can_auto_pass, get_last_finished_round
from skullbot.table.values import Ending
from skullbot.table.view import Action

_SHOW_STACK_PHASES = (Phase.ROUND_END, Phase.PLACING, Phase.GAME_OVER)


def get_moves(table: Table, awaited: list[int], seat_index: int | None) -> list[MoveRequest]:
    """Return the seat's legal moves or, for no seat, every move that an awaited seat might have."""
    game = table.game
    if game is None or not awaited:
        return []
    if seat_index is not None and seat_index not in awaited:
        return []
    moves: Sequence[Move]
    if seat_index is None:
        seat_index = awaited[0]
        public = [m for m in game.legal_moves(seat_index) if type(m) not in (Place, Discard)]
        moves = [*_get_possible_hidden_moves(game, awaited), *public]
    else:
        moves = () if table.is_auto_passing(seat_index) else game.legal_moves(seat_index)
    round_number, players = game.round, game.players
    return [
        MoveRequest(round_number, move, get_stack_height(players, seat_index, move))
        for move in moves
    ]


def get_actions(table: Table, seat_index: int | None) -> frozenset[Action]:
    """Return the seat's actions or, for no seat, those of any seat."""
    if table.ending:
        return frozenset(_list_final_actions(table, seat_index))
    if table.game is None:
        return frozenset(_list_lobby_actions(table, seat_index) if table.kind.has_host else ())
    return frozenset(_list_game_actions(table, table.game, seat_index))


def _list_lobby_actions(table: Table, seat_index: int | None) -> Iterator[Action]:
    seat_count = len(table.seats)
    if seat_index is None and seat_count < MAX_PLAYERS:
        yield Action.JOIN
    indexes = range(seat_count) if seat_index is None else (seat_index,)
    if seat_count >= MIN_PLAYERS and any(can_start(table, index) for index in indexes):
        yield Action.START
    if get_free_seat_count(table) > 0:
        yield Action.ADD_COMPUTER
    if len(table.user_ids) < seat_count:
        yield Action.REMOVE_COMPUTER


def _list_game_actions(table: Table, game: Game, seat_index: int | None) -> Iterator[Action]:
    if game.phase is Phase.BIDDING:
        if _offers_auto_pass(table, game, seat_index):
            yield Action.AUTO_PASS
    elif _can_show_stack(table, game, seat_index):
        yield Action.SHOW_STACK
    if _offers_return(table, seat_index):
        yield Action.RETURN
    if _offers_vote(table, seat_index):
        yield Action.VOTE_TO_END
    if table.tournament and _offers_watching(table, seat_index):
        yield Action.WATCH
    if table.is_practice:
        if seat_index in table.awaited_seat_indexes:
            yield Action.HINT
        if table.is_eliminated(0):
            yield Action.REMATCH


def _list_final_actions(table: Table, seat_index: int | None) -> Iterator[Action]:
    if _offers_watching(table, seat_index):
        yield Action.WATCH
    if seat_index is not None and table.has_results and table.has_decided_round:
        yield Action.REVIEW
    if table.ending is Ending.WON:
        if _can_show_stack(table, table.require_game(), seat_index):
            yield Action.SHOW_STACK
        if not table.tournament:
            yield Action.REMATCH


def _offers_watching(table: Table, seat_index: int | None) -> bool:
    if not (table.tournament and table.tournament.advancing_count):
        return False
    if table.ending:
        return table.ending is not Ending.STOPPED
    return seat_index is not None and table.is_eliminated(seat_index)


def _offers_return(table: Table, seat_index: int | None) -> bool:
    for index in range(len(table.seats)) if seat_index is None else (seat_index,):
        seat = table.seats[index]
        is_allowed = seat.is_away and seat.user_id not in table.kicked_user_ids
        if is_allowed and (table.is_paused or not table.is_eliminated(index)):
            return True
    return False


def _offers_auto_pass(table: Table, game: Game, seat_index: int | None) -> bool:
    if seat_index is None:
        return any(can_auto_pass(table, index) for index in range(len(table.seats)))
    is_asked = seat_index in game.to_move and not table.is_auto_passing(seat_index)
    return not is_asked and can_auto_pass(table, seat_index)


def _offers_vote(table: Table, seat_index: int | None) -> bool:
    """After another user's vote, or while the group cannot be used to start one."""
    if not (table.is_chat_blocked or table.has_end_votes):
        return False
    return seat_index is None or (
        seat_index in get_voter_indexes(table) and not table.seats[seat_index].has_voted_to_end
    )


def _can_show_stack(table: Table, game: Game, seat_index: int | None) -> bool:
    """From the end of a round until the bidding of the next."""
    if table.is_practice or game.phase not in _SHOW_STACK_PHASES:
        return False
    if seat_index is None:
        return get_last_finished_round(game) > 0
    return bool(game.players[seat_index].last_stack) and not table.seats[seat_index].shown_stack


def _get_possible_hidden_moves(game: Game, awaited: list[int]) -> list[Move]:
    """The result depends on public information only, not on the tiles that the seats hold."""
    if game.phase is Phase.PENALTY and game.skull_owner == game.bidder:
        return [Discard(Tile.FLOWER), Discard(Tile.SKULL)]
    if game.phase is not Phase.PLACING:
        return []
    hands = [game.players[index].hand for index in awaited]
    tiles = [Tile.FLOWER, Tile.SKULL] if any(hands) else []
    if any(Tile.LOAN in hand for hand in hands):  # its back differs, so its position is public
        tiles.append(Tile.LOAN)
    return [Place(tile) for tile in tiles]
