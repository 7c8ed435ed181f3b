"""The buttons that open the Mini App."""

from typing import NamedTuple

from skullbot.bot.rendering.screen import Button, Screen, WebAppInfo, join_blocks
from skullbot.i18n import Translator
from skullbot.texts.links import LinkKind, create_deep_link


class MiniAppLinks(NamedTuple):
    url: str
    bot_username: str
    has_main_app: bool  # the operator has registered `url` with BotFather

    def create_private_button(self, _: Translator, table_id: str) -> Button:
        return self._create_web_app_button(_format_table_label(_), table_id)

    def create_group_button(self, _: Translator, table_id: str) -> Button:
        url = self._create_group_link(table_id, LinkKind.APP, table_id)
        return Button(_format_table_label(_), url=url)

    def create_tournament_button(self, _: Translator, tournament_id: str) -> Button:
        """For the tournament's message in its group."""
        route = _format_tournament_route(tournament_id)
        url = self._create_group_link(route, LinkKind.TOURNAMENT_APP, tournament_id)
        return Button(_format_tournament_label(_), url=url)

    def render_launcher(self, _: Translator, table_id: str) -> Screen:
        """The reply to a link from a group. Its reader may be a spectator."""
        return _render_launcher(_, self.create_private_button(_, table_id))

    def render_tournament_launcher(self, _: Translator, tournament_id: str) -> Screen:
        route = _format_tournament_route(tournament_id)
        return _render_launcher(_, self._create_web_app_button(_format_tournament_label(_), route))

    def _create_web_app_button(self, label: str, route: str) -> Button:
        """Telegram accepts a `web_app` button only in a private chat."""
        return Button(label, web_app=WebAppInfo(f"{self.url}?table={route}"))

    def _create_group_link(self, route: str, kind: LinkKind, target_id: str) -> str:
        """Without a main app, the link opens the private chat, which replies with a launcher."""
        if self.has_main_app:
            return f"https://t.me/{self.bot_username}?startapp={route}"
        return create_deep_link(self.bot_username, kind, target_id)


def _render_launcher(_: Translator, button: Button) -> Screen:
    return Screen(join_blocks(_, [_("The live table is one tap away.")]), [[button]])


def _format_tournament_route(tournament_id: str) -> str:
    """The deep link's argument is also the route of the tournament's screen."""
    return f"{LinkKind.TOURNAMENT}_{tournament_id}"


def _format_tournament_label(_: Translator) -> str:
    return f"🎴 {_('Open in the app')}"


def _format_table_label(_: Translator) -> str:
    # Translators: a button that opens the game table in the Mini App.
    return f"🎴 {_('Open table')}"
