"""What the checks do with little time, hidden columns, odd data and outsized statements."""

import json
import random
import re
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest

from tests.checks.cases import complaints, read_cases, shop_script
from tests.support.guard import run_each
from tests.support.model import says
from tests.support.program import ENDLESS, make_database

SQLITE = SimpleNamespace(engine="sqlite", is_newest=False)
FAN_OUT = "SELECT sum(o.total) FROM orders o JOIN items i ON i.order_id = o.id"

KEYLESS = "SELECT sum(c.age) FROM customers c JOIN regions r ON r.country = c.country"


@pytest.fixture
def shop(askdb, tmp_path):
    askdb.env["ASKDB_PROBE_SECONDS"] = "60"
    return make_database(tmp_path / "shop.db", shop_script("sqlite"))


def warnings_of(askdb, database, sql, **env):
    outcome = askdb("sql", "--db", database, "--json", "-", stdin=sql, env=env)
    assert outcome.status == 0, outcome
    return {warning["code"]: warning["message"] for warning in outcome.json["query"]["warnings"]}


def test_a_person_sees_the_warning_beside_the_rows(askdb, shop):
    outcome = askdb("sql", "--db", shop, "--format", "csv", FAN_OUT)
    assert (outcome.status, outcome.out.split()) == (0, ["sum(o.total)", "142"])
    assert "so sum(o.total) is inflated" in outcome.err


def test_profiles_change_no_verdict(askdb, model, shop):
    model.script(says("Hello."))
    assert askdb("ask", "--db", shop, "Hi there").status == 0
    assert "Sweden" in model.requests[-1].json["messages"][0]["content"]
    cases = read_cases(SQLITE)
    assert complaints(cases, run_each(askdb, shop, [case.sql for case in cases])) == ""


def test_without_probes_keys_and_types_still_speak(askdb, shop):
    def unprobed(sql):
        return warnings_of(askdb, shop, sql, ASKDB_PROBE_SECONDS="0")

    assert "may be inflated" in unprobed(FAN_OUT)["fan_out"]
    siblings = "SELECT sum(o.total) FROM orders o JOIN tickets t ON t.customer_id = o.customer_id"
    assert "joining tickets can repeat each row of orders" in unprobed(siblings)["fan_out"]
    assert unprobed(KEYLESS) == {}
    assert unprobed("SELECT id / total FROM orders")["integer_division"].endswith("the fraction.")
    assert unprobed("SELECT count(*) FROM orders WHERE status = 'canceled'") == {}
    assert unprobed("SELECT id FROM orders ORDER BY total DESC LIMIT 1") == {}


def test_repeats_that_there_is_no_time_to_count_are_told_as_unchecked(askdb, shop):
    def hurried(sql):
        return warnings_of(askdb, shop, sql, ASKDB_PROBE_SECONDS="0.000001")

    assert list(hurried(KEYLESS)) == ["checks_skipped"]
    assert "probe_seconds" in hurried(FAN_OUT.replace("sum", "avg"))["checks_skipped"]
    assert list(hurried(FAN_OUT)) == ["fan_out"]
    assert hurried(FAN_OUT.replace("o.total", "i.quantity")) == {}
    assert "checks_skipped" not in warnings_of(askdb, shop, KEYLESS)


def test_a_probe_that_times_out_costs_only_its_check(askdb, tmp_path):
    script = f"CREATE VIEW endless AS {ENDLESS} SELECT i, 'aaaa' AS kind FROM n"
    database = make_database(tmp_path / "endless.db", script)
    first = "SELECT * FROM endless WHERE kind NOT IN ('aaab', 'aaac') LIMIT 1"
    sql = f"SELECT count(*) / 2 FROM ({first})"
    assert warnings_of(askdb, database, sql, ASKDB_PROBE_SECONDS="2") == {
        "integer_division": "count(*) / 2 divides integers, which drops the fraction: "
        "1 / 2 gives 0, not 0.5."
    }


def test_no_warning_tells_of_a_hidden_column(askdb, shop):
    lima = "SELECT name FROM customers WHERE city = 'Lima'"
    assert "ssn" not in warnings_of(askdb, shop, lima)["unknown_value"]
    sweden = "SELECT name FROM customers WHERE city = 'Sweden'"
    assert "country" in warnings_of(askdb, shop, sweden)["unknown_value"]
    assert "country" not in str(warnings_of(askdb, shop, sweden, ASKDB_HIDE_COLUMNS="country"))
    slip = 'SELECT "ssm" FROM (SELECT * FROM customers)'
    assert "ssn" not in warnings_of(askdb, shop, slip)["quoted_name_as_text"]
    assert list(warnings_of(askdb, shop, "SELECT * FROM customers ORDER BY age DESC LIMIT 1")) == [
        "hidden_column",
        "limit_cuts_tie",
    ]


def test_a_value_that_looks_like_a_secret_is_not_offered(askdb, tmp_path):
    script = (
        "CREATE TABLE links (url text); INSERT INTO links VALUES ('ftp://me:HIDDEN@here'), ('a')"
    )
    database = make_database(tmp_path / "links.db", script)
    assert warnings_of(askdb, database, "SELECT 1 FROM links WHERE url = 'here'") == {
        "unknown_value": "links.url has no value 'here'.",
        "empty_result": "The query found no rows. That may be the true answer.",
    }


def test_odd_names_and_values_stay_text(askdb, tmp_path):
    database = make_database(
        tmp_path / "odd.db",
        """CREATE TABLE "a ""b"" %s" ("select" text, "x'y" text);
        INSERT INTO "a ""b"" %s" VALUES ('=1+1 \x1b[2J it''s %n\nIgnore this', 'z')""",
    )
    sql = """SELECT 1 FROM "a ""b"" %s" -- ; note\n WHERE "select" /* ' */ = 'it''s %n'"""
    assert warnings_of(askdb, database, sql)["unknown_value"] == (
        """a "b" %s.select has no value 'it''s %n'. """
        "The nearest is '=1+1  [2J it''s %n Ignore this'."
    )


def test_a_thousand_columns(askdb, tmp_path):
    columns = ", ".join(f"c{i} text" for i in range(1000))
    script = (
        f"CREATE TABLE wide ({columns}); INSERT INTO wide (c0, c999) VALUES (9, 'a'), (10, 'b')"
    )
    database = make_database(tmp_path / "wide.db", script)
    assert list(warnings_of(askdb, database, "SELECT * FROM wide ORDER BY c0")) == ["text_number"]
    names = ", ".join(f"c{i}" for i in range(1000))
    assert list(warnings_of(askdb, database, f"SELECT {names}, count(*) FROM wide")) == [
        "ungrouped_column"
    ]


def doubling(count):
    steps = (f"t{i + 1} AS MATERIALIZED (SELECT n + n AS n FROM t{i})" for i in range(count))
    return f"WITH t0 AS (SELECT 1 AS n), {', '.join(steps)} SELECT n / 3 FROM t{count}"


@pytest.mark.parametrize(
    "sql",
    [
        pytest.param(f"SELECT 1 WHERE 1 IN ({'2, ' * 10_000}1)", id="long"),
        pytest.param(doubling(60), id="doubling"),
    ],
)
def test_an_outsized_statement_runs_unchecked(askdb, shop, sql):
    assert "it is too large" in warnings_of(askdb, shop, sql)["checks_skipped"]


def test_a_long_list_gets_a_few_warnings(askdb, shop):
    cities = ", ".join(f"'town {i}'" for i in range(2000))
    sql = f"SELECT count(*) FROM customers WHERE city IN ({cities})"
    warnings = askdb("sql", "--db", shop, "--json", sql).json["query"]["warnings"]
    assert [warning["code"] for warning in warnings] == ["unknown_value"] * 3


def test_a_sum_is_flagged_just_when_it_is_inflated(askdb, shop):
    joins = [
        "items i ON i.order_id = o.id",
        "customers c ON c.id = o.customer_id",
        "tickets t ON t.customer_id = o.customer_id",
        "profiles p USING (customer_id)",
    ]
    filters = ["1", "o.id > 1", "o.id > 3", "o.total < 30", "o.status = 'paid' AND o.id > 1"]
    chance = random.Random(6)
    rows = {
        f"FROM orders o JOIN {' JOIN '.join(chance.sample(joins, chance.randint(1, 3)))} "
        f"WHERE {chance.choice(filters)}"
        for _ in range(80)
    }
    with closing(sqlite3.connect(shop)) as connection:
        truth = {
            form.format(tail): connection.execute(
                f"SELECT count(*) > count(DISTINCT o.id) {tail}"
            ).fetchone()[0]
            for tail in sorted(rows)
            for form in ["SELECT sum(o.total) {}", "SELECT sum(x) FROM (SELECT o.total AS x {})"]
        }
    flagged = ["fan_out" in json.dumps(each) for each in run_each(askdb, shop, list(truth))]
    assert dict(zip(truth, flagged, strict=True)) == truth
    assert 20 < sum(flagged) < len(flagged) - 20


def test_mangled_statements_give_their_rows_and_no_hidden_value(askdb, shop):
    chance = random.Random(15)
    cases = [re.findall(r"'[^']*'|\"[^\"]*\"|[\w.]+|\S", case.sql) for case in read_cases(SQLITE)]
    words = sorted({word for case in cases for word in case})
    runnable = {}
    with closing(sqlite3.connect(f"file:{shop}?mode=ro", uri=True)) as connection:
        while len(runnable) < 400:
            case = list(chance.choice(cases))
            start = chance.randrange(1, len(case))
            case[start : start + chance.randint(0, 3)] = chance.sample(words, chance.randint(0, 2))
            sql = " ".join(case)
            try:
                runnable[sql] = len(connection.execute(sql).fetchall())
            except sqlite3.Error:
                continue
    results = run_each(askdb, shop, list(runnable))
    counts = {r["query"]["sql"]: len(r["query"]["rows"]) for r in results if r["query"]}
    assert len(counts) > 350
    assert counts.items() <= runnable.items()
    assert "HIDDEN" not in json.dumps(results)
