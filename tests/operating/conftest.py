import pytest
from structlog.testing import capture_logs


@pytest.fixture
def get_log_events():
    """A function that returns the events logged in this process at a given level."""
    with capture_logs() as entries:
        yield lambda level: [entry["event"] for entry in entries if entry["log_level"] == level]
