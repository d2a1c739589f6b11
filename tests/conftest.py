from contextlib import ExitStack
from functools import cache

import pytest

from tests.support.chinook import SQLITE_FILE as CHINOOK
from tests.support.engines import server_class
from tests.support.fence import fence
from tests.support.model import Model
from tests.support.program import ROOT, Program, make_database


def pytest_addoption(parser):
    parser.addoption("--build", default="build", help="the build folder to test")
    parser.addoption("--newest", action="store_true", help="use each engine's newest server")


@pytest.fixture(scope="session")
def build(request):
    return ROOT / request.config.getoption("--build")


@pytest.fixture(autouse=True)
def _nothing_leaves_the_machine():
    yield
    assert fence().take_attempts() == [], "the program was aimed at a host that is not the test's"


@pytest.fixture
def askdb(build, tmp_path):
    return Program(build / "askdb", tmp_path)


@pytest.fixture
def model(askdb):
    """A scripted model that the program is pointed at, with the demo shop as its data."""
    with Model() as server:
        askdb.env |= {"ASKDB_BASE_URL": server.url, "ASKDB_MODEL": "scripted", "ASKDB_DB": "demo"}
        yield server


@pytest.fixture
def database(tmp_path):
    """A small database, alone in its folder, which must both be unchanged afterwards."""
    folder = tmp_path / "data"
    folder.mkdir()
    path = make_database(folder / "small.db", (ROOT / "tests/guard/fixture.sql").read_text())
    before = path.read_bytes()
    yield path
    assert path.read_bytes() == before
    assert list(folder.iterdir()) == [path]


@pytest.fixture
def chinook():
    if not CHINOOK.exists():
        pytest.skip("the Chinook database is not in ../shared/data")
    return CHINOOK


@pytest.fixture(scope="session")
def servers(request):
    """Gives an engine's shared server, which starts when it is first asked for."""
    with ExitStack() as stack:
        is_newest = request.config.getoption("--newest")
        yield cache(lambda engine: stack.enter_context(server_class(engine, is_newest)()))


@pytest.fixture(scope="session")
def postgres(servers):
    return servers("postgres")


@pytest.fixture(scope="session")
def mysql(servers):
    return servers("mysql")


@pytest.fixture(scope="session")
def clickhouse(servers):
    return servers("clickhouse")
