import hmac
from urllib.parse import urlencode

import pytest
lazy from aiogram.utils.web_app import check_webapp_signature

from skullbot.miniapp.auth import (
    MAX_AGE_SECONDS,
    MAX_CLOCK_SKEW_SECONDS,
    MAX_INIT_DATA_LENGTH,
    InvalidInitDataError,
    WebAppUser,
    derive_secret_key,
    validate_init_data,
)

BOT_TOKEN = "42:TEST"
SECRET_KEY = derive_secret_key(BOT_TOKEN)
AUTH_DATE = 1_800_000_000
UNSIGNED_VECTOR = (
    "auth_date=1800000000&chat_instance=-42&chat_type=supergroup&signature=c2ln"
    "&start_param=36359f17ae4b"
    "&user=%7B%22id%22%3A42%2C%22first_name%22%3A%22A%20%2B%20%5C%2F%20%C3%A9%22%7D"
)
VECTOR_HASH = "0f05d92ab3c55b860f147e67083f0ca341c1d8a12994efe7ffe9a8b8bd9106fb"
VECTOR = f"{UNSIGNED_VECTOR}&hash={VECTOR_HASH}"


def sign_fields(**fields):
    check_string = "\n".join(f"{name}={value}" for name, value in sorted(fields.items()))
    digest = hmac.digest(SECRET_KEY, check_string.encode(), "sha256")
    return urlencode({**fields, "hash": digest.hex()})


def test_accepts_vector_that_aiogram_accepts():
    assert check_webapp_signature(BOT_TOKEN, VECTOR)
    expected = WebAppUser(42, "A + / é")
    assert validate_init_data(VECTOR, SECRET_KEY, AUTH_DATE) == expected


def test_accepts_unknown_and_empty_fields_in_any_order():
    user = '{"id":7,"language_code":"ar","allows_write_to_pm":true,"is_premium":true}'
    init_data = sign_fields(user=user, unknown="", auth_date=AUTH_DATE)
    expected = WebAppUser(7, language_code="ar")
    assert validate_init_data(init_data, SECRET_KEY, AUTH_DATE) == expected


def test_rejects_key_of_another_bot():
    with pytest.raises(InvalidInitDataError, match="hash"):
        validate_init_data(VECTOR, derive_secret_key("43:TEST"), AUTH_DATE)


@pytest.mark.parametrize("age_seconds", [MAX_AGE_SECONDS, -MAX_CLOCK_SKEW_SECONDS])
def test_accepts_age_at_limit(age_seconds):
    assert validate_init_data(VECTOR, SECRET_KEY, AUTH_DATE + age_seconds).id == 42


@pytest.mark.parametrize("age_seconds", [MAX_AGE_SECONDS + 1, -MAX_CLOCK_SKEW_SECONDS - 1])
def test_rejects_age_beyond_limit(age_seconds):
    with pytest.raises(InvalidInitDataError, match="out of range"):
        validate_init_data(VECTOR, SECRET_KEY, AUTH_DATE + age_seconds)


INVALID_INPUTS = {
    "empty": ("", "hash"),
    "no hash": (UNSIGNED_VECTOR, "hash"),
    "truncated hash": (VECTOR[:-1], "hash"),
    "non-ASCII hash": (f"{UNSIGNED_VECTOR}&hash={'é' * 64}", "hash"),
    "changed user": (VECTOR.replace("%3A42", "%3A43"), "hash"),
    "added field": (f"{VECTOR}&extra=", "hash"),
    "removed field": (VECTOR.replace("&signature=c2ln", ""), "hash"),
    "repeated user": (f"user=%7B%22id%22%3A1%7D&{VECTOR}", "repeats"),
    "repeated hash": (f"{VECTOR}&hash={VECTOR_HASH}", "repeats"),
    "merged fields": (VECTOR.replace("&start_param=", "%0Astart_param%3D"), "separator"),
    "no equals sign": ("text", "query string"),
    "invalid UTF-8": (f"{UNSIGNED_VECTOR}&hash=%FF", "query string"),
    "lone surrogate": (f"{UNSIGNED_VECTOR}&hash=\ud800", "query string"),
    "too long": (f"{VECTOR}&extra={'x' * MAX_INIT_DATA_LENGTH}", "exceeds"),
    "no user": (sign_fields(auth_date=AUTH_DATE), "malformed"),
    "no auth_date": (sign_fields(user='{"id":7}'), "malformed"),
    "auth_date is not an integer": (sign_fields(user='{"id":7}', auth_date="nan"), "malformed"),
    "user is not JSON": (sign_fields(user="{", auth_date=AUTH_DATE), "malformed"),
    "user id is a string": (sign_fields(user='{"id":"7"}', auth_date=AUTH_DATE), "malformed"),
}


@pytest.mark.parametrize(("init_data", "message"), INVALID_INPUTS.values(), ids=INVALID_INPUTS)
def test_rejects_invalid_input_without_quoting_it(init_data, message):
    with pytest.raises(InvalidInitDataError, match=message) as error:
        validate_init_data(init_data, SECRET_KEY, AUTH_DATE)
    assert VECTOR_HASH[:16] not in str(error.value)
