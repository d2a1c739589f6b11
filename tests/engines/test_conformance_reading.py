"""What every engine must do with catalogs, values, faults and writes."""

import pytest

from tests.support.dialogue import Dialogue
from tests.support.engines.base import PASSWORD
from tests.support.model import answers_after


def by_name(items):
    return {item["name"]: item for item in items}


def test_tables_views_and_columns_are_listed(askdb, shop):
    tables = askdb("tables", "--json", "--db", shop.url).json["tables"]
    assert {t["name"]: (t["kind"], [c["name"] for c in t["columns"]]) for t in tables} == {
        "customers": ("table", ["id", "name"]),
        "orders": ("table", ["id", "customer_id", "total"]),
        "big_orders": ("view", ["id"]),
        "Order Lines": ("table", ["Unit Price", "group"]),
    }


def test_keys_and_definitions_are_read(driver, server, shop):
    tables = by_name(driver(shop.url)("schema")["tables"])
    orders = tables["orders"]
    primary_key = [c["name"] for c in orders["columns"] if c["is_primary_key"]]
    assert primary_key == (["id"] if server.has_foreign_keys else [])
    key = [["customer_id"], orders["schema"], "customers", ["id"]]
    assert orders["foreign_keys"] == ([key] if server.has_foreign_keys else [])
    assert not orders["needs_schema"]
    assert [c["can_sample"] for c in tables["customers"]["columns"]] == [False, True]
    assert "total" in tables["big_orders"]["definition"]


def test_a_renamed_table_is_noticed(askdb, server):
    database = server.create(server.shop)
    with Dialogue(askdb.start("chat", "--json", "--db", database.url)) as chat:
        assert "customers" in by_name(chat("/tables")["tables"])
        database.admin(server.rename)
        assert {"customers", "clients"} & set(by_name(chat("/tables")["tables"])) == {"clients"}


def test_the_fingerprint_stays_while_nothing_changes(driver, shop):
    assert (
        driver(shop.url)("fingerprint")["fingerprint"] in driver(shop.url)("fingerprint").values()
    )


def test_a_question_is_answered(askdb, model, server, shop):
    quoted = 'SELECT "Unit Price" FROM "Order Lines"'.replace('"', server.name_quote)
    model.script(answers_after(quoted, "It is 5."))
    answer = askdb("ask", "--json", "--db", shop.url, "What is the price?").json
    assert (answer["answer"], answer["queries"][0]["rows"]) == ("It is 5.", [[5]])
    prompt = model.requests[0].json["messages"][0]["content"]
    for told in (server.title, '"Order Lines"', '"group"', "'Ana'"):
        assert told.replace('"', server.name_quote) in prompt
    assert not any(PASSWORD.encode() in request.body for request in model.requests)


def test_values_arrive_whole(askdb, server, shop):
    values = [*server.values, ("NULL", "null"), ("''", '""'), ("'007 😀'", '"007 😀"')]
    script = "".join(f"/sql SELECT {expression} AS v\n" for expression, _ in values)
    outcome = askdb("chat", "--json", "--db", shop.url, stdin=script, env={"TZ": "XXX+8"})
    lines = outcome.out.splitlines()
    shown = [line.partition('"rows":[[')[2].rpartition(']],"trunc')[0] or line for line in lines]
    assert shown == [json_text for _, json_text in values]


def test_two_columns_can_have_one_name(sql):
    query = sql("SELECT name, id, id FROM customers WHERE name = 'Zoë 😀'").json["query"]
    assert [column["name"] for column in query["columns"]] == ["name", "id", "id"]
    assert query["rows"] == [["Zoë 😀", 3, 3]]


def test_a_result_without_rows_has_its_columns(sql):
    query = sql("SELECT id, name FROM customers WHERE id = 9").json["query"]
    assert (query["rows"], query["truncated"]) == ([], False)
    assert [(c["name"], bool(c["type"])) for c in query["columns"]] == [
        ("id", True),
        ("name", True),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "/* first */ SELECT count(*) FROM orders",
        "-- first\nSELECT count(*) FROM orders -- last",
        "SELECT count(*) FROM orders; -- last",
        "SELECT count(*) FROM orders WHERE 'a;b' <> '?'",
    ],
)
def test_comments_and_semicolons(sql, text):
    assert sql(text).json["query"]["rows"] == [[4]]


@pytest.mark.parametrize(
    ("wrong", "hint"),
    [
        ("SELECT id FROM custmers", "The nearest real tables are customers"),
        ("SELECT totl FROM orders", "Did you mean orders.total"),
        ("SELECT spread_of(total) FROM orders", "{title} has"),
        ("SELECT id FROM orders WHERE ORDER BY BY", "{title}'s syntax"),
    ],
)
def test_hints_fit_the_fault(sql, server, wrong, hint):
    error = sql(wrong).json["error"]
    assert error["code"] == "query"
    assert hint.format(title=server.title) in error["hint"]


def test_an_error_after_some_rows_gives_none_of_them(driver, server, shop):
    engine = driver(shop.url)
    reply = engine(server.late_error)
    assert (reply["error"]["code"], reply["fault"]) == ("query", "other")
    assert engine("SELECT count(*) FROM orders")["rows"] == [[4]]


def test_nothing_is_written_even_without_the_guard(driver, server):
    database = server.create(server.shop)
    engine = driver(database.url)
    before = engine("schema")
    for write in [*server.writes, "SELECT 1; DROP TABLE orders"]:
        reply = engine(write)
        # A report on a write can pass, if the write itself is undone.
        assert write.startswith("EXPLAIN") or reply["error"]["code"] in ("refused", "query"), write
        assert [list(map(int, row)) for row in database.admin("SELECT sum(total) FROM orders")] == [
            [100]
        ], write
    assert by_name(engine("schema")["tables"]).keys() == by_name(before["tables"]).keys()
    assert engine("DROP TABLE orders")["is_write"]


def test_no_session_state_reaches_the_next_statement(driver, server, shop):
    change, probe = server.session_change
    engine = driver(shop.url)
    before = engine(probe)["rows"]
    engine(change)
    assert engine(probe)["rows"] == before


@pytest.mark.parametrize(
    "text",
    [
        pytest.param("SELECT 1 --" + "x" * 5_000_000, id="long"),
        pytest.param("SELECT " + "(" * 10_000 + "1" + ")" * 10_000, id="deep"),
    ],
)
def test_an_outsized_statement_is_an_error(sql, text):
    sql(text).assert_fails(1, "")
