"""The Mini App's HTTP routes: the page, and the WebSocket with its authentication."""

import asyncio
import resource
from contextlib import suppress

from aiohttp import WSCloseCode, web

from skullbot import metrics
from skullbot.errors import StoreUnavailableError
from skullbot.i18n import DEFAULT_LANGUAGE, get_translator, match_language
from skullbot.miniapp import auth, limits
from skullbot.miniapp.frame_socket import FrameSocket, InvalidFrameError
from skullbot.miniapp.protocol import AuthFrame, CloseCode
from skullbot.miniapp.rooms import RoomRegistry
from skullbot.miniapp.screens.request import Dependencies
from skullbot.miniapp.session import Session
from skullbot.miniapp.static_files import StaticFiles
from skullbot.services.people import create_person
from skullbot.tasks import BackgroundTasks

STOP_TIMEOUT_SECONDS = 0.3


class MiniAppServer:
    def __init__(
        self, dependencies: Dependencies, rooms: RoomRegistry, files: StaticFiles, bot_token: str
    ) -> None:
        self.routes = [
            web.get("/app", _redirect_to_page),
            web.get("/app/ws", self._handle_socket),
            web.get("/app/{name:.*}", files.handle_request),
        ]
        self._dependencies = dependencies
        self._rooms = rooms
        self._secret_key = auth.derive_secret_key(bot_token)
        self._sockets: set[FrameSocket] = set()
        self._sockets_by_user: dict[int, list[FrameSocket]] = {}  # oldest first
        self._unauthenticated_count = 0
        self._is_stopping = False
        self._tasks = BackgroundTasks()

    @property
    def failure_seconds(self) -> float:
        """For `InputSource`: a running server can always receive moves."""
        return 0

    def check_input(self, table_id: str, deadline: float) -> bool:
        """For `InputSource`: a move is handled as it arrives, and waits in no queue."""
        return True

    async def run(self) -> None:
        _raise_open_file_limit()
        await self._rooms.run()

    async def stop(self) -> None:
        """Close every socket. The pages reconnect, to another worker if there is one."""
        self._is_stopping = True
        for socket in self._sockets:
            self._tasks.start(socket.close(WSCloseCode.SERVICE_RESTART))
        await self._tasks.drain(STOP_TIMEOUT_SECONDS)

    async def _handle_socket(self, request: web.Request) -> web.StreamResponse:
        if (
            self._is_stopping
            or len(self._sockets) >= limits.MAX_SOCKETS
            or self._unauthenticated_count >= limits.MAX_UNAUTHENTICATED_SOCKETS
        ):
            raise web.HTTPServiceUnavailable
        socket = FrameSocket(request)
        try:
            await socket.accept()
        except ConnectionError:
            return web.Response(status=400)
        self._sockets.add(socket)
        try:
            if credentials := await self._authenticate(socket):
                await self._run_session(socket, *credentials)
        except StoreUnavailableError:
            # An error frame would claim that nothing changed, which is unknown.
            await socket.close(WSCloseCode.TRY_AGAIN_LATER)
        finally:
            self._sockets.remove(socket)
        await socket.close()
        return socket.response

    async def _authenticate(self, socket: FrameSocket) -> tuple[auth.WebAppUser, str] | None:
        """Return the user and their route, or close the socket."""
        self._unauthenticated_count += 1
        try:
            with suppress(InvalidFrameError, auth.InvalidInitDataError):
                async with asyncio.timeout(limits.AUTH_TIMEOUT_SECONDS):
                    frame = await socket.receive_frame()
                if isinstance(frame, AuthFrame):
                    now = self._dependencies.get_time()
                    user = auth.validate_init_data(frame.init_data, self._secret_key, now)
                    return user, frame.table or ""
            _ = get_translator(match_language(socket.language_tag) or DEFAULT_LANGUAGE)
            await socket.close(CloseCode.UNAUTHORIZED, _("Open the table again from Telegram."))
        except TimeoutError:
            await socket.close(CloseCode.AUTH_TIMEOUT)
        finally:
            self._unauthenticated_count -= 1
        return None

    async def _run_session(self, socket: FrameSocket, user: auth.WebAppUser, route: str) -> None:
        profile = await self._dependencies.services.users.load_profile(user.id)
        person = create_person(user.id, user.first_name, user.language_code, profile.language)
        sockets = self._sockets_by_user.setdefault(user.id, [])
        sockets.append(socket)
        if len(sockets) > limits.MAX_SOCKETS_PER_USER:  # the oldest is the likeliest to be dead
            _ = get_translator(person.language)
            reason = _("Open in too many windows. Tap to play here.")
            self._tasks.start(sockets.pop(0).close(CloseCode.TOO_MANY_SOCKETS, reason))
        metrics.SOCKETS.inc()
        try:
            await Session(socket, person, self._dependencies, self._rooms).run(route)
        finally:
            metrics.SOCKETS.dec()
            if socket in sockets:
                sockets.remove(socket)
                if not sockets:
                    del self._sockets_by_user[user.id]


def _raise_open_file_limit() -> None:
    """The usual soft limit of 1,024 is far below `limits.MAX_SOCKETS`."""
    soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
    required = 2 * limits.MAX_SOCKETS
    target = required if hard_limit == resource.RLIM_INFINITY else min(required, hard_limit)
    if soft_limit != resource.RLIM_INFINITY and soft_limit < target:
        with suppress(OSError, ValueError):  # macOS has a lower limit of its own
            resource.setrlimit(resource.RLIMIT_NOFILE, (target, hard_limit))


async def _redirect_to_page(request: web.Request) -> web.Response:
    """The page's own URLs are relative, so its path needs the trailing slash."""
    query = request.rel_url.raw_query_string
    raise web.HTTPPermanentRedirect(f"app/?{query}" if query else "app/")
