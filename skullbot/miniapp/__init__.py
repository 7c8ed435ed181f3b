"""The Telegram Mini App: its page, its WebSocket protocol and its authentication."""
