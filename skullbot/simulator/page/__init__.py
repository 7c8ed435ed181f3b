"""A chat page for the browser: it shows what the bot sent, and sends back commands and taps."""

from .routes import Page

__all__ = ["Page"]
