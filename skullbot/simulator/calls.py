"""A request to the Bot API: its parsing and its record."""

from dataclasses import dataclass, field

import msgspec
from aiohttp import web

from .protocol import Json, bad_request

MAX_UPLOAD_BYTES = 50 * 2**20
ATTACHMENT_PREFIX = "attach://"
# In a form or a query string, these parameters are JSON-encoded strings.
JSON_PARAMS = frozenset(
    {
        "allowed_updates",
        "caption_entities",
        "commands",
        "entities",
        "link_preview_options",
        "menu_button",
        "reply_markup",
        "reply_parameters",
        "scope",
    }
)


@dataclass(slots=True)
class Call:
    method: str
    params: Json
    chat_id: int | None
    time: float
    status: int = 200
    description: str = ""
    reply_lost: bool = False
    # Uploads by field name. params refers to one as `attach://<name>`.
    files: dict[str, bytes] = field(default_factory=dict)


async def read_request(request: web.Request, call: Call) -> None:
    """Fill in call from the query string and the JSON, form or multipart body of request."""
    params: Json = dict(request.query)
    try:
        if request.content_type != "application/json":
            form = await request.clone(client_max_size=MAX_UPLOAD_BYTES).post()
            for name, value in form.items():
                if isinstance(value, web.FileField):
                    with value.file as file:
                        call.files[name] = file.read()
                else:
                    params[name] = value
        elif body := await request.read():
            params.update(msgspec.json.decode(body, type=Json))
        if "photo" in call.files:
            params.setdefault("photo", f"{ATTACHMENT_PREFIX}photo")
        names = JSON_PARAMS
        if call.method.lower() == "setmyprofilephoto":
            names |= {"photo"}
        for name in names & params.keys():
            if isinstance(params[name], str):
                params[name] = msgspec.json.decode(params[name])
    except ValueError as error:
        raise bad_request(f"can't parse parameters: {error}") from None
    chat_id = str(params.get("chat_id"))
    call.chat_id = int(chat_id) if chat_id.removeprefix("-").isdecimal() else None
    call.params = params
