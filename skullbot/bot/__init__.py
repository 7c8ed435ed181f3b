"""The chat front end: receives Telegram updates, and keeps boards and panels up to date."""
