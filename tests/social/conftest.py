import pytest


@pytest.fixture
async def friends(harness):
    """Three users who have no group. Only the first has opened the private chat."""
    names = ("Ann", "Bo", "Cy")
    return [await harness.add_player(name, started=name == "Ann") for name in names]
