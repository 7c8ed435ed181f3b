"""The actions that lead to another screen."""

from functools import cache

from skullbot.i18n import Translator
from skullbot.miniapp.protocol import Action, ActionArea, ActionStyle
from skullbot.miniapp.routes import HOME_ROUTE


def create_link_action(
    route: str, label: str, style: ActionStyle = "default", area: ActionArea = "dock"
) -> Action:
    return Action(f"go:{route}", label, style, area)


def create_back_action(route: str, label: str) -> Action:
    return create_link_action(route, label, area="back")


@cache
def create_home_action(_: Translator) -> Action:
    """The back button."""
    return create_back_action(HOME_ROUTE, _("Your tables"))
