# ruff: noqa: E402
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import pytest

np = pytest.importorskip("numpy", reason="training needs numpy, which only the dev extra installs")

from skullbot.computer import policy
from skullbot.computer.features import encode_view
from skullbot.computer.moves import list_candidate_moves, map_actions
from skullbot.computer.network import load_network
from tests.computer.games import iterate_game_turns
from training import evaluator
from training.calibration import compute_calibration_error
from training.checkpoint import load_checkpoint, save_checkpoint
from training.compiler import write_sources
from training.held_out import HELD_OUT_STYLES
from training.league import create_game
from training.learner import Learner, TrajectoryRecorder
from training.levels import create_level_players
from training.match import Proportion, play_match
from training.network import EVALUATOR_PATH, POLICY_PATH, Batch, Network
from training.rollout import Agent, Decision, Table, compute_policy, play_games
from training.self_play import LeagueRun
from training.styles import TRAINING_STYLES


def list_views():
    return [game.view(seat) for game, seat, _ in iterate_game_turns("easy", 8)][::5]


@pytest.mark.parametrize(("name", "path"), [("policy", POLICY_PATH), ("evaluator", EVALUATOR_PATH)])
def test_plain_python_and_numpy_inference_agree(name, path):
    observations = [encode_view(view, "hard") for view in list_views() if view.owned]
    forward = Network.load(path).run_forward(Batch.from_observations(observations))
    for index, observation in enumerate(observations):
        scores, extra_scores, skull_logits = load_network(name)(observation)
        assert np.allclose(scores, forward.action_scores[index, : len(scores)], atol=0.01)
        assert np.allclose(extra_scores, forward.extra_scores[index], atol=0.01)
        expected = forward.skull_logits[forward.batch.owners == index, 0]
        assert np.allclose(skull_logits, expected, atol=0.01)


@pytest.mark.parametrize("level", ["normal", "hard"])
def test_arena_players_have_move_probabilities_of_bot(level):
    agent, compared_count = create_level_players(Network.load(POLICY_PATH))[level], 0
    for view in list_views():
        if not view.owned:
            continue
        observation = encode_view(view)
        if moves := map_actions(view, list_candidate_moves(view), observation.seats):
            _, [row] = compute_policy(
                agent.network, [Decision(None, view, agent, observation, moves)]
            )
            expected = policy.compute_probabilities(view, policy.compute_scores(view), level)
            assert {moves[key]: row[key] for key in moves} == pytest.approx(expected, abs=2e-3)
            compared_count += 1
    assert compared_count > 50


def convert_to_float64(parts, rng):
    """Use double precision for finite differences, and add noise so that no gradient is 0."""
    for part in parts:
        for arrays in (part.matrices, part.biases):
            arrays[:] = [array + rng.normal(0, 0.02, array.shape) for array in arrays]


def assert_gradients_match_finite_differences(compute_loss, parts, rng):
    convert_to_float64(parts, rng)
    _, gradients = compute_loss()
    step = 1e-7
    for parameter, gradient in zip([*p.parameters for p in parts], gradients, strict=True):
        direction = rng.normal(size=parameter.shape)
        parameter += step * direction
        upper, _ = compute_loss()
        parameter -= 2 * step * direction
        lower, _ = compute_loss()
        parameter += step * direction
        expected = (upper - lower) / (2 * step)
        assert abs(expected) > 1e-6
        assert (gradient * direction).sum() == pytest.approx(expected, rel=2e-3)


def test_ppo_gradient_matches_finite_differences():
    learner, rng, generator = Learner(seed=0), Random(0), np.random.default_rng(0)
    recorder = TrajectoryRecorder(learner)
    tables = [Table(create_game(n, rng), [Agent(learner.network)] * n) for n in (3, 4, 6)]
    play_games(tables, rng, {learner.network: recorder})
    samples = next(recorder.create_minibatches(generator))
    # Scaled probabilities put some of the ratios outside the clip range.
    scales = generator.uniform(0.6, 1.6, len(samples.actions))
    samples = samples._replace(probabilities=samples.probabilities * scales)
    assert_gradients_match_finite_differences(
        lambda: learner.compute_loss(samples, entropy_weight=0.05),
        [*learner.network.parts, learner.critic],
        generator,
    )


def test_evaluator_gradient_matches_finite_differences():
    run = evaluator.EvaluatorRun(Network.load(POLICY_PATH), seed=0)
    tables = [run.create_table() for _ in range(8)]
    play_games(tables, run.rng)
    minibatch = next(run.create_minibatches(tables))
    targets = minibatch[-1]
    assert (targets.bid_results >= 0).any() and (targets.flip_outputs >= 0).any()
    assert_gradients_match_finite_differences(
        lambda: evaluator.compute_loss(run.network, *minibatch),
        run.network.parts,
        np.random.default_rng(0),
    )


def test_resumed_run_equals_uninterrupted_run_with_same_seed(tmp_path, monkeypatch):
    monkeypatch.setattr("training.league.BASELINE_RATE", 0)  # it needs the git history

    def train(seed, *, resumes):
        run = LeagueRun(seed)
        with ThreadPoolExecutor(1) as executor:
            run.run_iteration(executor, games_per_shard=3)
            if resumes:
                save_checkpoint(tmp_path / "run.pickle", run)
                run = load_checkpoint(tmp_path / "run.pickle", None)
            run.run_iteration(executor, games_per_shard=3)
        return b"".join(parameter.tobytes() for parameter in run.average.parameters)

    assert train(1, resumes=False) == train(1, resumes=True) != train(2, resumes=False)


def test_training_commands_do_not_import_held_out_styles():
    modules = "training.train, training.train_evaluator, training.exploit"
    command = [sys.executable, "-c", f"import sys, {modules}; print(*sys.modules)"]
    imported = subprocess.check_output(command, cwd=Path(__file__).parents[2], text=True).split()
    assert "training.styles" in imported
    assert "training.held_out" not in imported


@pytest.mark.parametrize("name", TRAINING_STYLES | HELD_OUT_STYLES)
def test_style_plays_legal_moves_until_game_ends(name):
    rng, style = Random(0), (TRAINING_STYLES | HELD_OUT_STYLES)[name]
    tables = [Table(create_game(n, rng, variant_rate=0.5), [style] * n) for n in (3, 4, 5, 6)]
    play_games(tables, rng)
    assert all(table.game.winner is not None for table in tables)


@pytest.mark.parametrize(("stronger", "weaker"), [("normal", "easy"), ("hard", "normal")])
def test_level_wins_more_than_equal_share_against_level_below(stronger, weaker):
    players = create_level_players(Network.load(POLICY_PATH))
    low, _ = play_match(players[stronger], players[weaker], 4, game_count=120, seed=0).interval
    assert low > 1 / 4


def test_converted_sources_play_same_games_as_original_sources(tmp_path):
    pytest.importorskip("mypy_extensions", reason="only the dev extra installs mypyc")
    script = """
import random, fsm
from training import league, network, rollout
league.BASELINE_RATE = 0
rng, policy = random.Random(0), network.Network.load(network.POLICY_PATH)
tables = [league.create_league_table([policy] * 2, policy, rng) for _ in range(20)]
rollout.play_games(tables, rng)
print(hasattr(fsm.View, "__struct_fields__"), [table.game.log for table in tables])
"""
    write_sources(tmp_path)
    original, converted = [
        subprocess.check_output([sys.executable, "-c", script], cwd=directory, text=True)
        for directory in (Path(__file__).parents[2], tmp_path)
    ]
    assert original.removeprefix("True") == converted.removeprefix("False") != original


def test_calibration_error_weights_bins_by_size():
    predictions = [(0.25, False)] * 3 + [(0.25, True)] + [(0.9, False)]
    assert compute_calibration_error(predictions) == pytest.approx(0.9 / 5)


def test_interval_is_wilson_score_interval():
    assert Proportion(81, 263).interval == pytest.approx((0.2553, 0.3662), abs=1e-4)
