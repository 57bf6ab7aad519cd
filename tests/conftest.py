import pytest
from hypothesis import HealthCheck, settings

from exactgames.limits.processes import supervised

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def no_workers():
    """Searches run in the test's own process, where they see what it has patched."""
    token = supervised.set(True)
    yield
    supervised.reset(token)
