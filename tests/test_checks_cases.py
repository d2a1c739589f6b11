"""Each wrong query of tests/checks/ gets its warning on a real engine, and its twins get none."""

from functools import cache

import pytest

from tests.checks.cases import complaints, read_cases, shop_script
from tests.support.guard import ENGINES, run_each


@cache
def shared_shop(server):
    return server.create(shop_script(server.engine))


@pytest.mark.parametrize("engine", ENGINES)
def test_wrong_queries_are_told_from_their_twins(askdb, servers, engine):
    shop = shared_shop(servers(engine))
    cases = read_cases(shop.server)
    outcomes = run_each(
        askdb, shop.url, [case.sql for case in cases], env={"ASKDB_PROBE_SECONDS": "60"}
    )
    assert complaints(cases, outcomes) == ""
