import json
import time

from tests.harness import wait_for_message, wait_until
from tests.support.games import create_finished_table, record_game, store_table
from tests.support.store import Store


def get_rows(client):
    return [*section.get("rows", ()) for section in client.view["card"]["sections"]]


async def add_finished_game(harness, earlier_game_count=0):
    """Store a game that Cy has just won, and return its table and its players."""
    players = [await harness.add_player(name) for name in ("Ann", "Bo", "Cy")]
    user_ids = [player.user.id for player in players]
    *earlier, table = [
        create_finished_table(time.time() - age, user_ids, chat_id=harness.group.id)
        for age in range(earlier_game_count, -1, -1)
    ]
    async with Store(harness.redis.url, harness.sim.bot["id"]) as store:
        for earlier_table in earlier:
            await record_game(store, earlier_table)
        await store_table(store, table)
    await wait_until(
        lambda: any(
            table.id in m.button("Review").data
            for m in players[0].chat.messages[1:]
            if "🏆" in m.text
        )
    )
    return table, players


async def test_result_card_leads_to_the_leaderboard_and_its_subscription(harness, clients):
    table, (ann, bo, _cy) = await add_finished_game(harness)
    client = await clients.open(bo.user, table.id)
    assert [row["change"] > 0 for row in get_rows(client)] == [True, True, False]
    assert "First win" in json.dumps(client.view["card"])

    await client.perform("go:top")
    own_rows = [(r["rank"], r["title"]) for r in get_rows(client) if r.get("is_highlighted")]
    assert own_rows == [("3", "Bo")] * 2
    await client.perform("notify")
    assert client.view["actions"][-1]["selected"]
    await harness.open_lobby(ann)
    await wait_for_message(bo.chat, "A table is open")
    frames = json.dumps(client.frames)
    assert not any(str(abs(id)) in frames for id in (harness.group.id, ann.user.id, bo.user.id))

    outsider = await clients.open(harness.sim.add_user("Zed"))
    for action_id in (f"go:top_{table.id}", f"notify:{table.id}.on"):
        assert (await outsider.request("action", id=action_id))[0]["code"] == "not_seated"


async def test_home_leads_to_statistics_and_history(harness, clients):
    _table, (ann, *_) = await add_finished_game(harness, earlier_game_count=5)
    client = await clients.open(ann.user)
    stats_id, history_id = [row["action"]["id"] for row in get_rows(client)]
    await client.request("action", id=stats_id)
    assert "Bluffs that stood: 6 of 6" in json.dumps(client.view["card"])
    assert [row["title"] for row in get_rows(client) if row.get("is_highlighted")] == ["Poker face"]

    await client.request("action", id=history_id)
    assert len(get_rows(client)) == 5
    await client.perform("go:history_1")
    await wait_until(lambda: len(get_rows(client)) == 1)
    assert "Place 2 of 3" in get_rows(client)[0]["subtitle"]


async def test_result_card_and_history_lead_to_the_review(harness, clients):
    table, (_ann, bo, _cy) = await add_finished_game(harness)
    client = await clients.open(bo.user, table.id)
    await client.perform("go:review")
    review = client.view["card"]
    chart = review["sections"][0]["chart"]
    assert chart["x_labels"] == ["1", "2", "3"] and "unit" not in chart
    assert chart["y_labels"][chart["series"][0]["values"][0]] == "about even"

    await client.perform("go:history")
    await client.request("action", id=get_rows(client)[0]["action"]["id"])
    assert client.view["card"] == review
    outsider = await clients.open(harness.sim.add_user("Zed"))
    (error,) = await outsider.request("action", id=f"go:review_{table.id}")
    assert error["code"] == "game_not_in_history"
