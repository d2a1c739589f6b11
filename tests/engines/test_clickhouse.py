"""What ClickHouse has of its own: its catalog, late errors, settings and plans."""

from functools import cache

import pytest

from tests.engines.test_conformance_reading import by_name
from tests.engines.test_cost import ACCIDENTS, IN_SUBQUERIES, REPORTS, stopped

CATALOG = r"""
CREATE TABLE `订单` (
    id UInt64, code String COMMENT 'as printed', state Enum8('it\'s new' = 1, 'a,b' = 2),
    shout String ALIAS upper(code), note Nullable(String)
) ENGINE = MergeTree() PARTITION BY id % 2 ORDER BY id;
CREATE MATERIALIZED VIEW totals ENGINE = SummingMergeTree() ORDER BY code
    AS SELECT code, count() AS n FROM `订单` GROUP BY code;
INSERT INTO `订单` VALUES (1, 'a', 'a,b', NULL), (2, 'a', 'a,b', 'x'), (3, 'b', 'a,b', '');
CREATE TABLE buffered (id UInt64) ENGINE = Buffer({name}, '订单', 1, 9, 99, 9, 99, 999, 9999);
"""
FIRM = """
CREATE TABLE people ENGINE = MergeTree ORDER BY id
    AS SELECT i AS id, i % 50 AS team, i * 7 % 9973 AS pay, concat('p', i) AS name FROM numbers;
CREATE TABLE sales ENGINE = MergeTree ORDER BY id
    AS SELECT i AS id, i % 5000 + 1 AS person, i % 365 AS day, i % 97 AS amount FROM numbers;
CREATE TABLE far_apart ENGINE = MergeTree ORDER BY id AS SELECT arrayJoin([1, 100000]) AS id;
CREATE VIEW pairs AS SELECT p.id, s.amount FROM people p, sales s;
CREATE VIEW total AS SELECT sum(amount) AS amount FROM sales;
"""
LOOKS_LIKE_ERROR = "Code: 60, e.displayText() = DB::Exception: Table x"


@pytest.fixture
def engine():
    return "clickhouse"


@pytest.fixture
def modern(server):
    if not server.is_newest:
        pytest.skip("needs today's ClickHouse: run make test-engines")
    return server


@cache
def catalogued(server):
    return server.create(CATALOG.format(name="catalogued"), name="catalogued")


def test_the_catalog(driver, server):
    schema = driver(catalogued(server).url)("schema")
    tables = by_name(schema["tables"])
    orders = by_name(tables["订单"]["columns"])
    assert set(tables) == {"订单", "totals", "buffered"}
    assert orders["code"]["comment"] == "as printed"
    assert orders["state"]["enum_values"] == ["it's new", "a,b"]
    assert (orders["shout"]["expression"], orders["shout"]["is_outside_star"]) == (
        "upper(code)",
        True,
    )
    assert [name for name in orders if orders[name]["can_sample"]] == ["code", "note"]
    assert tables["订单"]["row_estimate"] == 3
    assert tables["totals"]["kind"] == "materialized view"
    assert tables["totals"]["definition"].startswith("SELECT")
    assert tables["buffered"]["parent"] == "订单"
    assert [(part["kind"], part["parent"]) for part in schema["unlisted"]] == [("part", "totals")]


def test_todays_catalog(driver, modern):
    database = modern.create(
        "CREATE TABLE raw (id UInt64, tag String) ENGINE = MergeTree ORDER BY id COMMENT 'kept';\n"
        "CREATE TABLE sink (id UInt64) ENGINE = MergeTree ORDER BY id;\n"
        "CREATE MATERIALIZED VIEW feed TO sink AS SELECT id FROM raw;\n"
        "CREATE VIEW noted AS (SELECT tag AS comment FROM raw) COMMENT 'tags';\n"
        "CREATE DICTIONARY tags (id UInt64, tag String) PRIMARY KEY id"
        " SOURCE(NULL()) LAYOUT(FLAT()) LIFETIME(0);\n"
        "CREATE FUNCTION twice AS (n) -> n * 2"
    )
    schema = driver(database.url)("schema")
    tables = by_name(schema["tables"])
    assert (tables["raw"]["comment"], tables["noted"]["comment"]) == ("kept", "tags")
    assert "tag AS comment" in tables["noted"]["definition"]
    assert "tags" not in tables["noted"]["definition"]
    assert tables["feed"]["parent"] == "sink"
    assert not any(column["can_sample"] for column in tables["tags"]["columns"])
    assert "n * 2" in by_name(schema["routines"])["twice"]["body"]


def test_a_url_without_a_database_reads_them_all(driver, server, shop):
    other = catalogued(server)
    assert other.name in driver(shop.url)("schema")["unread"]
    tables = driver(server.url(""))("schema")["tables"]
    found = {(table["schema"], table["name"]) for table in tables if table["needs_schema"]}
    assert {(shop.name, "orders"), (other.name, "totals")} <= found
    assert "system" not in dict(found)


def test_only_a_change_of_schema_changes_the_fingerprint(driver, server):
    database = server.create(server.shop)
    engine = driver(database.url)
    before = engine("fingerprint")
    database.admin("INSERT INTO customers VALUES (4, 'Cy')")
    assert engine("fingerprint") == before
    database.admin("ALTER TABLE orders ADD COLUMN note String")
    assert engine("fingerprint") != before


def test_todays_values_arrive_whole(driver, modern, shop):
    values = {
        "toUInt256(2) * toUInt256('1' || repeat('0', 60))": "2" + "0" * 60,
        "toDateTime64('2024-03-10 02:30:00.123456', 6, 'UTC')": "2024-03-10 02:30:00.123456",
        "true": True,
        "toLowCardinality(toNullable(7))": 7,
        "map('a\\tb', [1])": "{'a\\tb':[1]}",
        """'{"k": "a b"}'::JSON""": '{"k":"a b"}',
        "toIPv4('10.0.0.1')": "10.0.0.1",
        "toIntervalDay(2)": "2",
    }
    assert driver(shop.url)(f"SELECT {', '.join(values)}")["rows"] == [list(values.values())]


def test_an_error_inside_a_reply_that_began_well(askdb, shop):
    """Megabytes of rows come first, so the status is already 200."""
    value = "toString(intDiv(number, 400000 - number) + 1000000000)"
    command = ("sql", "--json", "--db", shop.url, "--max-rows", 1_000_000)
    outcome = askdb(*command, f"SELECT {value} AS v FROM system.numbers LIMIT 500000")
    outcome.assert_fails(1, "Division by zero")
    assert outcome.json["query"] is None


def test_a_value_can_read_like_an_error(driver, shop):
    assert driver(shop.url)(f"SELECT '{LOOKS_LIKE_ERROR}' AS v")["rows"] == [[LOOKS_LIKE_ERROR]]


def test_totals_are_a_last_row(driver, shop):
    statement = "SELECT id > 2 AS k, sum(total) FROM orders GROUP BY k WITH TOTALS ORDER BY k"
    assert driver(shop.url)(statement)["rows"] == [[0, 30], [1, 70], [0, 100]]


def test_a_statement_over_the_servers_limit_is_not_called_a_syntax_error(sql):
    sql(f"SELECT '{'x' * 300_000}' AS v").assert_fails(1, "more than the server's max_query_size")


def test_the_format_is_not_the_statements_to_choose(driver, shop):
    engine = driver(shop.url)
    assert "FORMAT clause" in engine("SELECT 1 FORMAT JSON")["error"]["message"]
    assert engine("SELECT 1 AS format ORDER BY format DESC")["rows"] == [[1]]


@pytest.mark.parametrize(
    "statement",
    ["SELECT 1 SETTINGS max_execution_time = 0", "SELECT * FROM file('a.csv', 'CSV', 'a String')"],
)
def test_the_session_keeps_its_limits_and_reads_no_file(driver, shop, statement):
    assert driver(shop.url)(statement)["error"]["code"] == "refused"


def test_accidents_are_stopped_and_reports_are_not(driver, modern):
    database = modern.create(modern.numbers.format(name="numbers", count=30000) + ";\n" + FIRM)
    accidents = [
        *ACCIDENTS,
        *IN_SUBQUERIES,
        "SELECT 1 FROM people WHERE id IN (SELECT pay + day FROM people, sales)",
        "SELECT sum(amount) FROM people LEFT JOIN sales ON 1 = 1",
        "SELECT sum(amount) FROM people LEFT JOIN sales ON pay < amount",
    ]
    reports = [
        # ClickHouse cannot order by a correlated subquery.
        *(sql.removesuffix(" ORDER BY 2") for sql in REPORTS),
        "SELECT count(*) FROM far_apart a, far_apart b, far_apart c, far_apart d",
        "SELECT count(*) FROM people, (SELECT team FROM people GROUP BY team) AS teams",
        "SELECT count(*) FROM people p, sales s WHERE s.person = p.id",
        "SELECT sum(amount) FROM people p LEFT JOIN sales s ON s.person = p.id AND pay < amount",
    ]
    assert stopped(driver(database.url), accidents + reports) == dict.fromkeys(accidents, "cost")


def test_a_statement_is_asked_to_end_with_its_connection(driver, modern, shop):
    name = "cancel_http_readonly_queries_on_client_close"
    reply = driver(shop.url)(f"SELECT value FROM system.settings WHERE name = '{name}'")
    assert reply["rows"] == [["1"]]


def test_the_printed_grants_are_statements_that_the_server_reads(driver, modern, shop):
    """The embedded engine keeps no accounts, so it can only parse them."""
    lines = driver(shop.url)("access")["grants"].splitlines()
    statements = [line.removeprefix("-- Then: ") for line in lines]
    kinds = [modern.admin(f"EXPLAIN AST {statement}")[0][0] for statement in statements]
    assert [kind.split()[0] for kind in kinds] == ["CreateUserQuery"] * 2 + ["GrantQuery"]
    assert f" ON {shop.name}.* " in lines[-1]
