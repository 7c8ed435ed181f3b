"""What users have asked of a table's messages. Stored in `Table.frontend_state`."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from msgspec import Struct, msgpack

from fsm import Reason
from skullbot.services.games import GameService
from skullbot.table.errors import ErrorCode, RejectedError
from skullbot.table.snapshot import TableSnapshot

BOARD_KEY = -1


class ChatState(Struct, array_like=True):
    """Stored by position: add new fields last, with defaults."""

    # A message is reposted when its count differs from the one in its `MessageState`.
    board_repost_count: int = 0
    panel_repost_counts: dict[int, int] = {}  # by seat index
    is_options_open: bool = False
    # The turn for which a keyboard shows the higher bids, by seat index or `BOARD_KEY`.
    extra_bid_turn_ids: dict[int, int] = {}
    last_message_id: int = 0  # of a user's message in the group; updated once for each board
    receives_all_messages: bool = False  # the bot has received an ordinary message there
    last_message_chat_id: int = 0

    def has_message_after(self, chat_id: int, message_id: int) -> bool:
        """Message ids restart when a group becomes a supergroup, so `chat_id` must match."""
        return self.last_message_chat_id == chat_id and self.last_message_id > message_id


_decoder = msgpack.Decoder(ChatState)


def decode_chat_state(encoded: bytes) -> ChatState:
    try:
        return _decoder.decode(encoded) if encoded else ChatState()
    except ValueError:  # corrupt, but it holds nothing that the game needs
        return ChatState()


class ChatStateUpdater:
    def __init__(self, games: GameService) -> None:
        self._games = games

    async def request_board_repost(self, table_id: str, idempotency_key: str = "") -> None:
        def increment(state: ChatState, snapshot: TableSnapshot) -> None:
            state.board_repost_count += 1

        await self._update(table_id, increment, idempotency_key)

    async def request_board_reposts(self, table_ids: Iterable[str]) -> None:
        for table_id in table_ids:
            with suppress(RejectedError):
                await self.request_board_repost(table_id)

    async def request_panel_repost(
        self, table_id: str, user_id: int, idempotency_key: str = ""
    ) -> None:
        def increment(state: ChatState, snapshot: TableSnapshot) -> None:
            view = snapshot.create_user_view(user_id)
            seat_index = view.seat_index
            if seat_index is None or view.ending or not view.kind.has_private_lobby:
                seat_index = view.require_seat_in_game()
            state.panel_repost_counts[seat_index] = state.panel_repost_counts.get(seat_index, 0) + 1

        await self._update(table_id, increment, idempotency_key)

    async def request_panel_reposts(self, user_id: int) -> int:
        """Repost the panels of all the user's games. Return how many there are."""
        panel_count = 0
        for table_id in await self._games.list_table_ids(user_id):
            with suppress(RejectedError):
                await self.request_panel_repost(table_id, user_id)
                panel_count += 1
        return panel_count

    async def set_options_open(self, table_id: str, is_open: bool, idempotency_key: str) -> None:
        def set_open(state: ChatState, snapshot: TableSnapshot) -> None:
            state.is_options_open = is_open

        await self._update(table_id, set_open, idempotency_key)

    async def show_extra_bids(
        self, table_id: str, user_id: int, is_on_board: bool, is_shown: bool
    ) -> None:
        def set_turn_id(state: ChatState, snapshot: TableSnapshot) -> None:
            view = snapshot.create_user_view(user_id)
            seat_index = view.require_seat_in_game()
            if not view.is_my_turn:
                raise RejectedError(Reason.NOT_YOUR_TURN)
            turn_id = snapshot.get_turn(seat_index).id if is_shown else 0
            state.extra_bid_turn_ids[BOARD_KEY if is_on_board else seat_index] = turn_id

        await self._update(table_id, set_turn_id, "")

    async def note_message(
        self, table_id: str, chat_id: int, message_id: int, board_message_id: int, is_ordinary: bool
    ) -> None:
        """Raise ALREADY_DONE, with no write, if the message adds nothing to what is known."""

        def set_last_message(state: ChatState, snapshot: TableSnapshot) -> None:
            is_known = state.has_message_after(chat_id, board_message_id)
            if is_known and (state.receives_all_messages or not is_ordinary):
                raise RejectedError(ErrorCode.ALREADY_DONE)
            if not state.has_message_after(chat_id, message_id):
                state.last_message_chat_id, state.last_message_id = chat_id, message_id
            state.receives_all_messages |= is_ordinary

        await self._update(table_id, set_last_message, "")

    async def _update(
        self,
        table_id: str,
        change: Callable[[ChatState, TableSnapshot], None],
        idempotency_key: str,
    ) -> None:
        def apply_change(snapshot: TableSnapshot) -> bytes:
            state = decode_chat_state(snapshot.frontend_state)
            change(state, snapshot)
            return msgpack.encode(state)

        await self._games.update_frontend_state(table_id, apply_change, idempotency_key)
