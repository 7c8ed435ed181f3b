"""Serves the page's files from memory, compressed, under a content security policy."""

import gzip
from hashlib import sha256
from html import escape
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from aiohttp import web

STATIC_DIRECTORY = Path(__file__).parent / "static"
TELEGRAM_SCRIPT_URL = "https://telegram.org/js/telegram-web-app.js"
TELEGRAM_FRAME_ANCESTORS = "https://web.telegram.org https://*.telegram.org"
_CONTENT_TYPES = frozendict(
    {
        ".html": "text/html; charset=utf-8",
        ".css": "text/css; charset=utf-8",
        ".js": "text/javascript; charset=utf-8",
        ".svg": "image/svg+xml",
    }
)


class _File(NamedTuple):
    body: bytes
    compressed_body: bytes
    headers: dict[str, str]


class StaticFiles:
    def __init__(self, public_url: str, simulator_url: str | None) -> None:
        """With `simulator_url`, the simulator provides Telegram's script and embeds the page."""
        script_url = TELEGRAM_SCRIPT_URL
        if simulator_url:
            script_url = f"{simulator_url}/js/telegram-web-app.js"
        ancestors = simulator_url or TELEGRAM_FRAME_ANCESTORS
        policy = _create_policy(public_url, script_url, ancestors)
        self._files: dict[str, _File] = {}
        for path in STATIC_DIRECTORY.rglob("*"):
            if content_type := _CONTENT_TYPES.get(path.suffix):
                script_attribute = escape(script_url).encode()
                body = path.read_bytes().replace(b"{{telegram_script_url}}", script_attribute)
                headers = {
                    "Content-Type": content_type,
                    "Content-Security-Policy": policy,
                    "X-Content-Type-Options": "nosniff",
                    "Referrer-Policy": "no-referrer",
                    "Cache-Control": "no-cache",  # revalidate, so that releases are never mixed
                    "ETag": f'W/"{sha256(body + policy.encode()).hexdigest()[:16]}"',
                    "Vary": "Accept-Encoding",
                }
                name = path.relative_to(STATIC_DIRECTORY).as_posix()
                self._files[name] = _File(body, gzip.compress(body, mtime=0), headers)

    async def handle_request(self, request: web.Request) -> web.Response:
        if not (file := self._files.get(request.match_info["name"] or "index.html")):
            raise web.HTTPNotFound
        if file.headers["ETag"] in request.headers.get("If-None-Match", ""):
            return web.Response(status=304, headers=file.headers)
        if "gzip" not in request.headers.get("Accept-Encoding", ""):
            return web.Response(body=file.body, headers=file.headers)
        headers = {**file.headers, "Content-Encoding": "gzip"}
        return web.Response(body=file.compressed_body, headers=headers)


def _create_policy(public_url: str, script_url: str, frame_ancestors: str) -> str:
    url = urlsplit(public_url)
    # Before version 15.4, Safari did not match a WebSocket to 'self'.
    socket_origin = f"{url.scheme.replace('http', 'ws')}://{url.netloc}"
    return (
        f"default-src 'none'; script-src 'self' {script_url}; style-src 'self'; img-src 'self'; "
        f"connect-src 'self' {socket_origin}; base-uri 'none'; form-action 'none'; "
        f"frame-ancestors {frame_ancestors}"
    )
