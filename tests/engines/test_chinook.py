"""The ten fixed questions on Chinook give the same rows on every engine."""

import json
import re
import sqlite3
from contextlib import closing
from functools import cache

import pytest

from tests.support import chinook
from tests.support.model import answers_after
from tests.support.program import ROOT

CASES = json.loads((ROOT / "bench/chinook_questions.json").read_text())
# What a server takes in place of the questions' own SQL, which is SQLite's. By question number.
STANDARD = {
    5: "SELECT sum(Total) FROM Invoice WHERE EXTRACT(YEAR FROM InvoiceDate) = 2023",
    7: "SELECT g.Name FROM Track JOIN Genre g USING (GenreId) GROUP BY g.GenreId, g.Name "
    "ORDER BY count(*) DESC LIMIT 1",
    10: "SELECT a.Name FROM InvoiceLine l JOIN Track USING (TrackId) JOIN Album USING (AlbumId) "
    "JOIN Artist a USING (ArtistId) GROUP BY a.ArtistId, a.Name "
    "ORDER BY sum(l.UnitPrice * Quantity) DESC LIMIT 5",
}
# Version 18 takes one join a SELECT.
CLICKHOUSE = {
    4: "SELECT BillingCountry FROM Invoice GROUP BY BillingCountry "
    "ORDER BY sum(Total) DESC LIMIT 3",
    5: "SELECT sum(Total) FROM Invoice WHERE toYear(InvoiceDate) = 2023",
    6: "SELECT Title FROM Album ALL INNER JOIN Artist USING (ArtistId) WHERE Name = 'Queen'",
    7: "SELECT Name FROM (SELECT assumeNotNull(GenreId) AS GenreId FROM Track) AS t "
    "ALL INNER JOIN Genre USING (GenreId) GROUP BY Name ORDER BY count() DESC LIMIT 1",
    9: "SELECT LastName FROM (SELECT assumeNotNull(SupportRepId) AS EmployeeId FROM Customer) AS c "
    "ALL INNER JOIN Employee USING (EmployeeId) GROUP BY EmployeeId, LastName "
    "ORDER BY count() DESC LIMIT 1",
    10: "SELECT Name FROM (SELECT ArtistId, paid FROM (SELECT assumeNotNull(AlbumId) AS AlbumId, "
    "paid FROM (SELECT TrackId, UnitPrice * Quantity AS paid FROM InvoiceLine) AS l "
    "ALL INNER JOIN Track USING (TrackId)) AS t ALL INNER JOIN Album USING (AlbumId)) AS a "
    "ALL INNER JOIN Artist USING (ArtistId) GROUP BY ArtistId, Name "
    "ORDER BY sum(paid) DESC LIMIT 5",
}
REWRITTEN = {"sqlite": {}, "postgres": STANDARD, "mysql": STANDARD, "clickhouse": CLICKHOUSE}
on_all = pytest.mark.parametrize("engine", list(REWRITTEN))
load_once = cache(chinook.load)


@pytest.fixture
def store(engine, servers):
    for path in (chinook.SQLITE_FILE, chinook.source(engine)):
        if not path.exists():
            pytest.skip(f"{path.name} is not in ../shared/data/chinook")
    return load_once(servers(engine))


def with_names_of(engine, sql):
    """PostgreSQL's dump has its names in snake case."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", sql) if engine == "postgres" else sql


def in_cents(rows):
    """SQLite keeps money as floats."""
    return [[round(v, 2) if isinstance(v, float) else v for v in row] for row in rows]


def expected_rows(sql):
    with closing(sqlite3.connect(f"{chinook.SQLITE_FILE.as_uri()}?mode=ro", uri=True)) as original:
        return in_cents(original.execute(sql))


@on_all
def test_the_ten_questions(askdb, model, engine, store):
    assert len(CASES) == 10
    for number, case in enumerate(CASES, 1):
        sql = with_names_of(engine, REWRITTEN[engine].get(number, case["sql"]))
        model.script(answers_after(sql, "Here it is."))
        answer = askdb("ask", "--json", "--db", store.url, case["question"]).json
        assert (answer["status"], len(answer["queries"])) == ("answered", 1), model.last_told()
        arrange = list if "ORDER BY" in sql else sorted
        rows = in_cents(answer["queries"][0]["rows"])
        assert arrange(rows) == arrange(expected_rows(case["sql"])), case["question"]


@on_all
@pytest.mark.parametrize(
    "sql",
    [
        "SELECT ArtistId, Name FROM Artist ORDER BY ArtistId",
        "SELECT InvoiceId, InvoiceDate, BillingState, Total FROM Invoice ORDER BY InvoiceId",
    ],
    ids=["accents and quotes", "times, nulls and money"],
)
def test_whole_tables_read_alike(askdb, engine, store, sql):
    outcome = askdb("sql", "--json", "--db", store.url, with_names_of(engine, sql))
    assert outcome.json["query"]["rows"] == expected_rows(sql)


@pytest.mark.parametrize("engine", ["sqlite", "postgres", "mysql"])
def test_a_forgotten_join_condition_is_stopped(askdb, engine, store):
    sql = "SELECT count(DISTINCT t.Name) FROM Track t, InvoiceLine l, Invoice i"
    outcome = askdb("sql", "--json", "--db", store.url, with_names_of(engine, sql))
    assert outcome.json["error"]["code"] == "cost"
