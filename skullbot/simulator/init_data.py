"""The signed launch data of a Mini App."""

import hmac
from collections.abc import Mapping
from urllib.parse import quote, urlencode


def sign_fields(fields: Mapping[str, str], token: str) -> str:
    """Return fields as a query string, with the `hash` that proves knowledge of token."""
    items = sorted(fields.items())
    check_string = "\n".join(f"{name}={value}" for name, value in items)
    secret_key = hmac.digest(b"WebAppData", token.encode(), "sha256")
    digest = hmac.digest(secret_key, check_string.encode(), "sha256")
    return urlencode([*items, ("hash", digest.hex())], quote_via=quote)
