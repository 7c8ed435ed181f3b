"""The URL with which a client opens a Mini App."""

import json
from urllib.parse import quote, urlencode, urlsplit

CLIENT_VERSION = "8.0"
CLIENT_PLATFORM = "weba"
# The light and the dark value of each theme parameter.
THEME_COLORS = frozendict(
    bg_color=("#ffffff", "#18222e"),
    secondary_bg_color=("#eff2f6", "#0f1721"),
    section_bg_color=("#ffffff", "#18222e"),
    header_bg_color=("#ffffff", "#18222e"),
    bottom_bar_bg_color=("#eff2f6", "#232f3e"),
    section_separator_color=("#dde3ea", "#263241"),
    text_color=("#141a22", "#eef3f8"),
    hint_color=("#5f6c7b", "#93a3b5"),
    subtitle_text_color=("#5f6c7b", "#93a3b5"),
    link_color=("#1d6bc7", "#6db5f7"),
    accent_text_color=("#1d6bc7", "#6db5f7"),
    section_header_text_color=("#1d6bc7", "#6db5f7"),
    destructive_text_color=("#cc3b3b", "#ff7b7b"),
    button_color=("#2573cf", "#2f74c4"),
    button_text_color=("#ffffff", "#ffffff"),
)


def get_theme_params(*, dark: bool) -> dict[str, str]:
    return {name: colors[dark] for name, colors in THEME_COLORS.items()}


def build_launch_url(url: str, init_data: str, start_param: str | None, *, dark: bool) -> str:
    """Append the launch parameters to url's fragment, and start_param to its query."""
    launch_params = {
        "tgWebAppData": init_data,
        "tgWebAppVersion": CLIENT_VERSION,
        "tgWebAppPlatform": CLIENT_PLATFORM,
        "tgWebAppThemeParams": json.dumps(get_theme_params(dark=dark), separators=(",", ":")),
    }
    parts = urlsplit(url)
    start_query = urlencode({"tgWebAppStartParam": start_param}) if start_param else ""
    return parts._replace(
        query=_join_queries(parts.query, start_query),
        fragment=_join_queries(parts.fragment, urlencode(launch_params, quote_via=quote)),
    ).geturl()


def _join_queries(*queries: str) -> str:
    return "&".join(filter(None, queries))
