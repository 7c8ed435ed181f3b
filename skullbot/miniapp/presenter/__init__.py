"""Turns views into the content of frames. Pure."""

import msgspec

from skullbot.i18n import Translator
from skullbot.miniapp.presenter import actions, cards, lobby, private_lobbies, viewer
from skullbot.miniapp.presenter.public_table import create_public_table
from skullbot.miniapp.protocol import Content, Note, Timer, Viewer
from skullbot.table.snapshot import TableSnapshot
from skullbot.table.values import TableKind
from skullbot.table.view import TableView

_encode = msgspec.json.Encoder().encode


class TablePresenter:
    """Presents one snapshot. The public part is encoded once for each language."""

    def __init__(self, snapshot: TableSnapshot, bot_username: str) -> None:
        self._bot_username = bot_username
        self._snapshot = snapshot
        self._timers = _get_timers(snapshot)
        self._public_tables: dict[Translator, msgspec.Raw] = {}
        self.cache_key = (snapshot.version, snapshot.public_view, self._timers)

    def create_view(self, user_id: int) -> TableView:
        user_ids = self._snapshot.user_ids
        return self._snapshot.create_view(user_ids.index(user_id) if user_id in user_ids else None)

    def create_content(
        self, _: Translator, view: TableView, user_id: int, hint: Note | None = None
    ) -> Content:
        """`view` is that of `user_id`."""
        if view.is_lobby and view.ending:
            return cards.create_closed_content(_, view)
        if (table := self._public_tables.get(_)) is None:
            public_table = create_public_table(_, self._snapshot.public_view, self._timers)
            table = self._public_tables[_] = msgspec.Raw(_encode(public_table))
        if view.is_lobby and view.kind is TableKind.MATCH:
            return private_lobbies.create_queue_content(_, view, table)
        if view.is_lobby:
            is_invited = user_id in self._snapshot.invited_user_languages
            return Content(
                table=table,
                viewer=Viewer(view.seat_index),
                actions=(
                    *private_lobbies.create_invite_actions(_, view, self._bot_username),
                    *actions.create_lobby_actions(_, view, is_invited),
                ),
                options=lobby.create_option_rows(_, view),
            )
        if view.ending:
            card, final_actions = cards.create_result_card(_, view), actions.create_final_actions
            return Content((), table, Viewer(view.seat_index), card, final_actions(_, view))
        moves = viewer.create_moves(_, view)
        if hint and not any(move.id == hint.move_id for move in moves):
            hint = None
        return Content(
            moves,
            table,
            viewer.create_viewer(_, view, hint),
            None,
            actions.create_game_actions(_, view),
        )


def _get_timers(snapshot: TableSnapshot) -> dict[int, Timer]:
    timeout = snapshot.turn_timeout_seconds
    return {
        index: Timer(deadline - timeout, deadline)
        for index in snapshot.public_view.awaited_seat_indexes
        if (deadline := snapshot.get_turn(index).displayed_deadline)
    }
