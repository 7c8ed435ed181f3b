"""Prevents other origins from reading, framing or posting to the page."""

import re

from aiohttp import web
from aiohttp.typedefs import Handler

LOCAL_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")
SECURITY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "frame-src 127.0.0.1:* localhost:*; require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


@web.middleware
async def reject_cross_origin(request: web.Request, handler: Handler) -> web.StreamResponse:
    # With DNS rebinding, Origin matches Host, so Host is checked too.
    if not LOCAL_HOST.fullmatch(request.host):
        raise web.HTTPForbidden(text="Open this page at 127.0.0.1 or localhost.")
    origin = request.headers.get("Origin")
    # Browsers send no Origin with a plain GET, and Bot API clients never send one.
    is_exempt = request.method in ("GET", "HEAD") or "token" in request.match_info
    if origin != f"http://{request.host}" and (origin or not is_exempt):
        raise web.HTTPForbidden(text="Only the page itself may ask for this.")
    return await handler(request)


async def add_security_headers(_: web.Request, response: web.StreamResponse) -> None:
    for name, value in SECURITY_HEADERS.items():
        response.headers.setdefault(name, value)
