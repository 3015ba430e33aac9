import gc
import os
from collections import Counter
from contextlib import ExitStack
from functools import cache, partial

import pytest
from hypothesis import settings

pytest.register_assert_rewrite("tests.support")

from flipgames.testing.launch import launch  # noqa: E402
from tests.support.api import Api  # noqa: E402
from tests.support.clock import Clock  # noqa: E402
from tests.support.forks import launch_fork, prepare_forks  # noqa: E402
from tests.support.processes import RedisServer, need  # noqa: E402
from tools.cluster import Cluster  # noqa: E402

# On a busy machine, the manual's two seconds would take a slow node for a dead one.
PATIENT = "cluster-node-timeout 60000\n"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"No test may be skipped in CI: {report.longrepr}"
    return report


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """A long test goes first, so that the run does not end with one worker busy and the rest idle.

    The web tests follow, so that browsers use the processor while other tests are waiting.
    """
    items.sort(key=lambda item: "browser" not in item.fixturenames)
    items.sort(key=lambda item: not item.get_closest_marker("long"))


def pytest_collection_finish():
    prepare_forks()
    gc.freeze()  # The modules and tests stay to the end, so no collection needs to visit them.


def pytest_terminal_summary(terminalreporter):
    """One line for each missing program, however many tests need it."""
    skips = Counter(report.longrepr[2] for report in terminalreporter.stats.get("skipped", ()))
    for reason, count in skips.items():
        terminalreporter.line(f"{count} skipped: {reason.removeprefix('Skipped: ')}")


@pytest.fixture
def anyio_backend():
    return "asyncio"


def check_log(log, start=0):
    if "Traceback" in (text := log.read_text()[start:]):
        pytest.fail(f"The server logged a traceback:\n{text}")


def connect(stack, log, start, *flags):
    """Start a real server with these flags. Its client also has its `process` and `log`."""
    server = stack.enter_context(start(*map(str, flags), log=stack.enter_context(log.open("a"))))
    client = stack.enter_context(Api(server.url))
    client.url, client.process, client.log = server.url, server.process, log

    def stop():
        server.process.terminate()
        server.process.wait(30)

    def kill():
        """End it as a crash would. Only after the wait is its port free for the next server."""
        server.process.kill()
        server.process.wait()

    def whole_log():
        """A thread writes the log, so only a server that has ended is sure to have written all."""
        stop()
        return log.read_text()

    client.stop, client.kill, client.whole_log = stop, kill, whole_log
    return client


@pytest.fixture(scope="session")
def shared_log(tmp_path_factory):
    log = tmp_path_factory.mktemp("shared") / "server.log"
    log.touch()
    return log


@pytest.fixture(scope="session")
def shared(shared_log):
    """The one server with these flags, for all tests that neither harm it nor need it empty."""
    with ExitStack() as stack:
        # The one with no flags, which most tests use, starts as a user's would.
        yield cache(
            lambda *flags: connect(stack, shared_log, launch_fork if flags else launch, *flags)
        )


@pytest.fixture(scope="session")
def shared_server(shared):
    return shared()


@pytest.fixture(scope="session")
def api(shared_server):
    return shared_server


@pytest.fixture(scope="session")
def flipgames_url(shared_server):
    return shared_server.url


@pytest.fixture(autouse=True)
def _check_shared_log(request):
    if "shared_log" not in request.fixturenames:
        yield
        return
    log = request.getfixturevalue("shared_log")
    start = len(log.read_text())
    yield
    check_log(log, start)


@pytest.fixture
def serve(request, tmp_path):
    """Start a server for this test alone."""
    log = tmp_path / "server.log"
    log.touch()
    with ExitStack() as stack:
        yield partial(connect, stack, log, launch_fork)
    if not request.node.get_closest_marker("logs_a_traceback"):
        check_log(log)


@pytest.fixture
def redis_server(tmp_path):
    with RedisServer(tmp_path) as server:
        yield server


@pytest.fixture
def clock(request, tmp_path, monkeypatch):
    """It belongs to the servers that `serve` starts, and to the test's Redis if it has one."""
    names = {"any_store", "shared_store"}.intersection(request.fixturenames)
    store = request.getfixturevalue(*names) if names else ""
    nodes = []
    if store.startswith("redis+cluster"):
        nodes = request.getfixturevalue("cluster").nodes
    elif store.startswith("redis") or "redis_server" in request.fixturenames:
        nodes = [request.getfixturevalue("redis_server")]
    return Clock(tmp_path / "clock", monkeypatch, nodes)


@pytest.fixture(scope="session")
def _clusters(tmp_path_factory):
    """A cluster takes seconds to form, so there is one for each use, which its name tells."""
    need("redis-server")
    with ExitStack() as stack:
        yield cache(lambda use: stack.enter_context(Cluster(tmp_path_factory.mktemp(use), PATIENT)))


@pytest.fixture
def cluster(_clusters):
    """It has three nodes, and is empty."""
    for node in _clusters("emptied").nodes:
        node.client.flushall()
    return _clusters("emptied")


def _store_url(request, tmp_path):
    if fixture := {"redis": "redis_server", "cluster": "cluster"}.get(request.param):
        return request.getfixturevalue(fixture).url
    return f"sqlite:///{tmp_path / 'games.db'}" if request.param == "sqlite" else "memory"


@pytest.fixture(params=["memory", "sqlite", "redis", "cluster"])
def any_store(request, tmp_path):
    return _store_url(request, tmp_path)


@pytest.fixture(scope="session")
def shared_redis(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("redis")) as server:
        yield server


@pytest.fixture(params=["memory", "sqlite", "redis"])
def two_servers(request, shared, shared_log):
    """Two that share a store. Memory cannot be shared, so there both are the same one."""
    if request.param == "memory":
        return shared(), shared()
    url = f"sqlite:///{shared_log.with_name('games.db')}"
    if request.param == "redis":
        url = request.getfixturevalue("shared_redis").url
    if request.param == "cluster":
        url = request.getfixturevalue("_clusters")("shared").url
    # The extra flag changes nothing, but makes the second a server of its own.
    return shared("--store", url), shared("--store", url, "--log-format", "text")


@pytest.fixture(params=["sqlite", "redis", "cluster"])
def shared_store(request, tmp_path):
    return _store_url(request, tmp_path)
