"""A live server for your own tests. pytest finds the fixture once flipgames is installed."""

from collections.abc import Iterator
from contextlib import contextmanager

from flipgames.testing.launch import launch

__all__ = ["live_server"]


@contextmanager
def live_server(*flags: str) -> Iterator[str]:
    """The URL of a fresh server on a free loopback port. `flags` go to `flipgames serve`."""
    with launch(*flags) as server:
        yield server.url


try:
    import pytest
except ImportError:
    pass  # Other test runners use live_server alone.
else:
    __all__ = ["flipgames_url", "live_server"]

    @pytest.fixture(scope="session")
    def flipgames_url() -> Iterator[str]:
        """The URL of a flipgames server with default settings, shared by the whole test run."""
        with live_server() as url:
            yield url
