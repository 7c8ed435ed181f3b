"""One authenticated socket: its current screen, and the replies to its frames."""

import asyncio
import copy
from contextlib import suppress

import structlog

from fsm import Reason
from skullbot import metrics
from skullbot.errors import StoreUnavailableError
from skullbot.i18n import get_translator
from skullbot.miniapp import protocol
from skullbot.miniapp.frame_socket import FrameSocket, InvalidFrameError
from skullbot.miniapp.presenter.page_config import create_page_config
from skullbot.miniapp.presenter.viewer import parse_app_move_id
from skullbot.miniapp.rooms import Room, RoomRegistry
from skullbot.miniapp.routes import HOME_ROUTE, parse_route
from skullbot.miniapp.screens import ACTIONS, SCREENS
from skullbot.miniapp.screens.request import (
    CardScreen,
    Dependencies,
    Navigation,
    Notice,
    Request,
)
from skullbot.services.requests import Requester
from skullbot.table.errors import ErrorCode, RejectedError
from skullbot.table.ids import is_valid_id
from skullbot.table.values import Person
from skullbot.texts.errors import format_error_message

MAX_REDIRECTS = 3

log = structlog.get_logger()


class Session:
    def __init__(
        self, socket: FrameSocket, person: Person, dependencies: Dependencies, rooms: RoomRegistry
    ) -> None:
        self.user_id = person.id
        self.translator = get_translator(person.language)
        self.is_visible = True
        self.note: protocol.Note | None = None
        self.send_frame = socket.send_frame
        self._socket = socket
        self._requester = Requester(person)
        self._dependencies = dependencies
        self._rooms = rooms
        self._route = HOME_ROUTE
        self._room: Room | None = None
        self._refresher: asyncio.Task[None] | None = None
        self._content: protocol.Content | None = None  # the last one sent; None forces a frame
        self._has_sent_config = False
        self._lock = asyncio.Lock()  # a refresh must not interleave with a request

    async def run(self, route: str) -> None:
        try:
            try:
                await self._open_route(route)
            except RejectedError as error:
                await self._open_route(HOME_ROUTE)
                self.send_frame(protocol.NoticeFrame(self._format_error(error.code)))
            while await self._serve_frame():
                pass
        finally:
            self._leave_screen()

    def show_content(self, content: protocol.Content) -> None:
        """An unchanged view is not sent: its arrival would disclose a secret change."""
        if content == self._content:
            return
        self._content, config = content, None
        if not self._has_sent_config:
            self._has_sent_config = True
            config = create_page_config(self.translator, self._dependencies.think_seconds)
        self.send_frame(
            protocol.ViewFrame(
                self._dependencies.get_time(), content.moves, self._route, content.table,
                content.viewer, content.card, content.actions, content.options, config,
            )
        )  # fmt: skip

    def set_language(self, language: str) -> None:
        if language != self.translator.language:
            self.translator, self._has_sent_config = get_translator(language), False
            self._requester = Requester(copy.replace(self._requester.person, language=language))

    async def _serve_frame(self) -> bool:
        """Return False once the socket is closed."""
        try:
            if (frame := await self._socket.receive_frame()) is None:
                return False
            async with self._lock:
                await self._handle_frame(frame)
        except InvalidFrameError:
            self.send_frame(protocol.ErrorFrame("invalid_frame"))
        except RejectedError as error:
            self._send_error(error.code)
        except StoreUnavailableError:
            raise
        except Exception:
            metrics.FAULTS.inc()
            log.exception("a Mini App request failed")
            self._send_error(ErrorCode.INTERNAL_ERROR)
        return True

    async def _handle_frame(self, frame: protocol.ClientFrame) -> None:
        match frame:
            case protocol.MoveFrame():
                await self._play_move(frame.id)
            case protocol.ActionFrame():
                await self._perform_action(frame.id)
            case protocol.PingFrame():
                self.send_frame(protocol.PongFrame())
            case protocol.ReactFrame():
                await self._require_room().send_reaction(self, frame.index)
            case protocol.VisibilityFrame():
                self.is_visible = frame.visible
                if self._room:
                    self._room.update_watchers()
            case _:
                raise InvalidFrameError

    async def _play_move(self, move_id: str) -> None:
        """The commit reaches the room before this returns, and its view is the reply."""
        room = self._require_room()
        move = parse_app_move_id(move_id, room.table_id, room.require_seat_index(self))
        await self._dependencies.services.games.submit_move(room.table_id, self._requester, move)
        self._socket.refund_token()

    async def _perform_action(self, action_id: str) -> None:
        name, _, argument = action_id.partition(":")
        if not (handler := ACTIONS.get(name)):
            raise RejectedError(ErrorCode.UNKNOWN_BUTTON)
        previous_content = self._content
        match await handler(self._create_request(argument)):
            case Navigation(route):
                await self._open_route(route)
                return
            case Notice(message):
                self.send_frame(protocol.NoticeFrame(message))
                previous_content = None
            case protocol.Note() as note:
                self.note = note
        if self._content is previous_content:  # the page waits for a reply
            self._content = None
        if self._room:
            self._room.show_table(self)
        else:
            await self._open_route(self._route, is_refresh=True)

    async def _open_route(self, route: str, is_refresh: bool = False) -> None:
        """If this raises, the current screen stays."""
        for _ in range(MAX_REDIRECTS):
            if is_valid_id(route):
                if route != self._route:
                    room = await self._rooms.open_room(route, self.user_id)
                    self._leave_screen()
                    self._route, self._room = route, room
                self._content = None
                self._require_room().add_member(self)
                return
            name, argument = parse_route(route)
            if not (screen := SCREENS.get(name)):
                raise RejectedError(ErrorCode.UNKNOWN_BUTTON)
            result = await screen.load(self._create_request(argument))
            if isinstance(result, Navigation):
                route, is_refresh = result.route, False
                continue
            if not is_refresh:
                self._leave_screen()
                self._route, self._content = route, None
                if screen.refresh_seconds:
                    self._refresher = asyncio.create_task(self._refresh_periodically(screen))
            self.show_content(result)
            return
        raise RejectedError(ErrorCode.INTERNAL_ERROR)

    async def _refresh_periodically(self, screen: CardScreen) -> None:
        while self._refresher is asyncio.current_task():
            await asyncio.sleep(screen.refresh_seconds)
            if self.is_visible:
                with suppress(RejectedError, StoreUnavailableError):
                    async with self._lock:
                        await self._open_route(self._route, is_refresh=True)

    def _leave_screen(self) -> None:
        if self._room:
            self._room.remove_member(self)
        if self._refresher and self._refresher is not asyncio.current_task():
            self._refresher.cancel()
        self._room = self._refresher = self.note = None

    def _require_room(self) -> Room:
        if self._room is None:
            raise RejectedError(ErrorCode.STALE_BUTTON)
        return self._room

    def _create_request(self, argument: str) -> Request:
        snapshot = self._room.snapshot if self._room else None
        return Request(self._dependencies, self._requester, self.translator, argument, snapshot)

    def _send_error(self, code: ErrorCode | Reason) -> None:
        self.send_frame(protocol.ErrorFrame(code.name.lower(), self._format_error(code)))

    def _format_error(self, code: ErrorCode | Reason) -> str:
        return format_error_message(self.translator, code)
