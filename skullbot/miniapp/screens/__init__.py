"""The registry of screens and actions. Each module contributes its own.

A table's screen is not here: a table id is its route, and a room keeps it current.
"""

from skullbot.miniapp.screens import home, private_lobbies, records, reviews, table, tournaments
from skullbot.miniapp.screens.request import ActionHandler, CardScreen

# By the name in a route: see `routes`.
SCREENS: frozendict[str, CardScreen] = frozendict(
    {**home.SCREENS, **records.SCREENS, **reviews.SCREENS, **tournaments.SCREENS}
)
# By the name in an action id, which is `name` or `name:argument`.
ACTIONS: frozendict[str, ActionHandler] = frozendict(
    {
        **home.ACTIONS,
        **records.ACTIONS,
        **table.ACTIONS,
        **private_lobbies.ACTIONS,
        **tournaments.ACTIONS,
    }
)
