"""A route names a screen: a table id, or a name with an optional `_argument`.

These characters are valid in a `startapp` link too. Anyone can write a route, so it grants nothing.
"""

HOME_ROUTE = "home"
STATS_ROUTE = "stats"
HISTORY_ROUTE = "history"  # the argument is a page index
REVIEW_ROUTE = "review"  # a finished table's id
LEAGUE_ROUTE = "top"  # the id of a table in the group
# Each takes a tournament's id. The first leads on to the user's table, once they have one.
TOURNAMENT_ROUTE, SCOREBOARD_ROUTE = "tournament", "scoreboard"


def parse_route(route: str) -> tuple[str, str]:
    """Return the screen's name and its argument."""
    name, _, argument = route.partition("_")
    return name or HOME_ROUTE, argument
