"""The bot's levels as players for batched games."""

from skullbot.computer import easy, policy
from skullbot.table.options import Level
from training.network import Network
from training.rollout import Agent, Player


def create_level_players(network: Network) -> dict[Level, Player]:
    """Return a player for each level, with network as the policy."""
    return {
        "easy": easy.choose_move,
        "normal": Agent(network, policy.get_normal_biases, policy.NORMAL_TEMPERATURE),
        "hard": Agent(network),
    }
