"""A local Telegram: a Bot API server, and a Python API for users, chats and faults."""

from .calls import Call
from .chats import Chat, PrivateChat
from .groups import Group
from .keyboards import Button
from .limits import Limits
from .messages import Message
from .server import Simulator
from .taps import Tap
from .users import User

__all__ = [
    "Button",
    "Call",
    "Chat",
    "Group",
    "Limits",
    "Message",
    "PrivateChat",
    "Simulator",
    "Tap",
    "User",
]
