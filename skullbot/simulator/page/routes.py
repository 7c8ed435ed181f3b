"""The page's initial state and its routes."""

from pathlib import Path

from aiohttp import web

from ..state import TelegramState
from .actions import ActionHandlers
from .events import EventStream
from .security import add_security_headers, reject_cross_origin

STATIC_DIRECTORY = Path(__file__).with_name("static")


class Page:
    """Serves the chat page for `group`. `person` is its admin, and has just added the bot."""

    def __init__(self, state: TelegramState, app: web.Application) -> None:
        self.person = state.add_user("Ann")
        self.group = state.add_group("Game night", admins=[self.person], has_bot=False)
        self.group.add_bot()
        event_stream = EventStream(self.group)
        actions = ActionHandlers(self.group, event_stream)
        app.middlewares.append(reject_cross_origin)
        app.on_response_prepare.append(add_security_headers)
        app.add_routes(
            [
                web.get("/", _serve_index),
                web.static("/static", STATIC_DIRECTORY),
                web.get("/events", event_stream.serve_events),
                web.post("/say", actions.send_message),
                web.post("/tap", actions.tap_button),
                web.post("/open", actions.open_link),
                web.post("/launch", actions.launch_mini_app),
                web.post("/write-access", actions.allow_write_access),
                web.post("/people", actions.add_person),
            ]
        )


async def _serve_index(_: web.Request) -> web.FileResponse:
    return web.FileResponse(STATIC_DIRECTORY / "index.html")
