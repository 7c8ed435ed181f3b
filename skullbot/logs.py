"""Logs on stderr: a JSON object a line, or readable lines on a terminal, with secrets masked."""

import json
import logging
import sys
import threading
from collections.abc import Iterable
from urllib.parse import quote

import structlog
from structlog.typing import EventDict, Processor, WrappedLogger

# Below WARNING these print the token, hidden tiles, or a line for every request.
VERBOSE_LOGGERS = (
    "telegram",
    "httpx",
    "redis",
    "transitions",
    "asyncio",
    "aiohttp.access",
    "pyreqwest",
)
MASK = "[secret]"


def configure_logging(level: str, secrets: Iterable[str]) -> None:
    """Route structlog, `logging`, warnings and uncaught exceptions through the secret masker."""
    threshold = logging.getLevelNamesMapping()[level.upper()]
    processors: list[Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
        structlog.processors.format_exc_info,
        _SecretMasker(secrets),
        _render_console_line if sys.stderr.isatty() else structlog.processors.JSONRenderer(),
    ]
    structlog.configure(
        processors=processors,
        wrapper_class=structlog.make_filtering_bound_logger(threshold),
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
        cache_logger_on_first_use=True,
    )

    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            foreign_pre_chain=[structlog.stdlib.add_logger_name],
            processors=[structlog.stdlib.ProcessorFormatter.remove_processors_meta, *processors],
        )
    )
    logging.basicConfig(level=threshold, handlers=[handler], force=True)
    for name in VERBOSE_LOGGERS:
        logging.getLogger(name).setLevel(max(threshold, logging.WARNING))

    # Each of these would write to stderr directly, bypassing the masker.
    logging.raiseExceptions = False
    logging.captureWarnings(True)
    sys.excepthook = lambda _kind, error, _traceback: _log_uncaught(error)
    sys.unraisablehook = lambda failure: _log_uncaught(failure.exc_value)
    threading.excepthook = lambda failure: _log_uncaught(failure.exc_value)


def _log_uncaught(error: BaseException | None) -> None:
    structlog.get_logger().critical("uncaught exception", exc_info=error)


class _SecretMasker:
    """Reduces an event to JSON's types, and masks the secrets in every string of it."""

    def __init__(self, secrets: Iterable[str]) -> None:
        encodings = {
            encoding
            for secret in filter(None, secrets)
            for encoding in (secret, quote(secret, safe=""), repr(secret)[1:-1])
        }
        # Longest first, because masking a substring would leave the rest of a secret unmasked.
        self._encodings = sorted(encodings, key=len, reverse=True)

    def __call__(self, _logger: WrappedLogger, _method: str, event: EventDict) -> EventDict:
        return {key: self._mask_value(value) for key, value in event.items()}

    def _mask_value(self, value: object) -> object:
        match value:
            case None | int() | float():
                return value
            case dict():
                return {
                    self._mask_value(str(key)): self._mask_value(item)
                    for key, item in value.items()
                }
            case list() | tuple():
                return [self._mask_value(item) for item in value]
        text = value if isinstance(value, str) else repr(value)
        for encoding in self._encodings:
            text = text.replace(encoding, MASK)
        return text


def _render_console_line(_logger: WrappedLogger, _method: str, event: EventDict) -> str:
    """Indent continuation lines, so that user text cannot imitate a log entry."""
    head = f"{event.pop('timestamp')[:19]}Z {event.pop('level'):8} {event.pop('event', '')}"
    traceback = [f"    {line}" for line in event.pop("exception", "").splitlines()]
    fields = [f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in event.items()]
    return "\n".join(map(_escape_unprintable, ["  ".join([head, *fields]), *traceback]))


def _escape_unprintable(line: str) -> str:
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in line)
