"""Constructs the Mini App front end."""

from skullbot.app.core import Core
from skullbot.bot.handlers.admins import AdminChecker
from skullbot.miniapp.rooms import RoomRegistry
from skullbot.miniapp.screens.request import Dependencies
from skullbot.miniapp.server import MiniAppServer
from skullbot.miniapp.static_files import StaticFiles
from skullbot.services.table_feed import TableFeed
from skullbot.store.reactions import ReactionChannel
from skullbot.table.values import Frontend


def create_miniapp(core: Core, url: str, bot_username: str, admins: AdminChecker) -> MiniAppServer:
    settings, services = core.settings, core.services
    feed = TableFeed(core.tables, lambda: core.outages.get_outage_ends(core.get_time()))
    core.bus.add_subscriber(feed)
    dependencies = Dependencies(
        services,
        bot_username,
        settings.think_seconds,
        core.get_time,
        admins.is_admin,
        admins.is_member,
    )
    reactions = ReactionChannel(core.connection)
    server = core.input_sources[Frontend.APP] = MiniAppServer(
        dependencies,
        RoomRegistry(feed, services.games, core.watchers, reactions, bot_username),
        StaticFiles(url, settings.simulator_url),
        settings.token.get_secret_value(),
    )
    return server
