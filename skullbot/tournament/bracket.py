"""How players are split into tables, and how many advance from each."""

from collections.abc import Sequence

MIN_ENTRANTS = 6
MAX_ENTRANTS = 96
MAX_TABLE_SIZE = 6


def count_tables(player_count: int) -> int:
    return -(-player_count // MAX_TABLE_SIZE)


def split_into_tables[T](players: Sequence[T]) -> list[list[T]]:
    """Deal `players` to the fewest tables, whose sizes differ by at most one."""
    table_count = count_tables(len(players))
    return [list(players[index::table_count]) for index in range(table_count)]


def get_advancing_count(table_count: int) -> int:
    """Return how many advance from each table: 2 if they all fit the final, and 0 in the final."""
    if table_count == 1:
        return 0
    return 2 if 2 * table_count <= MAX_TABLE_SIZE else 1


def count_stages(player_count: int) -> int:
    table_count = count_tables(player_count)
    qualifier_count = table_count * get_advancing_count(table_count)
    return 1 + (count_stages(qualifier_count) if qualifier_count else 0)
