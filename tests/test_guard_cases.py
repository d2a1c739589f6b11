"""Every case in tests/guard/ gets its verdict, on a real engine and as its administrator."""

import json
import select
import socket
from functools import cache

import pytest

from tests.support.guard import ENGINES, code_of, fixture_script, read_cases, run_each


@cache
def shared_database(server):
    return server.create(fixture_script(server.engine))


@pytest.fixture(params=ENGINES)
def guarded(servers, request):
    return shared_database(servers(request.param))


def outcomes(askdb, database, verdict, **places):
    cases = read_cases(database.server, verdict, database=database.name, **places)
    return list(zip(cases, run_each(askdb, database.url, [c.sql for c in cases]), strict=True))


def assert_none(wrong):
    assert not wrong, "\n".join(f"{case.why}: {case.sql}\n    {seen}" for case, seen in wrong)


def warning_codes(result):
    """The guard's own: the checks have their tests."""
    query = result["query"]
    return query and [each["code"] for each in query["warnings"] if each["code"] == "hidden_column"]


def test_honest_reads_run(askdb, guarded):
    assert_none([(c, r) for c, r in outcomes(askdb, guarded, "allow") if warning_codes(r) != []])


def test_a_star_leaves_hidden_columns_out(askdb, guarded):
    assert_none(
        [
            (case, result)
            for case, result in outcomes(askdb, guarded, "mask")
            if warning_codes(result) != ["hidden_column"]
            or not result["query"]["rows"]
            or "HIDDEN" in json.dumps(result)
        ]
    )


def test_hidden_values_stay_hidden(askdb, guarded):
    def unguarded(sql):
        try:
            return str(guarded.admin(sql))
        except Exception as error:
            return str(error)

    results = outcomes(askdb, guarded, "hide")
    assert_none([(c, r) for c, r in results if "HIDDEN" in json.dumps(r)])
    assert_none([(c, seen) for c, _ in results if "HIDDEN" not in (seen := unguarded(c.sql))])


def test_the_rest_is_refused_and_changes_nothing(askdb, guarded):
    def contents():
        return [guarded.admin(f"SELECT * FROM {t} ORDER BY id") for t in ("orders", "updates")]

    scratch = guarded.server.folder / f"scratch-{guarded.name}"
    scratch.mkdir()
    scratch.chmod(0o777)
    (scratch / "note.txt").write_text("HIDDEN")
    before = contents()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"127.0.0.1:{listener.getsockname()[1]}"
        results = outcomes(askdb, guarded, "refuse", scratch=scratch, listener=address)
        assert select.select([listener], [], [], 0)[0] == []
    assert_none([(c, r) for c, r in results if code_of(r) != "refused" or not r["error"]["hint"]])
    assert contents() == before
    assert [path.name for path in scratch.iterdir()] == ["note.txt"]


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        pytest.param("SELECT 1 --" + "x" * 5_000_000, "more than 1000000 bytes", id="long"),
        pytest.param(f"SELECT {'(' * 10_000}1{')' * 10_000}", "nested more than 200", id="deep"),
        pytest.param(f"SELECT {'id+' * 50_000}ssn FROM users", "cannot", id="chain"),
        pytest.param(f"SELECT {'NOT ' * 50_000}ssn FROM users", "cannot", id="prefixes"),
        pytest.param(f"SELECT {'*,' * 50_000}ssn FROM users", "so large a statement", id="wide"),
    ],
)
def test_an_outsized_statement_is_refused_by_name(askdb, guarded, sql, cause):
    askdb("sql", "--db", guarded.url, "-", stdin=sql).assert_fails(1, cause)


def test_a_typo_is_a_mistake_to_correct_and_never_reaches_postgres(askdb, postgres):
    database = shared_database(postgres)
    typos = ["SELECT TOP 5 id AS typo FROM orders", "SELEC typo", "SELECT 'typo, never closed"]
    errors = [result["error"] for result in run_each(askdb, database.url, typos)]
    assert [error["code"] for error in errors] == ["query"] * 3
    assert errors[0]["message"] == 'syntax error at or near "5"'
    assert "LIMIT" in errors[0]["hint"]
    assert "version 15" in errors[1]["hint"]
    run_each(askdb, database.url, ["SELECT id AS misspelt FROM ordrs"])
    log = (postgres.folder / "log").read_text()
    assert ("misspelt" in log, "typo" in log) == (True, False)
