"""What MySQL and MariaDB have of their own: types, catalog, modes and grants."""

import re
from functools import cache

import pytest

from tests.engines.test_conformance_reading import by_name
from tests.support.engines.base import PASSWORD

# A column's type, what is stored in it, and what comes back.
STORED = [
    ("YEAR", "2024", 2024),
    ("BIT(1)", "b'1'", 1),
    ("BIT(64)", "~0", "18446744073709551615"),
    ("INT(5) ZEROFILL", "42", 42),
    ("DECIMAL(6, 2) ZEROFILL", "0.5", 0.5),
    ("DECIMAL(65, 30)", f"{'9' * 35}.{'1' * 30}", f"{'9' * 35}.{'1' * 30}"),
    ("DOUBLE", "1e300", 1e300),
    ("FLOAT", "0.1", 0.1),
    ("DATE", "'0000-00-00'", "0000-00-00"),
    ("DATETIME(6)", "'2024-03-10 02:30:00.000001'", "2024-03-10 02:30:00.000001"),
    ("ENUM('1', 'b')", "'1'", "1"),
    ("SET('a', 'b')", "'b,a'", "a,b"),
    ("JSON", """'{"k": ["😀"]}'""", '{"k": ["😀"]}'),
    ("VARBINARY(4)", "x'610062'", "0x610062"),
    ("TEXT CHARACTER SET latin1", "'Zoë'", "Zoë"),
    ("VARCHAR(4) COLLATE utf8mb4_bin", "'😀'", "😀"),
    ("LONGTEXT", "REPEAT('é', 100000)", "é" * 100000),
    ("POINT", "POINT(0, 0)", "0x0000000001010000" + "0" * 34),
]
CATALOG = r"""
CREATE TABLE `订单` (
    region int, id int, code varchar(9) COMMENT 'as printed',
    state enum('it''s new', 'a,b', 'back\\slash'), shout varchar(9) AS (UPPER(code)),
    note varchar(9) INVISIBLE, PRIMARY KEY (region, id), UNIQUE KEY (code, state)
) COMMENT 'Orders aside';
CREATE TABLE `lines` (a int, b int, FOREIGN KEY (b, a) REFERENCES `订单` (region, id));
CREATE TABLE events (day int) PARTITION BY HASH (day) PARTITIONS 3;
INSERT INTO events VALUES (1), (2), (3), (4);
ANALYZE TABLE events;
CREATE TABLE doomed (x int);
CREATE VIEW broken AS SELECT x FROM doomed;
DROP TABLE doomed;
CREATE FUNCTION twice(n int) RETURNS int DETERMINISTIC RETURN n * 2;
"""


@pytest.fixture
def engine():
    return "mysql"


@cache
def catalogued(server):
    return server.create(CATALOG)


def as_account(database, name, grants):
    """Makes an account, and gives its URL. In @grants, * alone is the database."""
    database.admin(f"CREATE USER {name} IDENTIFIED BY '{PASSWORD}'; {grants}")
    return database.url.replace("//admin:", f"//{name}:")


def test_stored_values_arrive_whole(driver, server):
    columns = ", ".join(f"c{i} {kind}" for i, (kind, _, _) in enumerate(STORED))
    values = ", ".join(value for _, value, _ in STORED)
    script = f"SET sql_mode = ''; CREATE TABLE t ({columns}); INSERT INTO t VALUES ({values})"
    result = driver(server.create(script).url)("SELECT * FROM t")
    assert result["rows"] == [[shown for _, _, shown in STORED]]
    types = [column["type"] for column in result["columns"]]
    assert {"YEAR", "BIT", "ENUM", "SET", "JSON", "VARBINARY"} <= set(types)


def test_the_catalog(driver, server):
    database = catalogued(server)
    schema = driver(database.url)("schema")
    tables = by_name(schema["tables"])
    orders = by_name(tables["订单"]["columns"])
    assert tables["订单"]["comment"] == "Orders aside"
    assert orders["code"]["comment"] == "as printed"
    assert orders["state"]["enum_values"] == ["it's new", "a,b", "back\\slash"]
    assert "code" in orders["shout"]["expression"]
    assert [name for name in orders if orders[name]["can_sample"]] == ["code", "note"]
    assert [name for name in orders if orders[name]["is_outside_star"]] == ["note"]
    assert [name for name in orders if orders[name]["is_primary_key"]] == ["region", "id"]
    assert tables["订单"]["unique_keys"] == [["code", "state"]]
    key = [["b", "a"], database.name, "订单", ["region", "id"]]
    assert tables["lines"]["foreign_keys"] == [key]
    assert tables["events"]["row_estimate"] == 4
    assert set(tables) == {"订单", "lines", "events"}
    twice = by_name(schema["routines"])["twice"]
    assert ("n * 2" in twice["body"], twice["is_stable"]) == (True, True)


def test_a_url_without_a_database_reads_them_all(driver, server, shop):
    other = catalogued(server)
    assert other.name in driver(shop.url)("schema")["unread"]
    tables = driver(server.url(""))("schema")["tables"]
    found = {(table["schema"], table["name"]) for table in tables if table["needs_schema"]}
    assert {(shop.name, "orders"), (other.name, "events")} <= found
    assert "mysql" not in dict(found)


def test_a_url_without_a_database_needs_one_in_the_statement(askdb, server):
    outcome = askdb("sql", "--db", server.url(""), "SELECT id FROM orders")
    outcome.assert_fails(1, "lacks its database")
    assert "database.table" in outcome.err


def test_a_table_of_another_database_can_be_named(sql, server):
    statement = f"SELECT count(*) FROM {catalogued(server).name}.events"
    assert sql(statement).json["query"]["rows"] == [[4]]


def test_only_a_change_of_schema_changes_the_fingerprint(driver, server):
    database = server.create(server.shop)
    engine = driver(database.url)
    seen = [engine("fingerprint")]
    database.admin("INSERT INTO customers VALUES (4, 'Cy'); ANALYZE TABLE customers")
    assert engine("fingerprint") == seen[0]
    for change in (
        "ALTER TABLE orders COMMENT 'sold'",
        "ALTER TABLE orders MODIFY total bigint",
        "ALTER TABLE customers ADD UNIQUE KEY (name)",
        "ALTER VIEW big_orders AS SELECT total AS id FROM orders",
        "CREATE FUNCTION one() RETURNS int DETERMINISTIC RETURN 1",
    ):
        database.admin(change)
        assert engine("fingerprint") not in seen, change
        seen.append(engine("fingerprint"))


def test_the_server_reads_text_as_the_guard_does(driver, server, shop):
    server.admin("SET GLOBAL sql_mode = 'ANSI,NO_BACKSLASH_ESCAPES'")
    try:
        engine = driver(shop.url)
        rows = engine(r"""SELECT "name", 'a\'b', 'a' || 'b' FROM customers LIMIT 1""")["rows"]
    finally:
        server.admin("SET GLOBAL sql_mode = DEFAULT")
    assert rows == [["name", "a'b", "ab"]]


def test_the_servers_small_limits_cut_nothing_silently(driver, shop):
    engine = driver(shop.url)
    days = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3000) "
    whole = engine(days + "SELECT count(*), LENGTH(GROUP_CONCAT('ab')) FROM n")
    assert whole["rows"] == [[3000, 8999]]
    for too_long in ("GROUP_CONCAT(REPEAT('a', 600000)) FROM orders", "REPEAT('a', 2000000000)"):
        assert "cut the result short" in engine(f"SELECT {too_long}")["error"]["message"]


def test_a_cut_value_is_found_behind_other_warnings(sql):
    statement = "SELECT 'a' + 0, 'b' + 0, 'c' + 0, LENGTH(GROUP_CONCAT(REPEAT('a', 600000)))"
    sql(f"{statement} FROM orders", "--max-rows", 1).assert_fails(1, "cut the result short")


def test_the_row_cap_leaves_subqueries_and_unions_whole(sql):
    union = "SELECT id FROM orders UNION ALL SELECT 9 ORDER BY 1 DESC"
    query = sql(union, "--max-rows", 1).json["query"]
    assert (query["rows"], query["truncated"]) == ([[9]], True)
    counted = sql(f"SELECT count(*) FROM ({union}) AS u", "--max-rows", 1)
    assert counted.json["query"]["rows"] == [[5]]


def test_a_stored_function_cannot_write(driver, server):
    body = "BEGIN DELETE FROM orders; RETURN 1; END"
    database = server.create(f"{server.shop} CREATE FUNCTION f() RETURNS int DETERMINISTIC {body}")
    assert driver(database.url)("SELECT f()")["is_write"]
    assert database.admin("SELECT count(*) FROM orders") == [[4]]


@pytest.mark.parametrize("statement", ["SHOW TABLES", "DESCRIBE orders", "EXPLAIN SELECT 1"])
def test_descriptions_run(driver, shop, statement):
    assert driver(shop.url)(statement)["rows"]


def test_a_placeholder_is_named(driver, shop):
    assert "placeholders" in driver(shop.url)("SELECT ?")["error"]["message"]


@pytest.mark.parametrize(
    ("name", "grants", "right"),
    [
        ("watcher", "GRANT SELECT, PROCESS, REPLICATION CLIENT ON *.* TO watcher", None),
        ("picky", "GRANT SELECT (id, total) ON orders TO picky", None),
        (
            "clerk",
            "GRANT SELECT (id, total), UPDATE (total) ON orders TO clerk",
            r"holds UPDATE \(`total`\) on `\w+`.`orders`",
        ),
        (
            "deputy",
            "CREATE ROLE inner_role, outer_role; GRANT DELETE ON * TO inner_role;"
            "GRANT inner_role TO outer_role; GRANT outer_role TO deputy;"
            "GRANT SELECT ON * TO deputy",
            r"can take a role that holds DELETE on `\w+`.\*",
        ),
    ],
)
def test_whether_an_account_can_write(driver, shop, name, grants, right):
    engine = driver(as_account(shop, name, grants))
    access = engine("access")
    assert access["account"] == f"{name}@%"
    assert re.fullmatch(right or "None", str(access["write_right"]))
    assert engine("SELECT CURRENT_ROLE()")["rows"] in ([[None]], [["NONE"]])


def test_a_default_role_stays_on(driver, server, shop):
    to = "TO" if server.is_newest else "FOR"
    grants = "CREATE ROLE analyst; GRANT SELECT ON * TO analyst; GRANT analyst TO member;"
    engine = driver(as_account(shop, "member", f"{grants} SET DEFAULT ROLE analyst {to} member"))
    assert [engine("SELECT count(*) FROM orders")["rows"] for _ in range(2)] == [[[4]]] * 2


def test_the_administrators_shorter_time_limit_stays(driver, server, shop):
    """MariaDB sets one for an account, and MySQL for the server."""
    if server.is_newest:
        url = as_account(shop, "hurried", "GRANT SELECT ON * TO hurried")
        server.admin("SET GLOBAL max_execution_time = 500")
    else:
        url = as_account(
            shop, "hurried", "GRANT SELECT ON * TO hurried WITH MAX_STATEMENT_TIME 0.5"
        )
    unweighed = server.slow.replace("UNION ALL", "UNION")
    try:
        assert "its time limit" in driver(url)(unweighed)["error"]["message"]
    finally:
        server.admin("SET GLOBAL max_execution_time = 0" if server.is_newest else "DO 0")


def test_the_grants_cover_no_database_with_a_like_name(driver, server):
    wanted = server.create("CREATE TABLE t (x int)", name="my_shop")
    server.create("CREATE TABLE t (x int)", name="my1shop")
    url = server.apply_grants(driver(wanted.url)("access")["grants"], wanted)
    assert server.run_as(url, "SELECT x FROM t") == []
    with pytest.raises(Exception, match="denied"):
        server.run_as(url, "SELECT x FROM my1shop.t")
