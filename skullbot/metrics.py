"""Prometheus metrics. No label contains an id, a name or a tile."""

from prometheus_client import Counter, Gauge, Histogram

_LATENCY_BUCKETS = (0.01, 0.025, 0.05, 0.1, 0.2, 0.5, 1.2, 2.5, 4.5, 10, 30)

MOVES = Counter("skullbot_moves", "Moves saved", ["by"])
USER_MOVES = MOVES.labels("person")
AUTOMATIC_MOVES = MOVES.labels("bot")
RATE_LIMITED = Counter("skullbot_rate_limited", "Calls that Telegram answered with 429")
FAULTS = Counter("skullbot_faults", "Unexpected exceptions and corrupt tables")
HEALTHY = Gauge("skullbot_healthy", "1 if /healthz answers 200, else 0")
LIVE_TABLES = Gauge("skullbot_live_tables", "Open lobbies and games, over all workers")
TAP_SECONDS = Histogram(
    "skullbot_tap_seconds", "From receiving a tap to its delivered toast", buckets=_LATENCY_BUCKETS
)
PROMPT_SECONDS = Histogram(
    "skullbot_prompt_seconds",
    "From a turn's start to its delivered prompt",
    buckets=_LATENCY_BUCKETS,
)
SCHEDULE_LAG_SECONDS = Histogram(
    "skullbot_agenda_lag_seconds", "From a table being due to its lease", buckets=_LATENCY_BUCKETS
)
GAMES_STARTED = Counter("skullbot_games_started", "Games started", ["kind"])
GAMES_FINISHED = Counter("skullbot_games_finished", "Games that ended with a winner", ["kind"])
TIMEOUTS = Counter("skullbot_timeouts", "Turns that timed out")
SOCKETS = Gauge("skullbot_sockets", "Authenticated Mini App sockets on this worker")
MATCH_QUEUE_SIZE = Gauge(
    "skullbot_match_queue_size", "Users waiting for a quick match, over all workers"
)
