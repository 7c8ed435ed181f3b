import re

import pytest

from skullbot.i18n import LANGUAGE_NAMES, get_translator
from skullbot.table.lobby import COMPUTER_NAMES
from tests.harness import get_bot_messages, wait_for_message, wait_until
from tests.languages.test_catalogs import TRANSLATED_CODES, get_plural_forms, load_catalog

TELEGRAM_LANGUAGE_CODES = {"pt-BR": "pt-br", "zh-Hans": "zh-hans"}


def extract_words(text):
    return set(re.findall(r"(?<![/{\w])[A-Za-z]{3,}(?!\w)", text))


@pytest.mark.parametrize("code", TRANSLATED_CODES)
@pytest.mark.publishes_profile
async def test_full_session_has_no_untranslated_text(harness, code):
    telegram_code = TELEGRAM_LANGUAGE_CODES.get(code, code)
    ann = await harness.add_player("Ann", language=telegram_code, admin=True)
    players = await harness.start_game(
        ann, await harness.add_player("Bob", language=telegram_code), computers=1
    )
    await harness.play_until_game_over(players)
    for command in ("/rules", "/help", "/stats", "/top", "/settings", "/leave"):
        ann.say(command)
    ann.say("/practice", ann.chat)
    await harness.wait_until_idle()
    await ann.tap_button(ann.panel, ann.panel.buttons[-1])  # the hint
    assert (
        ann.user.menu(harness.group)["newgame"]
        == get_translator(code)("Open a table")
        != "Open a table"
    )

    text_calls = [call for call in harness.sim.calls if "text" in call.params]
    assert {call.status for call in text_calls} == {200}, "the simulator rejects an overlong toast"
    keyboards = [
        call.params.get("reply_markup", {}).get("inline_keyboard", []) for call in text_calls
    ]
    texts = [re.sub("<.*?>", "", call.params["text"]) for call in text_calls]
    texts += [button["text"] for keyboard in keyboards for row in keyboard for button in row]
    translated = " ".join(
        text for message in load_catalog(code) for text in get_plural_forms(message.string)
    )
    allowed_words = extract_words(translated) | {
        "Ann",
        "Bob",
        "The",
        "Crown",
        "UTC",
        *COMPUTER_NAMES,
    }
    assert extract_words(" ".join(texts)) <= allowed_words and not re.search("[{}]", "".join(texts))


async def test_panel_uses_user_language_and_board_uses_group_language(harness):
    hans, olga = (
        await harness.add_player("Hans", language="de"),
        await harness.add_player("Olga", language="ru"),
    )
    tom = await harness.add_player("Tom", language="xx")
    await harness.start_game(hans, olga, tom)
    await harness.wait_for_board_text(get_translator("de")("Round {number}", number=1))
    await wait_for_message(olga.chat, get_translator("ru")("Your turn"))
    await wait_for_message(tom.chat, "Your turn")


async def test_language_command_overrides_user_and_group_language(harness):
    ann, bo, _cy = await harness.start_game(await harness.add_player("Ann", admin=True), "Bo", "Cy")
    panel = await wait_for_message(bo.chat, "Your turn")
    bo.say("/language", bo.chat)
    menu = await wait_for_message(bo.chat, "Choose a language")
    assert len(menu.buttons) == len(LANGUAGE_NAMES) + 1
    await bo.tap_button(menu, menu.button("Polski"))
    await wait_until(lambda: get_translator("pl")("Your turn") in panel.text)
    toast = await bo.tap_button(panel, panel.buttons[0])
    assert toast.text.startswith(get_translator("pl")("You placed a {tile} face down.", tile="🌹"))

    bo.say("/language fr")
    await wait_for_message(
        harness.group, get_translator("pl")("Only an admin of this group can do that.")
    )
    ann.say("/language  Español ")
    await harness.wait_for_board_text(get_translator("es")("Round {number}", number=1))


async def test_automatic_restores_telegram_language(harness):
    hans = await harness.add_player("Hans", language="de")
    hans.say("/language en", hans.chat)
    hans.say("/language", hans.chat)
    menu = await wait_for_message(hans.chat, "Choose a language")
    await hans.tap_button(menu, menu.button("Automatic"))
    hans.say("/rules", hans.chat)
    await wait_for_message(hans.chat, get_translator("de")("How to play Skull"))


async def test_right_to_left_lines_keep_their_order_around_latin_names(harness):
    await harness.start_game(await harness.add_player("Ann", language="ar"), computers=2)
    lines = [line for line in get_bot_messages(harness.group)[-1].text.split("\n") if line]
    assert all(line.startswith("\u200f") for line in lines) and "\u2068Ann\u2069" in lines[1]


def test_plurals_follow_each_languages_rule():
    def count_plural_forms(code, *counts):
        texts = [get_translator(code).ngettext("It took {count} round.", "", n) for n in counts]
        return len({re.sub(r"\d", "", text) for text in texts})

    assert (
        count_plural_forms("ru", 1, 21),
        count_plural_forms("ru", 1, 3, 5),
        count_plural_forms("pl", 1, 22, 21),
    ) == (1, 3, 3)
    assert (count_plural_forms("ar", 1, 2, 3, 11), count_plural_forms("zh-Hans", 1, 5)) == (4, 1)
