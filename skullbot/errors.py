"""Errors that every layer may raise or catch."""


class StartupError(Exception):
    """The bot cannot start. The message is the one line that the operator reads."""


class DirectoryLockedError(StartupError):
    """Another process uses the embedded server's data directory."""


class StoreUnavailableError(Exception):
    """Redis is unreachable or rejects writes. The command may or may not have been executed."""
