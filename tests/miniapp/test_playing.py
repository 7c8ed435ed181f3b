"""Games and actions over the WebSocket, beside players in the chat."""

import json

from tests.harness import wait_until
from tests.miniapp.client import create_miniapp_settings
from tests.support.inspection import get_table_id


async def open_table(harness, clients, players):
    return [await clients.open(player.user, get_table_id(harness)) for player in players]


def get_error_codes(frames):
    return [frame["code"] for frame in frames if frame["type"] == "error"]


async def test_app_and_chat_players_finish_a_game_and_start_a_rematch(harness, clients):
    *app_players, cy = await harness.start_game("Ann", "Bo", "Cy")
    ann, bo = await open_table(harness, clients, app_players)
    assert ann.view["config"]["language"] == "en"
    assert ann.view["viewer"]["hand"] == ["flower", "flower", "flower", "skull"]
    for _ in range(2):
        await ann.play("Flower")
        await bo.play("Skull")
        await cy.tap("Flower")
        await ann.play("Bid 1")
        await bo.play("Pass")
        await cy.tap("Pass")
    card = await wait_until(lambda: bo.view["card"])
    assert card["art"] == "trophy" and "Ann" in card["title"]
    assert [row["title"] for row in card["sections"][0]["rows"]] == ["Ann", "Bo", "Cy"]
    assert bo.table["flips"] == [{"owner": 0, "face": "flower"}]
    await harness.wait_for_board_text("🏆")

    await ann.perform("rematch")
    await bo.perform("rematch")
    assert ann.view["route"] == bo.view["route"] == get_table_id(harness)
    await wait_until(lambda: [seat["name"] for seat in ann.table["seats"]] == ["Ann", "Bo"])
    invitee = await clients.open(cy.user, get_table_id(harness))
    await invitee.perform("join")
    await ann.perform("start")
    await wait_until(lambda: invitee.view["moves"])
    sent = json.dumps([{**frame, "now": 0} for frame in ann.frames + bo.frames])
    assert not any(str(chat_id) in sent for chat_id in (cy.user.id, abs(harness.group.id)))


async def test_a_move_applies_once_and_only_at_its_seat(harness, clients):
    ann, bo, _ = await open_table(harness, clients, await harness.start_game("Ann", "Bo", "Cy"))
    move_id = ann.view["moves"][0]["id"]
    assert get_error_codes(await bo.request("move", id=move_id)) == ["stale_button"]
    (view,) = await ann.request("move", id=move_id)
    assert view["moves"] == [] and view["viewer"]["stack"] == ["flower"]
    assert get_error_codes(await ann.request("move", id=move_id)) == ["not_your_turn"]
    assert [seat.get("stack") for seat in ann.table["seats"]] == [["back"], None, None]


async def test_the_lobby_has_options_computers_and_removal(harness, clients):
    ann, bo = await open_table(harness, clients, await harness.open_lobby("Ann", "Bo"))
    assert "start" not in ann.action_ids
    assert not any(action_id.startswith("kick") for action_id in bo.action_ids)
    for name in ("add_computer", "add_computer", "add_computer", "remove_computer"):
        await bo.perform(name)
    await bo.request("action", id="option:shouting=True")
    await harness.wait_for_board_text("Shouting")
    frames = await ann.request("action", id="option:shots=True")
    assert get_error_codes(frames) == ["adult_option_needs_admin"]

    await ann.perform("kick")
    await wait_until(lambda: bo.view["viewer"] == {})
    assert get_error_codes(await bo.request("action", id="join")) == ["kicked"]
    await ann.perform("start")
    assert [seat["name"] for seat in ann.table["seats"]] == ["Ann", "Axle", "Blaze"]


async def test_the_host_is_offered_no_removal_once_a_challenge_has_failed(harness, clients):
    apps = await open_table(harness, clients, await harness.start_game("Ann", "Bo", "Cy"))
    ann = apps[0]
    for app in apps:
        await app.play("Skull")
    assert any(action_id.startswith("kick") for action_id in ann.action_ids)
    await ann.play("Bid 3")
    await wait_until(lambda: ann.table["phase"] == "penalty")
    assert not any(action_id.startswith("kick") for action_id in ann.action_ids)


async def test_a_member_of_the_group_joins_its_lobby_in_the_app(harness, clients):
    await harness.open_lobby("Ann")
    (bo,) = await open_table(harness, clients, [await harness.add_player("Bo")])
    await bo.perform("join")
    await harness.wait_for_board_text("Bo")
    assert bo.view["viewer"] == {"seat": 1} and "join" not in bo.action_ids


async def test_a_spectator_gets_the_public_view_and_can_change_nothing(harness, clients):
    players = await harness.open_lobby("Ann", "Bo", "Cy")
    eve = await clients.open(harness.sim.add_user("Eve"), get_table_id(harness))
    (ann,) = await open_table(harness, clients, players[:1])
    for action_id in ("join", "start", "add_computer", "option:level=hard", "leave", "end"):
        assert get_error_codes(await eve.request("action", id=action_id)), action_id
    await ann.perform("start")
    assert get_error_codes(await eve.request("move", id=ann.view["moves"][0]["id"]))
    assert get_error_codes(await eve.request("react", index=0)) == ["not_seated"]
    await ann.play("Skull")
    await wait_until(lambda: eve.table == ann.table)
    assert eve.view["moves"] == [] and eve.view["viewer"].keys() == {"prompt"}
    assert eve.action_ids == ["go:home"]


async def test_a_player_leaves_returns_shows_a_stack_and_votes(harness, clients):
    apps = await open_table(harness, clients, await harness.start_game("Ann", "Bo", "Cy"))
    ann, bo, cy = apps
    for app in apps:
        await app.play("Flower")
    await cy.perform("leave")
    await wait_until(lambda: ann.table["seats"][2]["is_computer"])
    await cy.perform("resume")
    await ann.play("Bid 1")
    await cy.perform("auto_pass")
    await bo.play("Pass")
    await bo.perform("show_stack")
    await wait_until(lambda: ann.table["seats"][1]["shown"] == ["flower"])
    frames = await ann.perform("end")
    assert "1 of 2" in [frame for frame in frames if frame["type"] == "notice"][0]["message"]
    await bo.perform("vote")
    await wait_until(lambda: "ended" in cy.view["card"]["title"])


async def test_the_home_screen_lists_tables_and_starts_a_practice_game(harness, clients):
    ann, *_ = await harness.start_game("Ann", "Bo", "Cy")
    app = await clients.open(ann.user)
    (row,) = app.view["card"]["sections"][0]["rows"]
    assert "The Crown" in row["title"] and row["subtitle"] == "Your turn"
    await app.perform("practice")
    assert app.view["viewer"]["note"]["kind"] == "coach"
    await app.perform("hint")
    note = app.view["viewer"]["note"]
    assert note["kind"] == "hint"
    await app.request("move", id=note["move_id"])
    assert app.view["viewer"]["note"]["kind"] == "coach"
    await app.perform("go:home")
    assert len(app.view["card"]["sections"][0]["rows"]) == 2
    await app.request("action", id=row["action"]["id"])
    assert app.view["route"] == get_table_id(harness) and app.view["moves"]


async def test_an_unknown_table_opens_the_home_screen(harness, clients):
    app = await clients.open(harness.sim.add_user("Ann"), "0" * 12)
    assert app.view["route"] == "home"
    assert "over" in (await wait_until(lambda: app.get_frames("notice")))[0]["message"]


async def test_the_language_follows_the_user(harness, clients):
    players = await harness.start_game(await harness.add_player("Ann", language="ar"), "Bo", "Cy")
    ann, bo = await open_table(harness, clients, players[:2])
    assert ann.view["config"]["direction"] == "rtl" and "Round" not in ann.table["heading"]
    assert "Round 1" in bo.table["heading"]
    players[1].say("/language de", chat=players[1].chat)
    await wait_until(lambda: bo.view["config"]["language"] == "de")
    assert "Runde 1" in bo.table["heading"]


async def test_a_staged_flip_names_the_tile_before_its_face(harness, clients):
    await harness.start_bot(think_seconds=0.05, **create_miniapp_settings(clients.port))
    apps = await open_table(harness, clients, await harness.start_game("Ann", "Bo", "Cy"))
    for app, tile in zip(apps, ("Flower", "Skull", "Flower"), strict=True):
        await app.play(tile)
    await apps[0].play("Bid 3")
    await apps[0].play("Flip \u2068Bo\u2069")
    await apps[1].play("Take 1")
    await wait_until(lambda: apps[2].table["round"] == 2)
    tables = [view["table"] for view in apps[2].get_frames("view")]
    assert [
        (t["phase"], t.get("next_flip_owner"), len(t.get("flips", ()))) for t in tables[-6:]
    ] == [
        ("revealing", 0, 0),
        ("revealing", None, 1),
        ("revealing", 1, 1),
        ("penalty", None, 2),
        ("round_end", None, 2),
        ("placing", None, 0),
    ]
    assert [seat["stack"] for seat in tables[-2]["seats"]] == [["flower"], ["skull"], ["back"]]
