"""What the baseline does for a tap, apart from calling Telegram."""

import os

from redis.asyncio import Redis

from benchmarks.baselines.edits import get_edit_count

TOKEN = os.environ["SKULLBOT_TOKEN"]
API_URL = os.environ["SKULLBOT_API_URL"]
CALLS_PER_TAP = float(os.environ["SKULLBOT_CALLS_PER_TAP"])
STATE_BYTES = 1024
TOAST = "You bid 3."
BOARD = """💀 <b>Round 3</b> · bidding

🐺 Ann ⭐ ⬛⬛ · 4 tiles · bid 3
🐍 Bo ⬛ · 3 tiles · passed
🦅 Cy ⬛⬛ · 2 tiles
🐻 Dara ⬛ · 4 tiles
🦊 Emil ⬛ · 4 tiles
🐗 Fatima ⬛ · 3 tiles

Ann bids 3 of 8. Bo passes.

👉 <b>Cy</b>, raise or pass. Move {move}"""
KEYBOARD = [
    [(f"Bid {count}", f"m:0123456789ab:3.bid{count}.0") for count in range(4, 8)],
    [("Pass", "m:0123456789ab:3.pass.0")],
]

_redis = Redis.from_url(os.environ["SKULLBOT_REDIS_URL"])


async def render_next_board(chat: int) -> tuple[str, int]:
    """Count a move in the chat's stored state. Return a text, and how many messages to edit."""
    move = int.from_bytes((await _redis.get(f"state:{chat}") or b"")[:8]) + 1
    await _redis.set(f"state:{chat}", move.to_bytes(8).ljust(STATE_BYTES))
    return BOARD.format(move=move), get_edit_count(move, CALLS_PER_TAP)
