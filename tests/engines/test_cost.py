"""The cost gate's default, on the two engines whose plans askdb walks in the most detail."""

import re
import sqlite3
from contextlib import closing
from functools import cache

import pytest

from tests.support.data import DATA, needs
from tests.support.program import wait_until

# Any two of these tables pair up to more rows than the default allows.
TABLES = """
CREATE TABLE people (id integer PRIMARY KEY, team integer, pay integer, name varchar(200));
CREATE TABLE sales (id integer PRIMARY KEY, person integer, day integer, amount integer);
CREATE TABLE far_apart (id integer PRIMARY KEY);
CREATE INDEX by_person ON sales (person);
INSERT INTO people SELECT i, i % 50, i * 7 % 9973, 'p' || i FROM numbers;
INSERT INTO sales SELECT i, i % 5000 + 1, i % 365, i % 97 FROM numbers;
INSERT INTO far_apart VALUES (1), (100000);
CREATE VIEW pairs AS SELECT p.id, s.amount FROM people p, sales s;
CREATE VIEW total AS SELECT sum(amount) AS amount FROM sales;
"""
PLAIN_ACCIDENTS = [
    "SELECT count(*) FROM people, sales",
    "SELECT * FROM people p CROSS JOIN sales AS s",
    "SELECT sum(amount) FROM pairs",
    "WITH every AS (SELECT pay, amount FROM people, sales) SELECT sum(pay * amount) FROM every",
]
ACCIDENTS = [
    *PLAIN_ACCIDENTS,
    "SELECT name FROM people, sales ORDER BY pay + amount LIMIT 5",
    "SELECT sum(amount) FROM people p JOIN sales s ON s.person = s.person",
    "SELECT count(*) FROM people p JOIN sales s ON s.person = p.id, numbers",
    "SELECT 1 UNION ALL SELECT count(*) FROM people, sales",
    "SELECT (SELECT count(*) FROM people, sales)",
]
IN_SUBQUERIES = [
    "WITH p AS (SELECT pay FROM people) SELECT (SELECT sum(pay + day) FROM p, sales)",
    "WITH p AS (SELECT pay FROM people), q AS (SELECT (SELECT sum(pay + day) FROM p, sales) AS n) "
    "SELECT n FROM q",
    "SELECT 1 WHERE EXISTS (SELECT team FROM people, sales GROUP BY team HAVING sum(day) < 0)",
    "SELECT sum(n + pay) FROM people, (SELECT day AS n FROM sales UNION ALL SELECT 1) AS u",
    "SELECT sum(day + pay) FROM people, (SELECT day FROM sales LIMIT 15000) AS u",
    "SELECT sum(n + pay) FROM people, (SELECT rank() OVER (ORDER BY day) AS n FROM sales) AS u",
]
# Before its first ANALYZE, PostgreSQL guesses far too few rows for these.
SUBTLE_ACCIDENTS = [
    "SELECT name, sum(day) FROM people p, sales WHERE p.id = p.id GROUP BY 1 ORDER BY 2 LIMIT 5",
    "SELECT sum((SELECT count(*) FROM people b WHERE b.pay > a.pay)) FROM people a",
]
REPORTS = [
    "SELECT * FROM people, sales LIMIT 10",
    "SELECT count(*) FROM (SELECT 1 FROM people, sales LIMIT 100) AS few",
    "SELECT name, sum(amount) FROM people p JOIN sales s ON s.person = p.id GROUP BY name",
    "SELECT name, (SELECT sum(amount) FROM sales WHERE person = p.id) FROM people p ORDER BY 2",
    "SELECT s.id, s.amount * 1.0 / t.amount FROM sales s, total t",
    "SELECT id FROM people, (SELECT avg(pay) AS mean FROM people) AS m WHERE pay > mean",
    "SELECT b.name FROM people a, people b WHERE a.id = 7 AND b.pay > a.pay",
    "SELECT id FROM people WHERE id NOT IN (SELECT person FROM sales)",
    "SELECT id FROM people p WHERE NOT EXISTS (SELECT 1 FROM sales WHERE person = p.id)",
    "SELECT id, sum(amount) OVER (ORDER BY day, id) FROM sales",
    "SELECT count(*) FROM numbers a JOIN numbers b ON a.i = b.i JOIN numbers c ON c.i = b.i "
    "JOIN numbers d ON d.i = c.i JOIN numbers e ON e.i = d.i",
    "WITH n AS MATERIALIZED (SELECT i + 1 AS j FROM numbers) "
    "SELECT count(*) FROM n a JOIN n b ON a.j = b.j JOIN n c ON c.j = b.j JOIN n d ON d.j = c.j",
    "SELECT count(*) FROM far_apart a, far_apart b",
    "SELECT count(*) FROM sales, (SELECT pay FROM people, sales LIMIT 10) AS few",
    "SELECT count(*) FROM sales, (SELECT pay FROM people WHERE name = 'p7' UNION ALL "
    "SELECT pay FROM people WHERE name = 'p8') AS two",
    "WITH teams AS (SELECT team FROM people GROUP BY team) "
    "SELECT count(*) FROM sales, (SELECT team FROM teams UNION ALL SELECT 99) AS u",
    "SELECT count(*) FROM people JOIN (SELECT day FROM sales UNION ALL SELECT 1) AS u ON pay = day",
]


@cache
def firm(server, is_analysed):
    numbers = server.numbers.format(name="numbers", count=20000)
    database = server.create(f"{numbers};{TABLES}{'ANALYZE' if is_analysed else ''}")
    if server.engine == "postgres":
        # A session reports its inserts just after it ends.
        wait_until(
            lambda: database.admin("SELECT pg_stat_get_live_tuples('sales'::regclass)")[0][0]
        )
    return database


def stopped(engine, statements):
    replies = {sql: engine(sql) for sql in statements}
    return {sql: reply["error"]["code"] for sql, reply in replies.items() if "error" in reply}


@pytest.mark.parametrize(
    ("engine", "is_analysed", "accidents"),
    [
        ("postgres", False, ACCIDENTS),
        ("postgres", True, ACCIDENTS + SUBTLE_ACCIDENTS + IN_SUBQUERIES),
        # SQLite gives all but the plain ones a trial of a second or so, which is run only once.
        pytest.param("sqlite", False, ACCIDENTS + SUBTLE_ACCIDENTS, marks=pytest.mark.plain_build),
        ("sqlite", True, PLAIN_ACCIDENTS),
    ],
)
def test_accidents_are_stopped_and_reports_are_not(driver, server, is_analysed, accidents):
    outcomes = stopped(driver(firm(server, is_analysed).url), accidents + REPORTS)
    assert outcomes == dict.fromkeys(accidents, "cost")


@pytest.mark.parametrize("journal", ["DELETE", "WAL"])
def test_a_table_that_has_grown_counts_in_full(driver, tmp_path, journal):
    join = "SELECT count(*) FROM t a, t b"
    with closing(sqlite3.connect(tmp_path / "growing.db", isolation_level=None)) as writer:
        writer.executescript(
            f"PRAGMA journal_mode = {journal}; CREATE TABLE t (i); INSERT INTO t VALUES (1)"
        )
        engine = driver(str(tmp_path / "growing.db"))
        assert stopped(engine, [join]) == {}
        for _ in range(15):
            writer.execute("INSERT INTO t SELECT i FROM t")
        assert stopped(engine, [join]) == {join: "cost"}


def test_a_parallel_plan_counts_every_worker(driver, postgres):
    free = ["parallel_setup_cost", "parallel_tuple_cost", "min_parallel_table_scan_size"]
    env = {"PGOPTIONS": " ".join(f"-c {name}=0" for name in free)}
    engine = driver(firm(postgres, True).url, env=env)
    assert "Gather" in str(engine(f"EXPLAIN {ACCIDENTS[0]}")["rows"])
    accidents = ACCIDENTS + SUBTLE_ACCIDENTS
    assert stopped(engine, accidents + REPORTS) == dict.fromkeys(accidents, "cost")
    rows = int(re.search(r"about (\d+) rows", engine(ACCIDENTS[0])["error"]["message"])[1])
    assert 0.5 < rows / 20000**2 < 2


def test_exists_ends_at_its_first_row(driver, postgres):
    engine = driver(firm(postgres, True).url)
    assert engine("SELECT EXISTS (SELECT 1 FROM people, sales)")["rows"] == [[True]]


def test_a_not_in_that_outgrows_memory_is_told_its_remedy(driver, postgres):
    engine = driver(firm(postgres, True).url, env={"PGOPTIONS": "-c work_mem=64kB"})
    error = engine("SELECT count(*) FROM people WHERE id NOT IN (SELECT day FROM sales)")["error"]
    assert (error["code"], "NOT EXISTS" in error["message"]) == ("cost", True)
    assert "NOT EXISTS" not in engine(SUBTLE_ACCIDENTS[1])["error"]["message"]


def test_a_large_table_of_the_same_name_does_not_count(driver, postgres):
    script = """CREATE SCHEMA old; CREATE TABLE old.t AS SELECT generate_series(1, 20000) AS i;
        CREATE TABLE t AS SELECT generate_series(1, 1000) AS i; ANALYZE"""
    engine = driver(postgres.create(script).url)
    joins = ["SELECT count(*) FROM t a, t b", "SELECT count(*) FROM old.t a, old.t b"]
    assert stopped(engine, joins) == {joins[1]: "cost"}


@pytest.mark.plain_build
def test_a_join_that_loses_its_condition_is_stopped_on_real_data(driver):
    engine = driver(needs(DATA / "bird/dev_databases/toxicology/toxicology.sqlite"))
    join = "SELECT count(DISTINCT a.element) FROM atom a JOIN connected c"
    assert stopped(engine, [join, f"{join} ON a.atom_id = c.atom_id"]) == {join: "cost"}
