"""Frames, their number and their timing do not depend on what their reader may not know."""

import copy
from random import Random

import pytest

from fsm import Phase, Tile
from skullbot.i18n import get_translator
from skullbot.miniapp.presenter import TablePresenter
from skullbot.table import play
from skullbot.table.automatic import StepKind, get_next_step
from skullbot.table.snapshot import TableSnapshot
from tests.harness import wait_until
from tests.support.inspection import get_table_id
from tests.support.tables import NO_OUTAGES, create_started_table

SPECTATOR_ID = 999


def create_content(table, user_id):
    presenter = TablePresenter(TableSnapshot(table), "skull_bot")
    return presenter.create_content(get_translator("en"), presenter.create_view(user_id), user_id)


def replace_secrets(table, user_id, rng):
    """Return a copy in which all that the user cannot know is random."""
    table = copy.deepcopy(table)
    game = table.game
    game.seed, table.move_log = str(rng.random()), b""
    for index, (seat, player) in enumerate(zip(table.seats, game.players, strict=True)):
        if seat.user_id == user_id:
            continue
        face_down = [(player.stack, i) for i in range(player.face_down)]
        slots = [(player.hand, i) for i in range(len(player.hand))] + face_down
        slots = [(tiles, i) for tiles, i in slots if tiles[i] is not Tile.LOAN]
        for tiles, i in slots:
            tiles[i] = Tile.FLOWER
        has_visible_skull = Tile.SKULL in player.stack
        if slots and not has_visible_skull and (player.tiles == 4 or rng.random() < 0.5):
            tiles, i = rng.choice(slots)
            tiles[i] = Tile.SKULL
        player.last_lost = rng.choice([Tile.FLOWER, Tile.SKULL])
        player.last_stack = tuple(rng.choices([Tile.FLOWER, Tile.SKULL], k=len(player.last_stack)))
        if play.can_auto_pass(table, index):
            seat.auto_pass_round = rng.choice([0, game.round])
    return table


@pytest.mark.parametrize("seed", range(6))
def test_content_and_step_times_are_independent_of_hidden_state(seed):
    rng = Random(seed)
    variants = {"last_chance": seed % 2, "shouting": seed == 2, "opening_in_turn": seed == 3}
    table = create_started_table(3 + seed % 3, seed=seed, shots=True, **variants)
    game, now = table.game, 0
    while not table.ending:
        index, now = rng.choice(game.to_move), now + 1
        moves = game.legal_moves(index)
        move = table.forced_move or rng.choice([*moves[:3], moves[-1]])
        play.apply_move(table, index, move, now, is_staged=True)
        for user_id in (rng.choice(table.user_ids), SPECTATOR_ID):
            other = replace_secrets(table, user_id, rng)
            assert create_content(other, user_id) == create_content(table, user_id)
            if game.phase not in (Phase.BIDDING, Phase.GAME_OVER):
                step = get_next_step(table, [], NO_OUTAGES, 2)
                assert get_next_step(other, [], NO_OUTAGES, 2) == step
                assert (step.kind is StepKind.FORCED_MOVE) == bool(table.forced_move)


async def test_a_socket_gets_the_same_frames_whatever_the_others_hide(harness, clients):
    """Frames are grouped by the request that caused them, which fixes their timing."""
    users = [await harness.add_player(name) for name in ("Ann", "Bo", "Cy")]

    async def record_frames(tile, uses_auto_pass):
        group = harness.add_group("The Crown")
        await group.start_game(*users)
        table_id, spectator = get_table_id(group), harness.sim.add_user("Eve")
        ann, bo, cy = [await clients.open(player.user, table_id) for player in users]
        observers, steps = [ann, await clients.open(spectator, table_id)], []

        async def record(request):
            for app in observers:
                await app.request("ping")
            starts = [len(app.frames) for app in observers]
            await request
            for app, start in zip(observers, starts, strict=True):
                await app.request("ping")
                steps.append([normalize(f) for f in app.frames[start:] if f["type"] != "pong"])

        def normalize(frame):
            frame = copy.deepcopy(frame) | {"now": 0}
            for seat in frame["table"]["seats"]:
                seat["timer"] = "timer" in seat
            return repr(frame).replace(table_id, "")

        for app, label in ((bo, tile), (cy, tile), (ann, "Flower"), (ann, "Bid 1")):
            await record(app.play(label))
        for _ in range(2):
            await record(cy.perform("auto_pass") if uses_auto_pass else cy.request("ping"))
        await record(bo.play("Bid 2"))
        await wait_until(lambda: cy.view["moves"])
        return steps

    steps = await record_frames("Flower", uses_auto_pass=False)
    assert [len(frames) for frames in steps] == [1] * 8 + [0] * 4 + [1] * 2
    assert await record_frames("Skull", uses_auto_pass=True) == steps
