"""Validation of initData, the signed query string that Telegram passes to a Mini App."""

import hmac
from urllib.parse import parse_qsl

import msgspec
from msgspec import Struct

MAX_AGE_SECONDS = 24 * 60 * 60
MAX_CLOCK_SKEW_SECONDS = 5 * 60
MAX_INIT_DATA_LENGTH = 4096


class InvalidInitDataError(Exception):
    """The message never quotes initData, which is a credential until it expires."""


class WebAppUser(Struct, frozen=True):
    id: int
    first_name: str = ""
    language_code: str | None = None


def derive_secret_key(bot_token: str) -> bytes:
    return hmac.digest(b"WebAppData", bot_token.encode(), "sha256")


def validate_init_data(init_data: str, secret_key: bytes, now: float) -> WebAppUser:
    """Return the user in init_data if secret_key signed it within MAX_AGE_SECONDS of now.

    Raises InvalidInitDataError otherwise. now is a Unix time in seconds.
    """
    fields = _parse_fields(init_data)
    received_hash = fields.pop("hash", "")
    check_string = "\n".join(f"{name}={value}" for name, value in sorted(fields.items()))
    expected_hash = hmac.digest(secret_key, check_string.encode(), "sha256").hex()
    # compare_digest raises TypeError for a non-ASCII str, so compare bytes.
    if not hmac.compare_digest(received_hash.encode(), expected_hash.encode()):
        raise InvalidInitDataError("hash does not match the other fields")

    try:
        auth_date = int(fields["auth_date"])
        user = msgspec.json.decode(fields["user"], type=WebAppUser)
    except KeyError, ValueError, msgspec.DecodeError:
        raise InvalidInitDataError("auth_date or user is missing or malformed") from None
    if not now - MAX_AGE_SECONDS <= auth_date <= now + MAX_CLOCK_SKEW_SECONDS:
        raise InvalidInitDataError(f"auth_date {auth_date} is out of range at time {now:.0f}")
    return user


def _parse_fields(init_data: str) -> dict[str, str]:
    if len(init_data) > MAX_INIT_DATA_LENGTH:
        raise InvalidInitDataError(f"init_data exceeds {MAX_INIT_DATA_LENGTH} characters")
    try:
        init_data.encode()  # rejects lone surrogates
        pairs = parse_qsl(init_data, keep_blank_values=True, strict_parsing=True, errors="strict")
    except ValueError:
        raise InvalidInitDataError("init_data is not a UTF-8 query string") from None
    fields = dict(pairs)
    if len(fields) != len(pairs):
        raise InvalidInitDataError("init_data repeats a field name")
    # With a separator inside a field, different sets of fields would share one check string.
    if any("=" in name or "\n" in name or "\n" in value for name, value in pairs):
        raise InvalidInitDataError("a field of init_data contains a separator")
    return fields
