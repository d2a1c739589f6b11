from contextlib import ExitStack
from functools import cache

import pytest

from tests.support.dialogue import Dialogue
from tests.support.engines import ENGINES
from tests.support.program import Program


@pytest.fixture(params=ENGINES)
def engine(request):
    return request.param


@pytest.fixture
def server(servers, engine):
    return servers(engine)


@cache
def shared_shop(server):
    return server.create(server.shop)


@pytest.fixture
def shop(server):
    """Shared between tests, which must not change it."""
    return shared_shop(server)


@pytest.fixture
def sql(askdb, shop):
    def run(text, *flags, **options):
        return askdb("sql", "--db", shop.url, "--json", *flags, "-", stdin=text, **options)

    return run


@pytest.fixture
def driver(build, tmp_path):
    """Opens a URL with the engine alone: see tests/unit/engine_driver.c."""
    program = Program(build / "tests/engine_driver", tmp_path)
    with ExitStack() as stack:
        yield lambda url, **options: stack.enter_context(Dialogue(program.start(url, **options)))
