import asyncio
import re
import threading
from random import Random

import pytest

from fsm import Pass
from skullbot import computer
from skullbot.bot.rendering.panel import render_final_panel
from skullbot.bot.rendering.reviews import MAX_CHART_ROWS, render_review
from skullbot.computer import Motive, Tell, TellKind
from skullbot.i18n import get_translator
from skullbot.services import reviews
from skullbot.table.automatic import Step, StepKind, apply_step
from skullbot.table.errors import RejectedError
from skullbot.table.replay import create_replay, replay_seat
from skullbot.table.snapshot import TableSnapshot
from skullbot.table.values import TableKind
from skullbot.texts.coaching import format_reason
from tests.harness import wait_for_message
from tests.playing.test_records import play_until_ann_wins
from tests.support.games import (
    JANUARY,
    create_finished_table,
    play_round,
    play_to_end,
    record_game,
)
from tests.support.tables import create_started_table

_ = get_translator("en")


async def load_review(store, table, user_id=1):
    return await (await store.reviews.request_review(table.id, user_id))


async def get_review_text(store, table, user_id=1):
    return re.sub("<.*?>", "", render_review(_, await load_review(store, table, user_id)).text)


async def test_last_panel_and_history_offer_the_review_only_to_its_player(harness):
    _ann, bo, _cy = players = await harness.start_game("Ann", "Bo", "Cy")
    await play_until_ann_wins(harness, *players)
    panel = await wait_for_message(bo.chat, "🏆")
    assert "Review" not in [button.label for button in harness.board.buttons]
    await bo.tap("Review")
    review = await wait_for_message(bo.chat, "Your chance to win")
    assert re.search("\n1 [█░]{10} about even.*\n2 ", review.text) and "%" not in review.text

    bo.say("/history", bo.chat)
    await wait_for_message(bo.chat, "📜")
    await bo.tap("Review")
    await harness.wait_until_idle()
    assert bo.panel is not review and bo.panel.text == review.text

    data, zed = panel.button("Review").data, await harness.add_player("Zed")
    assert "private chat" in (await bo.user.tap(harness.board, data)).text
    assert "not among your" in (await zed.user.tap(zed.panel, data)).text


async def test_abandoned_practice_game_has_a_review_with_percentages(harness):
    ann = await harness.add_player("Ann")
    ann.say("/practice", ann.chat)
    await ann.make_move("Skull")
    await ann.make_move("Bid 4")
    await ann.make_move("Discard 🌹")
    ann.say("/leave", ann.chat)
    await ann.tap("Review")
    text = (await wait_for_message(ann.chat, "Your chance to win")).text
    assert re.search(r"\n1 [█░]{10} \d+%", text) and "Ended with no winner." in text


@pytest.mark.parametrize("kind", [TableKind.INVITE, TableKind.MATCH, TableKind.TOURNAMENT])
async def test_table_with_no_chat_has_a_review_with_no_links(store, kind):
    table = await record_game(store, create_finished_table(kind=kind))
    panel = render_final_panel(_, TableSnapshot(table).create_view(0))
    assert f"review::{table.id}" in [row[0].callback_data for row in panel.keyboard]
    text = render_review(_, await load_review(store, table)).text
    assert "Cy won." in text and "<a" not in text + panel.text


async def test_review_names_a_clear_mistake_with_the_better_move(store):
    table = create_started_table()
    play_round(table, {0: 3}, skulls=[0])  # a maximum bid over the own skull
    for _round in range(2):
        play_round(table, {})
    text = await get_review_text(store, await record_game(store, table))
    assert re.search(
        "Round 1 · Your stack: 💀\nYou played: Bid 3\nNobody could .+\nBetter: .+\n.+", text
    )


async def test_tell_accumulates_over_earlier_games_only(store):
    tables = [await record_game(store, create_finished_table(JANUARY + n)) for n in range(12)]
    assert "None so far" in await get_review_text(store, tables[0], 2)
    text = await get_review_text(store, tables[-1], 2)
    assert "Your first tile was a flower" in text and "Counted across 10 games." in text


async def test_every_tell_and_a_long_game_fit_one_message(store):
    rng, table = Random(1), create_started_table(12)
    play_to_end(table, lambda view: rng.choice(view.legal_moves))
    game_review = await load_review(store, await record_game(store, table), table.game.winner + 1)
    assert len(game_review.review.rounds) > MAX_CHART_ROWS
    for kind in TellKind:
        review = game_review.review.__replace__(tell=Tell(kind, 9, 10))
        text = render_review(_, game_review._replace(review=review)).text
        assert "9 of 10 times" in text and len(text) < 4096
        assert text.count("<code>") <= MAX_CHART_ROWS and f"<code>{table.game.round} " in text


def test_moves_made_for_the_user_are_not_their_decisions():
    table, rng = create_started_table(), Random(0)
    apply_step(table, Step(0, StepKind.TIMEOUT, 1), computer.choose, rng, 0)
    play_round(table, {})
    decisions = replay_seat(create_replay(table), 1).decisions
    assert [move for _view, move in decisions] == [Pass()]


async def test_game_without_a_move_log_is_in_history_but_has_no_review(store):
    table = create_finished_table()
    table.move_log = None
    await record_game(store, table)
    assert len((await store.record_service.load_history(1)).entries) == 1
    with pytest.raises(RejectedError, match="NO_MOVE_LOG"):
        await load_review(store, table)


async def test_reviews_run_off_the_event_loop_and_are_bounded_and_cached(store, monkeypatch):
    first, second = [await record_game(store, create_finished_table()) for _game in range(2)]
    may_finish, thread_ids, review_game = threading.Event(), [], computer.review_game

    def review_when_allowed(*arguments):
        thread_ids.append(threading.get_ident())
        assert may_finish.wait(10)
        return review_game(*arguments)

    monkeypatch.setattr(computer, "review_game", review_when_allowed)
    monkeypatch.setattr(reviews, "MAX_PENDING_REVIEWS", 2)
    pending = [await store.reviews.request_review(first.id, user_id) for user_id in (1, 1)]
    with pytest.raises(RejectedError, match="TOO_MANY_REQUESTS"):
        await store.reviews.request_review(second.id, 1)
    pending.append(await store.reviews.request_review(first.id, 2))
    with pytest.raises(RejectedError, match="TOO_MANY_REQUESTS"):
        await store.reviews.request_review(first.id, 3)
    await store.records.erase_user(2)
    may_finish.set()

    results = await asyncio.gather(*pending)
    assert (await load_review(store, first)).review == results[0].review
    assert len(thread_ids) == 2 and threading.get_ident() not in thread_ids
    fields = await store.connection.execute("HKEYS", f"skull:1:game:{first.id}")
    assert b"review:0" in fields and b"review:1" not in fields


@pytest.mark.parametrize("motive", Motive)
def test_reason_has_a_number_only_for_a_calibrated_uncertain_chance(motive):
    for chance in (None, 0.0, 1.0):
        assert re.fullmatch(r"\D{20,150}\.", format_reason(_, motive, chance))
    has_number = motive in (Motive.GOOD_ODDS, Motive.TOO_RISKY, Motive.SAFEST_STACK)
    assert ("about 37 in 100" in format_reason(_, motive, 0.37)) == has_number
