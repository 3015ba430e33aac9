import os
from contextlib import ExitStack

import pytest
from hypothesis import settings

pytest.register_assert_rewrite("tests.support")

from flipgames.testing.launch import launch  # noqa: E402
from tests.support.api import Api  # noqa: E402
from tests.support.processes import RedisServer  # noqa: E402

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"No test may be skipped in CI: {report.longrepr}"
    return report


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="session")
def api(flipgames_url):
    """A real server with default settings."""
    with Api(flipgames_url) as client:
        yield client


@pytest.fixture
def serve(tmp_path):
    """Start a real server with these flags. Its client also has its `process` and `log`."""
    with ExitStack() as stack:

        def start(*flags):
            log = tmp_path / "server.log"
            server = stack.enter_context(
                launch(*map(str, flags), log=stack.enter_context(log.open("a")))
            )
            client = stack.enter_context(Api(server.url))
            client.url, client.process, client.log = server.url, server.process, log
            return client

        yield start


@pytest.fixture
def redis_server(tmp_path):
    server = RedisServer(tmp_path)
    server.start()
    yield server
    server.kill()


def _store_url(request, tmp_path):
    if request.param == "redis":
        return request.getfixturevalue("redis_server").url
    return f"sqlite:///{tmp_path / 'games.db'}" if request.param == "sqlite" else "memory"


@pytest.fixture(params=["memory", "sqlite", "redis"])
def any_store(request, tmp_path):
    return _store_url(request, tmp_path)


@pytest.fixture
def two_servers(serve, any_store):
    """Two that share a store. Memory cannot be shared, so there both are the same one."""
    first = serve("--store", any_store)
    return first, first if any_store == "memory" else serve("--store", any_store)


@pytest.fixture(params=["sqlite", "redis"])
def shared_store(request, tmp_path):
    return _store_url(request, tmp_path)
