"""Properties of frame parsing and initData, and the page's copy of the protocol."""

import json
import re
from contextlib import suppress
from typing import get_args
from urllib.parse import parse_qsl, urlencode

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skullbot.miniapp import auth, protocol
from skullbot.miniapp.frame_socket import InvalidFrameError, parse_frame
from skullbot.miniapp.presenter.viewer import parse_app_move_id
from skullbot.miniapp.static_files import STATIC_DIRECTORY
from skullbot.table.errors import RejectedError

SEEDED = settings(derandomize=True, max_examples=100, deadline=None, database=None)
CLIENT_FRAME_TYPES = get_args(protocol.ClientFrame.__value__)
SECRET_KEY, NOW = auth.derive_secret_key("42:TEST"), 1_800_000_000
INIT_DATA = (
    "auth_date=1800000000&chat_instance=-42&chat_type=supergroup&signature=c2ln"
    "&start_param=36359f17ae4b&user=%7B%22id%22%3A42%2C%22first_name%22%3A%22A%20%2B%20%5C%2F"
    "%20%C3%A9%22%7D&hash=0f05d92ab3c55b860f147e67083f0ca341c1d8a12994efe7ffe9a8b8bd9106fb"
)
JSON_VALUES = st.none() | st.booleans() | st.integers() | st.text() | st.lists(st.floats())
JSON_FRAMES = st.fixed_dictionaries(
    {"type": st.sampled_from([t.__struct_config__.tag for t in CLIENT_FRAME_TYPES])},
    optional=dict.fromkeys(("id", "init_data", "table", "index", "visible"), JSON_VALUES),
)


@SEEDED
@given(st.binary() | JSON_FRAMES.map(lambda frame: json.dumps(frame).encode()))
def test_a_message_is_a_frame_or_is_invalid(data):
    with suppress(InvalidFrameError):
        frame = parse_frame(data)
        assert parse_frame(msgspec.json.encode(frame)) == frame
        assert frame.__struct_config__.tag == json.loads(data)["type"]


@pytest.mark.parametrize("data", [b'{"x":' + b"[" * 8000, b'{"type":"move","id":"\xff"}'])
def test_deep_nesting_and_invalid_utf8_are_invalid(data):
    with pytest.raises(InvalidFrameError):
        parse_frame(data)


@SEEDED
@given(st.text() | st.text("0123.:bidpas-").map("abc:1:".__add__))
def test_a_move_id_is_for_its_table_and_seat_or_is_rejected(move_id):
    with suppress(RejectedError):
        parse_app_move_id(move_id, "abc", 1)
        assert move_id.startswith("abc:1:")


@SEEDED
@given(st.integers(0, len(INIT_DATA)), st.integers(0, 3), st.text(max_size=3))
def test_edited_init_data_is_valid_only_if_its_fields_are_unchanged(index, length, inserted):
    edited = INIT_DATA[:index] + inserted + INIT_DATA[index + length :]
    with suppress(auth.InvalidInitDataError):
        auth.validate_init_data(edited, SECRET_KEY, NOW)
        assert dict(parse_qsl(edited)) == dict(parse_qsl(INIT_DATA))


@SEEDED
@given(st.permutations(parse_qsl(INIT_DATA)))
def test_the_order_and_encoding_of_init_data_do_not_matter(fields):
    assert auth.validate_init_data(urlencode(fields), SECRET_KEY, NOW).id == 42


def test_the_page_declares_the_same_frames():
    source = (STATIC_DIRECTORY / "js/protocol.js").read_text()
    declared = {
        name: {field: bool(mark) for field, mark in re.findall(r"(\w+)(\??):", body)}
        for body, name in re.findall(r"@typedef \{\{(.*?)\}\} (\w+)", source, re.DOTALL)
    }
    expected = {}
    for name, struct in vars(protocol).items():
        if isinstance(struct, type) and issubclass(struct, protocol._Part) and name[0] != "_":
            expected[name] = {f.name: not f.required for f in msgspec.structs.fields(struct)}
            if tag := struct.__struct_config__.tag:
                expected[name]["type"] = False
                assert re.search(rf'\{{type: "{tag}"[^@]*?\}}\}} {name}', source)
    assert declared == expected
    for name, code in re.findall(r"([A-Z_]+): (\d{4})", source):
        assert protocol.CloseCode[name] == int(code)
    for literal in (protocol.Face, protocol.TileSide, protocol.TablePhase):
        assert all(f'"{value}"' in source for value in get_args(literal.__value__))
