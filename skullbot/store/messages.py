"""The state of a table's Telegram messages. Fields are stored by position: add new ones last."""

from msgspec import Struct, field, msgpack

from skullbot.store.connection import RedisConnection


class MessageState(Struct, array_like=True):
    """What the board or one panel last displayed."""

    message_id: int | None = None
    page: int = 0  # the round that it shows; 0 for the lobby
    cache_key: str = ""  # the inputs of its rendering; while they are equal, it is up to date
    digest: int = 0  # of its content; 0 if unknown
    repost_count: int = 0  # of the last repost request that was served
    reminded_turn_id: int = 0
    reposted_at: float = 0
    blocked_through_page: int = 0  # the page at which the chat last rejected a write; 0 if open
    failure_count: int = 0  # consecutive
    retry_at: float = 0
    prompted_turn_id: int = 0  # the latest turn for which it has shown the moves
    updated_at: float = 0
    event_key: str = ""  # the latest event that was a reason to repost it
    last_sent_id: int = 0
    has_unconfirmed_send: bool = False  # a send may have succeeded although it had no response
    flip_count: int = 0  # of the flips of `page` that a panel shows
    is_uneditable: bool = False  # Telegram keeps rejecting edits, so the next call is a send


class MessageStates(Struct, array_like=True):
    chat_id: int = 0  # the chat that `board` refers to
    board: MessageState = field(default_factory=MessageState)
    panels: dict[int, MessageState] = {}  # by seat index
    recheck_at: float = 0  # when to render every message again
    lobby_messages: dict[int, MessageState] = {}  # private messages about a lobby, by user id
    # (chat id, lower id, upper id): a message of this table between the two is a duplicate.
    duplicate_ranges: list[tuple[int, int, int]] = []

    def list_states(self) -> list[MessageState]:
        return [self.board, *self.panels.values(), *self.lobby_messages.values()]

    def is_duplicate(self, chat_id: int, message_id: int) -> bool:
        return any(
            chat_id == other_chat_id and lower_id < message_id < upper_id
            for other_chat_id, lower_id, upper_id in self.duplicate_ranges
        )


_decoder = msgpack.Decoder(MessageStates)


def decode_message_states(stored: bytes | None) -> MessageStates:
    try:
        return _decoder.decode(stored or b"")
    except ValueError:  # absent or corrupt: the table is intact, so its messages are sent anew
        return MessageStates()


class MessageRepository:
    """Reads message states. They are written with the table's lease, in `schedule`."""

    def __init__(self, connection: RedisConnection) -> None:
        self._connection = connection

    async def load(self, owner_id: str, is_tournament: bool = False) -> MessageStates:
        key = (
            f"{self._connection.key_prefix}{'tournament' if is_tournament else 'table'}:{owner_id}"
        )
        return decode_message_states(await self._connection.execute("HGET", key, "messages"))
