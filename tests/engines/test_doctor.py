"""What `askdb doctor` says about the account."""

import pytest

from tests.support.engines import SERVER_ENGINES
from tests.support.engines.base import PASSWORD


def checks(askdb, url):
    outcome = askdb("doctor", "--json", "--db", url)
    assert (outcome.status, outcome.json["error"]) == (0, None)
    assert PASSWORD not in outcome.out + outcome.err
    return {check["name"]: check["message"] for check in outcome.json["checks"]}


@pytest.mark.parametrize("engine", SERVER_ENGINES)
def test_a_writer_is_warned_of_and_given_grants(askdb, model, server):
    database = server.create(server.shop)
    found = checks(askdb, database.url)
    assert " can write: it " in found["account"]
    shown = askdb("doctor", "--db", database.url).out
    assert f"warn  account   {found['account']}" in shown
    assert f"\n{found['grants']}" in shown
    if server.reader is not None:
        found = checks(askdb, server.apply_grants(found["grants"], database))
        assert found["account"].endswith(" cannot write")
        assert "grants" not in found


def test_views_that_are_left_out_are_named(askdb, model, postgres):
    script = "CREATE TABLE t (pin integer); CREATE VIEW nap AS SELECT pg_sleep(1)::text"
    shown = askdb("doctor", "--db", postgres.create(script).url).out
    assert 'View "nap" is left out: it would call pg_sleep()' in shown
    assert "1 hidden column," in shown
