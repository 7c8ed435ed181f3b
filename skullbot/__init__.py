"""The bluffing game Skull as a Telegram bot."""
