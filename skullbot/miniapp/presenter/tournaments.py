"""A tournament's cards: the sign-up, the scoreboard and the champion."""

from skullbot.i18n import Translator
from skullbot.miniapp.presenter.names import isolate_direction
from skullbot.miniapp.presenter.navigation import create_home_action, create_link_action
from skullbot.miniapp.protocol import Action, Card, CardRow, CardSection, Content, OptionRow
from skullbot.miniapp.routes import HOME_ROUTE, TOURNAMENT_ROUTE
from skullbot.table.names import disambiguate_names
from skullbot.texts import tournaments as texts
from skullbot.tournament.model import Status, Tournament
from skullbot.tournament.sign_up import DELAY_CHOICES_SECONDS
from skullbot.tournament.snapshot import TournamentSnapshot


def create_tournament_row(_: Translator, tournament: Tournament) -> CardRow:
    """For the home screen."""
    link = create_link_action(f"{TOURNAMENT_ROUTE}_{tournament.id}", "")
    return CardRow(tournament.title, texts.format_heading(_, tournament), "🏁", action=link)


def create_tournament_content(_: Translator, snapshot: TournamentSnapshot, user_id: int) -> Content:
    tournament, actions = snapshot.tournament, [create_home_action(_)]
    labels = disambiguate_names(tuple([entrant.name for entrant in tournament.entrants]))
    names = [isolate_direction(label) for label in labels]
    options: tuple[OptionRow, ...] = ()
    match tournament.status:
        case Status.SIGN_UP:
            card = _create_sign_up_card(_, names, tournament)
            actions += _create_sign_up_actions(_, tournament, user_id)
            if user_id == tournament.organizer_id:
                options = _create_option_rows(_, tournament)
        case Status.PLAYING:
            card = _create_scoreboard_card(_, names, snapshot, user_id)
        case Status.FINISHED:
            card = _create_champion_card(_, names, snapshot, user_id)
        case _:
            card = Card(
                texts.format_heading(_, tournament), texts.format_ending(_, tournament), "logo"
            )
    if tournament.is_open:  # offered to all, because finding the admins needs a call to Telegram
        label = _("Cancel the tournament")
        actions.append(
            Action(
                f"cancel_tournament:{tournament.id}", label, "danger", "menu", confirmation=label
            )
        )
    else:
        actions.append(create_link_action(HOME_ROUTE, _("Your tables")))
    return Content(card=card, actions=tuple(actions), options=options)


def _create_sign_up_card(_: Translator, names: list[str], tournament: Tournament) -> Card:
    notes = (
        texts.format_introduction(_),
        texts.format_minimum(_, tournament),
        "" if tournament.starts_at else texts.format_unscheduled(_),
    )
    return Card(
        texts.format_heading(_, tournament),
        isolate_direction(tournament.title),
        "logo",
        local_time=tournament.starts_at or None,
        sections=(
            CardSection(texts.format_entrant_count(_, tournament), lines=(", ".join(names),)),
            CardSection(lines=tuple(filter(None, notes))),
        ),
    )


def _create_sign_up_actions(_: Translator, tournament: Tournament, user_id: int) -> list[Action]:
    actions = [Action(f"sign_up:{tournament.id}", _("Join"), "primary")]
    if user_id in tournament.user_ids:
        actions = [Action(f"withdraw:{tournament.id}", _("Leave"))]
    if user_id == tournament.organizer_id:
        actions.append(Action(f"start_tournament:{tournament.id}", _("Start"), "primary"))
    return actions


def _create_option_rows(_: Translator, tournament: Tournament) -> tuple[OptionRow, ...]:
    delays = [
        Action(f"delay:{tournament.id}.{seconds}", texts.format_delay(_, seconds), selected=False)
        for seconds in DELAY_CHOICES_SECONDS
    ]
    is_weekly, label = tournament.is_weekly, _("Every week")
    weekly = Action(f"weekly:{tournament.id}.{int(not is_weekly)}", label, selected=is_weekly)
    # Translators: labels buttons such as "15 min" and "1 day".
    return OptionRow(_("Start in"), tuple(delays)), OptionRow(label, (weekly,))


def _create_scoreboard_card(
    _: Translator, names: list[str], snapshot: TournamentSnapshot, user_id: int
) -> Card:
    stage, entrants, rows = snapshot.stage, snapshot.tournament.entrants, []
    for number, table in enumerate(stage.tables, 1):
        view = snapshot.views.get(table.id)
        rows.append(
            CardRow(
                texts.format_table_name(_, stage, number),
                texts.format_standings(names, snapshot, table),
                "✅" if table.placings else "👀",
                cells=(_("Round {number}", number=view.game.round),) if view else (),
                is_highlighted=any(entrants[i].user_id == user_id for i in table.entrant_indexes),
                action=create_link_action(table.id, "") if view else None,
            )
        )
    return Card(
        texts.format_heading(_, snapshot.tournament),
        texts.format_stage_rule(_, snapshot),
        sections=(CardSection(rows=tuple(rows)), *_create_highlights(_, names, snapshot)),
    )


def _create_champion_card(
    _: Translator, names: list[str], snapshot: TournamentSnapshot, user_id: int
) -> Card:
    final, entrants = snapshot.stage.tables[0], snapshot.tournament.entrants
    rows = [
        CardRow(
            names[placing.entrant_index],
            rank=str(rank),
            gang=final.entrant_indexes.index(placing.entrant_index),
            is_highlighted=entrants[placing.entrant_index].user_id == user_id,
        )
        for rank, placing in enumerate(final.placings, 1)
    ]
    return Card(
        texts.format_champion(_, names, snapshot),
        texts.format_turnout(_, snapshot.tournament),
        "trophy",
        rows[0].gang,
        sections=(CardSection(rows=tuple(rows)), *_create_highlights(_, names, snapshot)),
    )


def _create_highlights(
    _: Translator, names: list[str], snapshot: TournamentSnapshot
) -> list[CardSection]:
    lines = tuple(texts.format_highlights(_, names, snapshot))
    return [CardSection(lines=lines)] if lines else []
