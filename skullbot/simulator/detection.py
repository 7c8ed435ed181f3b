"""The entities that Telegram detects in any text, with no markup.

The patterns follow the behaviour of TDLib. They match more than Telegram does in two cases: any
alphabetic top-level domain counts, and the rule for phone numbers, which is unpublished, is broad.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

_ASCII_WORD = "[A-Za-z0-9_]"
_TAG_CHARACTER = r"[\w\u200c\u00b7\u0d80-\u0dff]"
_USERNAME_SUFFIX = rf"(?:@{_ASCII_WORD}{{3,32}})?"
# General Punctuation ends a URL, except for the two zero-width joiners and the dashes.
_URL_TERMINATORS = r"\s\u2000-\u200b\u200e\u200f\u2016-\u206f"
_LABEL_CHARACTER = rf"(?:[A-Za-z0-9_~-]|[^\x00-\xbf{_URL_TERMINATORS}])"
_PATH_CHARACTER = rf'[^{_URL_TERMINATORS}<>"«»]'
_PATH = rf"(?:[/?#]{_PATH_CHARACTER}*(?<![.:;,('?!`)]))?"
_OCTET = r"(?:25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])"
# A capitalized last label is the start of a sentence, as in "Mr.Smith".
_TOP_LEVEL_DOMAIN = r"(?![A-ZА-Я][a-zа-я]+(?!\w))(?:xn--[a-z0-9]{2,}|[^\W\d_]{2,})"
_HOST = rf"(?:(?:{_LABEL_CHARACTER}{{1,63}}+\.)+{_TOP_LEVEL_DOMAIN}|{_OCTET}(?:\.{_OCTET}){{3}})"


class Detector(NamedTuple):
    entity_type: str
    # Every match contains a match of trigger, which is much faster to search for.
    trigger: str
    pattern: str


# Of two matches with the same range, the one whose detector is listed first is used.
DETECTORS = (
    Detector("mention", "@", rf"(?<!\w)@(?:{_ASCII_WORD}{{4,32}}|(?i:gif|vid|pic))(?!\w)"),
    Detector(
        "bot_command",
        "/",
        rf"(?<![\w/<>])/{_ASCII_WORD}{{1,64}}+(?:@{_ASCII_WORD}{{3,32}}|(?!@))(?![\w/<>])",
    ),
    Detector(
        "hashtag",
        "#",
        rf"(?<!{_TAG_CHARACTER})#(?=[\d_\u200c\u00b7]*+[^\W\d_]){_TAG_CHARACTER}++"
        rf"{_USERNAME_SUFFIX}(?!#)",
    ),
    Detector(
        "cashtag",
        r"\$",
        rf"(?<!{_TAG_CHARACTER}|\$)\$(?:1INCH|[A-Z]{{1,8}})(?!{_TAG_CHARACTER}|\$)",
    ),
    Detector(
        "email",
        "@",
        r"(?a)(?<![\w.+-])[\w.+-]*[\w-]@(?:[A-Za-z0-9][\w-]*\.){1,6}[A-Za-z]{2,8}(?!\w)",
    ),
    Detector("url", "://", rf"(?i:https?|ftp|tg|ton)://{_PATH_CHARACTER}+(?<![.:;,('?!`)])"),
    Detector("url", r"\.\S", rf"(?<![\w/#@]){_HOST}(?![\w-])(?::[0-9]{{1,5}})?{_PATH}"),
    Detector(
        "phone_number",
        r"[0-9]{3}|\+[0-9]",
        r"(?<![\w+])(?:\+[0-9](?:[ ()-]{0,2}[0-9]){6,14}|[0-9]{7,}|[0-9]{3}-[0-9]{3}-[0-9]{4})"
        r"(?!\w)",
    ),
)
_COMPILED_DETECTORS = tuple(
    (entity_type, re.compile(trigger), re.compile(pattern))
    for entity_type, trigger, pattern in DETECTORS
)


def detect_entities(text: str) -> Iterator[tuple[int, int, str]]:
    """Yield (start, end, entity type) in code points. Of overlapping matches, the first is used."""
    matches = [
        (*match.span(), entity_type)
        for entity_type, trigger, pattern in _COMPILED_DETECTORS
        if trigger.search(text)
        for match in pattern.finditer(text)
    ]
    previous_end = 0
    for start, end, entity_type in sorted(matches, key=lambda match: (match[0], -match[1])):
        if start >= previous_end:
            previous_end = end
            yield start, end, entity_type
