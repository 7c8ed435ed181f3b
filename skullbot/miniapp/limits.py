"""The Mini App's limits. Those that count sockets apply to each worker."""

AUTH_TIMEOUT_SECONDS = 5
PING_INTERVAL_SECONDS = 10  # of silence; the pong is due within half of that
CLOSE_TIMEOUT_SECONDS = 1
LOAD_TIMEOUT_SECONDS = 5

MAX_FRAME_BYTES = 8192
MAX_FRAMES_PER_SECOND = 10  # an accepted move does not count
MAX_FRAME_BURST = 40
MAX_UNSENT_BYTES = 128 * 1024  # in the process; the kernel's buffer is limited to the same

MAX_SOCKETS = 20_000
MAX_UNAUTHENTICATED_SOCKETS = 2000
MAX_SOCKETS_PER_USER = 8
MAX_SPECTATORS_PER_TABLE = 200

REACTION_INTERVAL_SECONDS = 2
