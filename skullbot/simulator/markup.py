"""Conversion of Telegram's HTML to plain text and entities with UTF-16 offsets."""

import html
import re
from collections.abc import Callable, Iterable

from .detection import detect_entities
from .protocol import ApiError, Json, bad_request

MAX_TEXT_LENGTH = 4096
MAX_ENTITIES = 100

ENTITY_TYPES_BY_TAG = frozendict(
    {
        "b": "bold",
        "strong": "bold",
        "i": "italic",
        "em": "italic",
        "u": "underline",
        "ins": "underline",
        "s": "strikethrough",
        "strike": "strikethrough",
        "del": "strikethrough",
        "code": "code",
        "pre": "pre",
        "tg-spoiler": "spoiler",
    }
)
ATTRIBUTE = re.compile(r"""\s+([\w-]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([\w.-]+)))?""")
TAG = re.compile(rf"<(/?)([\w-]+)((?:{ATTRIBUTE.pattern})*)\s*>|<")
ESCAPE = re.compile(r"&(?:lt|gt|amp|quot|#\d{1,7}|#x[0-9a-fA-F]{1,6});")
MENTION = re.compile(r"tg://user\?id=(\d+)")
URL = re.compile(r"(?:https?|tg)://[^\s/]\S*")
TIME_FORMAT = re.compile(r"r|w?[dD]?[tT]?")
TYPES_WITHOUT_DETECTION = frozenset({"code", "pre", "text_link", "text_mention", "date_time"})

FindUser = Callable[[int], Json | None]


def parse_plain(
    text: str, entities: Iterable[Json] = (), max_length: int = MAX_TEXT_LENGTH
) -> tuple[str, list[Json]]:
    """Return the trimmed text, and the given MessageEntity objects with the detected ones."""
    spans = []
    for entity in entities:
        fields = entity.copy()
        offset, length = fields.pop("offset"), fields.pop("length")
        if not 0 <= offset <= offset + length <= get_utf16_length(text):
            raise _build_parse_error(f"Entity at offset {offset} is outside the text")
        spans.append(
            (_convert_offset(text, offset), _convert_offset(text, offset + length), fields)
        )
    return _build_entities(text, spans, max_length)


def parse_html(
    source: str, find_user: FindUser, max_length: int = MAX_TEXT_LENGTH
) -> tuple[str, list[Json]]:
    text = ""
    spans: list[tuple[int, int, Json]] = []
    open_tags: list[tuple[str, int, Json | None]] = []
    offset = 0
    for tag in TAG.finditer(source):
        text += _unescape_html(source[offset : tag.start()])
        offset = tag.end()
        name = (tag[2] or "").lower()
        if not tag[1]:
            open_tags.append((name, len(text), _parse_start_tag(name, tag[3] or "", find_user)))
            continue
        if not open_tags:
            raise _build_parse_error(f'Unexpected end tag "{name}"')
        expected, start, entity = open_tags.pop()
        if name != expected:
            raise _build_parse_error(
                f'Unmatched end tag, expected "</{expected}>", found "</{name}>"'
            )
        if entity:
            spans.append((start, len(text), entity))
    if open_tags:
        raise _build_parse_error(
            f'Can\'t find end tag corresponding to start tag "{open_tags[-1][0]}"'
        )
    # In reverse order, an outer tag precedes an inner one with the same range.
    return _build_entities(text + _unescape_html(source[offset:]), spans[::-1], max_length)


def _parse_start_tag(tag: str, raw_attributes: str, find_user: FindUser) -> Json | None:
    """Return the entity fields for tag, or None for a link with an invalid target."""
    if tag in ENTITY_TYPES_BY_TAG:
        return {"type": ENTITY_TYPES_BY_TAG[tag]}
    attributes = {
        name: _unescape_html("".join(value)) for name, *value in ATTRIBUTE.findall(raw_attributes)
    }
    match tag:
        case "blockquote":
            return {"type": "expandable_blockquote" if "expandable" in attributes else tag}
        case "span" if attributes.get("class") == "tg-spoiler":
            return {"type": "spoiler"}
        case "a":
            url = attributes.get("href", "")
            if mention := MENTION.fullmatch(url):
                user = find_user(int(mention[1]))
                return user and {"type": "text_mention", "user": user}
            return {"type": "text_link", "url": url} if URL.fullmatch(url) else None
        case "tg-time":
            unix, style = attributes.get("unix", ""), attributes.get("format", "")
            if not unix.isdecimal() or not TIME_FORMAT.fullmatch(style):
                raise _build_parse_error("Invalid date or date format")
            return {"type": "date_time", "unix_time": int(unix), "date_time_format": style}
    raise _build_parse_error(f'Unsupported start tag "{tag}"')


def _build_entities(
    text: str, spans: list[tuple[int, int, Json]], max_length: int
) -> tuple[str, list[Json]]:
    """Trim text, check its length, and convert spans and detected entities to UTF-16 offsets."""
    trimmed = text.strip()
    if not trimmed:
        raise bad_request("message text is empty")
    if len(trimmed) > max_length:
        subject = "message" if max_length == MAX_TEXT_LENGTH else "message caption"
        raise bad_request(f"{subject} is too long")
    if len(spans) > MAX_ENTITIES:
        raise bad_request("ENTITIES_TOO_LONG")
    excluded_ranges = [span[:2] for span in spans if span[2]["type"] in TYPES_WITHOUT_DETECTION]
    for start, end, entity_type in detect_entities(text):
        if not any(low < end and start < high for low, high in excluded_ranges):
            spans.append((start, end, {"type": entity_type}))
    trim_offset = len(text) - len(text.lstrip())
    entities = []
    for start, end, entity in sorted(spans, key=lambda span: (span[0], -span[1])):
        start, end = max(start - trim_offset, 0), max(end - trim_offset, 0)
        if length := get_utf16_length(trimmed[start:end]):
            entities.append(
                {"offset": get_utf16_length(trimmed[:start]), "length": length} | entity
            )
    return trimmed, entities


def _unescape_html(text: str) -> str:
    """Decode numeric references and the four named ones that Telegram supports."""
    return ESCAPE.sub(lambda escape: html.unescape(escape[0]), text)


def get_utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _convert_offset(text: str, utf16_offset: int) -> int:
    """Return the code point index in text that corresponds to utf16_offset."""
    return len(text.encode("utf-16-le")[: 2 * utf16_offset].decode("utf-16-le", "ignore"))


def _build_parse_error(reason: str) -> ApiError:
    return bad_request(f"can't parse entities: {reason}")
