"""Each wrong query of tests/checks/ gets its warning on a real engine, and its twins get none."""

from functools import cache

import pytest

from tests.checks.cases import complaints, read_cases, shop_script
from tests.support.guard import ENGINES, run_each

GROUPS = "FROM customers GROUP BY country"
TIED = f"SELECT country {GROUPS} ORDER BY count(*) DESC LIMIT 1"
# None has a tie, of which any row may be kept.
RANKINGS = [
    f"SELECT country,  max( id ) {GROUPS} ORDER BY min(id) DESC LIMIT 2 -- LIMIT 1",
    f"SELECT country, max(id) AS last {GROUPS} ORDER BY last, count(*) LIMIT 1, 1",
    f"SELECT country, max(id) AS last {GROUPS} ORDER BY last LIMIT 50;",
    f"SELECT country, max(id) AS last {GROUPS} WITH TOTALS ORDER BY last LIMIT 1",
    f"SELECT country, max(id) AS last {GROUPS}, city ORDER BY last LIMIT 1 BY country",
    f"SELECT country, max(id) AS last {GROUPS} HAVING max(id) > 9 ORDER BY last LIMIT 1",
    f"SELECT country, max(nothing) AS last {GROUPS} ORDER BY count(*) LIMIT 1",
    f"SELECT country {GROUPS} ORDER BY max(ssn) LIMIT 1",
    "SELECT c.*, sum(o.total) AS spent FROM customers c JOIN orders o ON o.customer_id = c.id "
    "GROUP BY c.id ORDER BY spent DESC LIMIT 2",
]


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


def without_what_checks_add(outcome):
    query = outcome["query"] or {"warnings": []}
    kept = [warning for warning in query["warnings"] if warning["code"] != "limit_cuts_tie"]
    return outcome["error"], query | {"warnings": kept, "duration_ms": None}


@pytest.mark.parametrize("engine", ENGINES)
def test_looking_past_a_limit_changes_no_result(askdb, servers, engine):
    url = shared_shop(servers(engine)).url

    def results(seconds):
        outcomes = run_each(askdb, url, RANKINGS, env={"ASKDB_PROBE_SECONDS": seconds})
        return [without_what_checks_add(outcome) for outcome in outcomes]

    as_written = results("0")
    assert sum(error is None for error, _ in as_written) >= 4
    assert results("60") == as_written


@pytest.mark.parametrize("engine", ENGINES)
def test_tied_groups_are_found_with_no_time_for_a_probe(askdb, servers, engine):
    url = shared_shop(servers(engine)).url
    [outcome] = run_each(askdb, url, [TIED], env={"ASKDB_PROBE_SECONDS": "0.000001"})
    assert [warning["code"] for warning in outcome["query"]["warnings"]] == ["limit_cuts_tie"]
    assert outcome["query"]["rows"] in ([["Brazil"]], [["Sweden"]])
