"""The cost gate's default on MySQL and MariaDB."""

from functools import cache

import pytest

from tests.engines.test_cost import ACCIDENTS, IN_SUBQUERIES, REPORTS, TABLES, stopped
from tests.support.engines.base import PASSWORD

REPEATED = "SELECT sum((SELECT count(*) FROM people b WHERE b.pay > a.pay)) FROM people a"
MORE_ACCIDENTS = [
    REPEATED,
    "SELECT count(*) FROM people a JOIN people b ON a.pay < b.pay",
    "SELECT sum(amount) FROM people, sales WHERE pay > 5",
    "SELECT sum(amount) FROM people LEFT JOIN sales ON 1 = 1",
    "SELECT sum(amount) FROM people LEFT JOIN sales ON pay < amount",
    "SELECT sum(b.id) FROM flags a JOIN flags b ON a.flag = b.flag",
]
MORE_REPORTS = [
    "SELECT count(*) FROM people a, people b WHERE a.name = 'p7' AND b.pay > a.pay",
    "SELECT count(*) FROM people, (SELECT team FROM people GROUP BY team) AS teams",
    "SELECT count(*) FROM flags a WHERE EXISTS (SELECT 1 FROM flags b WHERE b.flag = a.flag)",
    "SELECT (SELECT count(*) FROM people b WHERE b.pay > a.pay) FROM people a ORDER BY pay LIMIT 3",
    "SELECT * FROM people, sales LIMIT 20, 10",
    "SELECT sum(pay) FROM (SELECT row_number() OVER (ORDER BY day) AS n FROM sales) AS ranked, "
    "people WHERE n <= 3",
    "SELECT count(b.i) FROM numbers a LEFT JOIN numbers b ON a.i = b.i",
    "SELECT DISTINCT name FROM people WHERE NOT CONCAT(team) IN (SELECT DISTINCT note FROM flags)",
    "SELECT count(*) FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE()",
]


@cache
def firm(server):
    return server.create(
        server.numbers.format(name="numbers", count=30000)
        + ";"
        + TABLES.replace("'p' || i", "CONCAT('p', i)")
        + "CREATE TABLE flags (KEY (flag)) AS SELECT i AS id, i % 2 AS flag FROM numbers;"
        + "ALTER TABLE flags ADD note text; UPDATE flags SET note = id % 50;"
        + "ANALYZE TABLE numbers, people, sales, flags"
    )


def test_accidents_are_stopped_and_reports_are_not(driver, mysql):
    accidents = ACCIDENTS + IN_SUBQUERIES + MORE_ACCIDENTS
    reports = [sql for sql in REPORTS if "MATERIALIZED" not in sql] + MORE_REPORTS
    outcomes = stopped(driver(firm(mysql).url), accidents + reports)
    assert outcomes == dict.fromkeys(accidents, "cost")


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        (ACCIDENTS[0], "a join without a condition"),
        (REPEATED, "a subquery that runs again for every row"),
        (MORE_ACCIDENTS[-1], "a join on values that many rows share"),
    ],
)
def test_the_reason_is_given_whatever_the_row_cap(askdb, mysql, statement, reason):
    askdb("sql", "--db", firm(mysql).url, "--max-rows", 1, statement).assert_fails(1, reason)


def test_a_view_whose_plan_is_withheld_is_still_read(driver, mysql):
    database = firm(mysql)
    database.admin(
        f"CREATE USER planless IDENTIFIED BY '{PASSWORD}'; GRANT SELECT ON * TO planless"
    )
    engine = driver(database.url.replace("//admin:", "//planless:"))
    assert "error" in engine("EXPLAIN SELECT * FROM total")
    assert len(engine("SELECT * FROM total")["rows"]) == 1
    assert engine(ACCIDENTS[0])["error"]["code"] == "cost"
