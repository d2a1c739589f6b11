"""Limits, values and hints, through `askdb sql`."""

import signal
from pathlib import Path

import pytest

from tests.support.model import answers_after
from tests.support.program import ENDLESS, finish, make_database, wait_until


@pytest.fixture
def sql(askdb):
    return lambda text, *flags: askdb("sql", "--db", "demo", "--json", *flags, "-", stdin=text)


def test_the_query_has_the_contract_s_shape(sql):
    result = sql("SELECT id, name, price * 2 AS id FROM products WHERE id = 2").json
    assert result["query"].pop("duration_ms") > 0
    columns = [("id", "INTEGER"), ("name", "TEXT"), ("id", "REAL")]
    assert result == {
        "query": {
            "sql": "SELECT id, name, price * 2 AS id FROM products WHERE id = 2",
            "columns": [{"name": name, "type": kind} for name, kind in columns],
            "rows": [[2, "Café de Olla", 28.0]],
            "truncated": False,
            "warnings": [],
        },
        "error": None,
    }


@pytest.mark.parametrize(
    ("literal", "json_text"),
    [
        ("19.9", "19.9"),
        ("0.1 + 0.2", "0.30000000000000004"),
        ("9007199254740992", "9007199254740992"),
        ("9007199254740993", '"9007199254740993"'),
        ("1152921504606846976", '"1152921504606846976"'),
        ("1000000000000000000", "1000000000000000000"),
        ("-9223372036854775808", '"-9223372036854775808"'),
        ("9e999", '"Inf"'),
        ("NULL", "null"),
        ("x'00ff'", "\"X'00FF'\""),
        ("'007'", '"007"'),
        ("'😀 \"q\" \\' || char(27, 155)", '"😀 \\"q\\" \\\\\\u001b\\u009b"'),
        ("CAST(x'61ff0062' AS TEXT)", '"a\ufffd\ufffdb"'),
    ],
)
def test_values_arrive_whole(sql, literal, json_text):
    assert f'"rows":[[{json_text}]]' in sql(f"SELECT {literal} AS v").out


@pytest.mark.parametrize(("cap", "is_cut"), [(19, True), (20, False)])
def test_the_cut_is_stated_only_when_rows_were_lost(sql, cap, is_cut):
    query = sql("/* first */ SELECT id FROM products", "--max-rows", cap).json["query"]
    assert (len(query["rows"]), query["truncated"]) == (cap, is_cut)


def test_rows_are_capped_while_fetching(askdb):
    outcome = askdb("sql", "--db", "demo", ENDLESS + "SELECT i FROM n")
    assert outcome.out.endswith("1000\n(1000 rows, cut)\n")
    assert "cut after 1000 rows" in outcome.err


def test_the_cap_comes_after_aggregation(sql):
    assert sql("SELECT count(*) FROM customers", "--max-rows", 1).json["query"]["rows"] == [[400]]


def test_bytes_are_capped(sql):
    query = sql(ENDLESS + "SELECT printf('%.*c', 3000000, 'x') FROM n").json["query"]
    assert (len(query["rows"]), query["truncated"]) == (5, True)


def test_a_huge_value_is_an_error(sql):
    sql("SELECT zeroblob(900000000)").assert_fails(1, "a value is longer than")


@pytest.mark.threads
@pytest.mark.parametrize(
    "slow",
    [
        ENDLESS + "SELECT count(*) FROM n",
        ENDLESS + "SELECT sum(length(hex(randomblob(20000000)))) FROM n",
        ENDLESS + "SELECT i FROM n WHERE i < 3",
    ],
)
def test_the_time_limit_interrupts(sql, slow):
    outcome = sql(slow, "--timeout", "0.2")
    outcome.assert_fails(1, "time limit of 0.2 s")
    assert outcome.json["error"]["code"] == "timeout"


@pytest.mark.threads
def test_a_connection_works_after_a_timeout(askdb):
    script = f"/sql {ENDLESS} SELECT count(*) FROM n\n/sql SELECT nope\n/sql SELECT 7\n"
    results = askdb("chat", "--db", "demo", "--json", "--timeout", "0.5", stdin=script).lines
    assert [(r["error"] or {}).get("code") for r in results] == ["timeout", "query", None]


@pytest.mark.threads
def test_ctrl_c_stops_a_statement(askdb):
    process = askdb.start("sql", "--db", "demo", "--json", ENDLESS + "SELECT count(*) FROM n")
    wait_until(lambda: len(list(Path(f"/proc/{process.pid}/task").iterdir())) > 1)
    process.send_signal(signal.SIGINT)
    outcome = finish(process, timeout=20)
    assert (outcome.status, outcome.json["error"]["code"]) == (130, "cancelled")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        pytest.param("SELECT 1 --" + "x" * 1_000_000, "more than 1000000 bytes", id="long"),
        pytest.param(
            "SELECT " + "(" * 10_000 + "1" + ")" * 10_000, "nested more than 200 deep", id="deep"
        ),
        ("SELECT id FROM orders WHERE id = :id", "placeholders"),
        ("SELECT '\udcff'", "not UTF-8"),
    ],
)
def test_statements_past_a_limit(sql, text, cause):
    sql(text).assert_fails(1, cause)


@pytest.mark.parametrize(
    ("wrong", "hint"),
    [
        ("SELECT * FROM custmers", "The nearest real tables are customers"),
        ("SELECT o.totl FROM orders o", "Did you mean o.total?"),
        ("SELECT product_name FROM products", "Did you mean products.name?"),
        ("SELECT country FROM orders o", "JOIN customers ON o.customer_id = customers.id"),
        ("SELECT id FROM orders o JOIN refunds AS r ON order_id = o.id", "o.id or r.id"),
        ("SELECT year(max(a)) FROM (SELECT 1 a)", "with CAST(strftime('%Y', max(a)) AS INTEGER)."),
        ("SELECT EXTRACT(MONTH FROM o.ordered_at) FROM orders o", "strftime('%m', o.ordered_at)"),
        ("SELECT EXTRACT(DAY, ordered_at) FROM orders", "strftime('%d', ordered_at)"),
        ("SELECT TOP 5 name FROM products", "Replace TOP with LIMIT"),
        ("SELECT stddev_of(total) FROM orders", "a function that SQLite has"),
        ("SELECT FROM orders", "SQLite's syntax"),
        ("SELECT status FROM orders WHERE count(*) > 1", "HAVING"),
    ],
)
def test_hints_fit_the_fault(sql, wrong, hint):
    error = sql(wrong).json["error"]
    assert error["code"] == "query"
    assert hint in error["hint"]


def test_hints_quote_names(askdb, tmp_path):
    path = make_database(tmp_path / "q.db", 'CREATE TABLE "Order Lines" ("Unit Price", "group")')
    outcome = askdb("sql", "--db", path, "SELECT unit_price FROM [Order Lines]")
    assert 'Did you mean "Order Lines"."Unit Price"?' in outcome.err


def test_a_whole_number_past_64_bits_is_read_back(askdb, model, postgres):
    model.script(answers_after("SELECT 100000000000000000000 AS n", "It is large."))
    live = askdb("ask", "--json", "--db", postgres.create("CREATE TABLE t (n int)").url, "N?").json
    assert askdb("replay", "--json").json["queries"][0]["rows"] == live["queries"][0]["rows"]
    assert live["queries"][0]["rows"] == [[10**20]]
