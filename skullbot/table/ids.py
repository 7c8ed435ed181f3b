"""The ids of tables and tournaments. They are in sent buttons and links."""

import re
import secrets

ID_BYTES = 6
ID_PATTERN = re.compile(f"[0-9a-f]{{{2 * ID_BYTES}}}")


def create_id() -> str:
    return secrets.token_hex(ID_BYTES)


def is_valid_id(text: str) -> bool:
    return ID_PATTERN.fullmatch(text) is not None
