"""The buttons of a table, other than moves. `screens.table` handles them."""

from functools import cache, lru_cache

from skullbot.i18n import Translator
from skullbot.miniapp.presenter.names import get_player_names
from skullbot.miniapp.presenter.navigation import create_home_action, create_link_action
from skullbot.miniapp.protocol import Action, ActionArea
from skullbot.miniapp.routes import LEAGUE_ROUTE, REVIEW_ROUTE, SCOREBOARD_ROUTE, TOURNAMENT_ROUTE
from skullbot.table.values import TableKind
from skullbot.table.view import Action as Available
from skullbot.table.view import TableView
from skullbot.texts.status import format_cost_of_leaving


def create_lobby_actions(_: Translator, view: TableView, is_invited: bool) -> tuple[Action, ...]:
    actions = [create_home_action(_)]
    if view.seat_index is None:
        if is_invited:
            actions.append(Action("leave", _("Not this time")))
        if Available.JOIN in view.actions and (is_invited or view.kind is TableKind.GROUP):
            actions.append(Action("join", _("Join"), "primary"))
        return tuple(actions)
    if Available.ADD_COMPUTER in view.actions:
        actions.append(Action("add_computer", _("Add computer")))
    if Available.START in view.actions:
        actions.append(Action("start", _("Start"), "primary"))
    if Available.REMOVE_COMPUTER in view.actions:
        index = max([index for index, seat in enumerate(view.seats) if seat.is_computer])
        actions.append(Action("remove_computer", _("Remove computer"), area="menu", seat=index))
    actions += _create_league_actions(_, view)
    return (*actions, *_create_kick_actions(_, view), Action("leave", _("Leave"), "danger", "menu"))


def create_game_actions(_: Translator, view: TableView) -> tuple[Action, ...]:
    actions, available = [create_home_action(_)], view.actions
    if view.tournament:
        route = f"{SCOREBOARD_ROUTE}_{view.tournament.tournament_id}"
        is_idle = view.seat_index is None or not view.game.owned
        area: ActionArea = "dock" if is_idle else "menu"
        actions.append(create_link_action(route, _("Tournament"), area=area))
    if view.seat_index is None:
        return tuple(actions)
    if Available.RETURN in available:
        actions.append(Action("resume", _("I'm back"), "primary"))
    if Available.REMATCH in available:
        actions.append(Action("rematch", _("Rematch"), "primary"))
    if Available.HINT in available:
        actions.append(Action("hint", _("Hint")))
    if Available.AUTO_PASS in available:
        is_selected = view.is_auto_passing
        actions.append(Action(f"auto_pass:{view.game.round}", _("Auto-pass"), selected=is_selected))
    if Available.SHOW_STACK in available:
        actions.append(_create_show_stack_action(_, view, is_in_menu=bool(view.game.stack)))
    if Available.VOTE_TO_END in available:
        vote_id = f"vote:{view.vote_round_number}"
        actions.append(Action(vote_id, _("Vote to end"), area="menu" if view.moves else "dock"))
    if view.seats[view.seat_index].is_present:
        actions += _create_kick_actions(_, view)
        exits = _create_exit_actions(_, view.is_practice, bool(view.game.owned))
        actions += [action for action in exits if action.id != "end" or not view.tournament]
    return tuple(actions)


def create_final_actions(_: Translator, view: TableView) -> tuple[Action, ...]:
    actions = [create_home_action(_)]
    if view.tournament:
        route = f"{TOURNAMENT_ROUTE}_{view.tournament.tournament_id}"
        actions.append(create_link_action(route, _("Tournament"), "primary"))
    if view.seat_index is not None:
        actions += _create_league_actions(_, view)
        if Available.SHOW_STACK in view.actions:
            actions.append(_create_show_stack_action(_, view, is_in_menu=True))
        if Available.REVIEW in view.actions:
            actions.append(create_link_action(f"{REVIEW_ROUTE}_{view.id}", _("Review")))
        if Available.REMATCH in view.actions:
            actions.append(Action("rematch", _("Rematch"), "primary"))
    return tuple(actions)


def _create_league_actions(_: Translator, view: TableView) -> list[Action]:
    link = create_link_action(
        f"{LEAGUE_ROUTE}_{view.id}", _("The group's leaderboard"), area="menu"
    )
    return [link] if view.kind is TableKind.GROUP else []


def _create_show_stack_action(_: Translator, view: TableView, is_in_menu: bool) -> Action:
    action_id, label = f"show_stack:{view.last_finished_round}", _("Show everyone my last stack")
    return Action(action_id, label, area="menu" if is_in_menu else "dock")


def _create_kick_actions(_: Translator, view: TableView) -> list[Action]:
    if view.seat_index != view.host_index:
        return []
    names = get_player_names(view).isolated
    return [
        _create_kick_action(_, key, names[index], index if view.is_lobby else None)
        for key, index in view.get_kickable_seats().items()
        # After the first round, only an admin may remove a present player, with /kick.
        if not view.has_decided_round or view.seats[index].is_away
    ]


@lru_cache(maxsize=8192)
def _create_kick_action(_: Translator, seat_key: str, name: str, seat_index: int | None) -> Action:
    question = _("Remove {name}? They cannot rejoin this table.", name=name)
    label = _("Remove {name}", name=name)
    return Action(f"kick:{seat_key}", label, area="menu", confirmation=question, seat=seat_index)


@cache
def _create_exit_actions(_: Translator, is_practice: bool, has_tiles: bool) -> list[Action]:
    end = Action("end", _("End the table"), "danger", "menu", confirmation=_("End this game?"))
    if is_practice:
        return [end]
    if not has_tiles:
        return [Action("leave", _("Leave"), "danger", "menu")]
    return [end, Action("leave", _("Leave"), "danger", "menu", None, format_cost_of_leaving(_))]
