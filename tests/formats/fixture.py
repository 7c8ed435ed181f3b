"""A fixture: every Redis key, and the messages that were on screen, as JSON."""

import json
from base64 import b64decode, b64encode
from itertools import count
from pathlib import Path

import msgspec

from skullbot.simulator import Message
from skullbot.simulator.keyboards import Keyboard
from tests.harness import Player, get_bot_messages

FIXTURE_DIRECTORY = Path(__file__).parent
_READ_COMMANDS = {
    "string": ("GET",),
    "hash": ("HGETALL",),
    "set": ("SMEMBERS",),
    "zset": ("ZRANGE", 0, -1, "WITHSCORES"),
    "list": ("LRANGE", 0, -1),
}
_WRITE_COMMANDS = {"string": "SET", "hash": "HSET", "set": "SADD", "zset": "ZADD", "list": "RPUSH"}


def get_fixture_path(format_version):
    return FIXTURE_DIRECTORY / f"format-{format_version}.json"


def save_fixture(path, sim, redis):
    """Write each key as the command that creates it: Redis and Valkey share no dump format."""
    fixture = {
        "keys": {
            key.decode(): _build_restore_command(redis, key) for key in sorted(redis.scan_iter())
        },
        "chats": [_serialize_chat(chat) for chat in sim.chats.values() if chat.messages],
    }
    path.write_text(json.dumps(fixture, indent=1, ensure_ascii=False) + "\n", "utf-8")


def restore_fixture(path, harness):
    """Load the fixture at `path`, and return its players and group harnesses by name."""
    fixture, restored = json.loads(path.read_text("utf-8")), {}
    for key, (command, *values) in fixture["keys"].items():
        harness.redis.client.execute_command(command, key, *map(_decode_value, values))
    for _ in range(1000):  # skip the tap ids that are stored as idempotency keys
        harness.sim.new_tap()
    for saved in fixture["chats"]:
        if saved["id"] > 0:
            harness.sim.ids = count(saved["id"])
            restored[saved["name"]] = Player(harness, harness.sim.add_user(saved["name"]))
            chat = restored[saved["name"]].chat
            chat.opened = True
        else:
            harness.sim.ids = count(-saved["id"])
            chat = harness.sim.add_group(saved["name"])
            restored[saved["name"]] = harness.add_group(group=chat)
        assert chat.id == saved["id"]
        for message_id, text, keyboard in saved["messages"]:
            chat.message_ids = count(message_id)
            buttons = msgspec.json.decode(keyboard, type=Keyboard)
            chat.add(Message(chat, harness.sim.bot, text, keyboard=buttons))
    return restored


def _serialize_chat(chat):
    chat_json = chat.to_json()
    messages = [
        (message.id, message.text, msgspec.json.encode(message.keyboard).decode())
        for message in get_bot_messages(chat)[-2:]
    ]
    return {
        "id": chat.id,
        "name": chat_json.get("title") or chat_json["first_name"],
        "messages": messages,
    }


def _build_restore_command(redis, key):
    key_type = redis.type(key).decode()
    name, *arguments = _READ_COMMANDS[key_type]
    # EVAL bypasses the client's response parsing, so the reply stays a flat list.
    values = redis.eval("return redis.call(unpack(ARGV))", 0, name, key, *arguments)
    values = {"string": [values], "zset": values[::-1]}.get(key_type, values)
    return [_WRITE_COMMANDS[key_type], *map(_encode_value, values)]


def _encode_value(value):
    if value.isascii() and value.decode().isprintable():
        return value.decode()
    return {"base64": b64encode(value).decode()}


def _decode_value(value):
    return value if isinstance(value, str) else b64decode(value["base64"])
