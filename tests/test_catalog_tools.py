"""The tools with which the model looks around, on every engine."""

import pytest

from tests.support.engines import ENGINES
from tests.support.model import call, calls, runs, says, stream
from tests.support.program import make_database

PEOPLE = """CREATE TABLE people (id INTEGER PRIMARY KEY, name TEXT, password TEXT, score REAL);
    INSERT INTO people VALUES (1, 'Ada', 'HIDDEN', 9), (2, 'Ada', 'HIDDEN', 10), (3, NULL, '', -1);
    CREATE TABLE vault (api_key TEXT); INSERT INTO vault VALUES ('HIDDEN');
    CREATE TABLE payroll (person INT REFERENCES people);"""


def look_up(askdb, model, *requests, **options):
    """What the model is told for each pair of a tool and its arguments."""
    parts = (call(name, arguments, index) for index, (name, arguments) in enumerate(requests))
    model.script(stream(*parts, finish="tool_calls"), says("I have looked."))
    askdb.env["ASKDB_MAX_CALLS_PER_QUERY"] = "20"
    answer = askdb("ask", "--json", "What is there?", **options).json
    assert (answer["status"], answer["queries"]) == ("answered", [])
    messages = model.requests[-1].json["messages"]
    return [message["content"] for message in messages if message["role"] == "tool"]


@pytest.fixture
def people(askdb, model, tmp_path):
    askdb.env["ASKDB_DB"] = str(make_database(tmp_path / "people.db", PEOPLE))


@pytest.mark.parametrize("engine", ENGINES)
def test_each_tool(askdb, model, servers, engine):
    server = servers(engine)
    askdb.env["ASKDB_DB"] = server.create(server.shop).url
    found, listed, described, yes, no, rows, stats, of_view = look_up(
        askdb,
        model,
        ("search_schema", {"query": "zoe"}),
        ("explore_schema", {}),
        ("explore_schema", {"table": "CUSTOMERS"}),
        ("check_table_exists", {"table": '"Order Lines"'}),
        ("check_table_exists", {"table": "custmers"}),
        ("get_sample_rows", {"table": "order lines"}),
        ("get_column_stats", {"table": "orders", "column": "Customer_ID"}),
        ("get_column_stats", {"table": "big_orders", "column": "id"}),
    )
    assert found.startswith("Stored values: customers.name = 'Zoë 😀'\nCREATE TABLE customers (")
    assert all(name in listed for name in ("4 tables", "big_orders", "Order Lines"))
    assert described.startswith("CREATE TABLE customers (")
    assert described.endswith("Referenced by orders.") == server.has_foreign_keys
    assert yes == f"Yes: {server.name_quote}Order Lines{server.name_quote}."
    assert no.startswith('No: there is no table "custmers". The nearest are customers')
    assert rows.endswith('5 | "a"')
    assert (
        stats == "In all 4 rows: 0 NULL, 3 distinct, from 1 to 3. Commonest: 1 (2), 2 (1), 3 (1)."
    )
    assert of_view.startswith("In all 2 rows: 0 NULL, 2 distinct, from 3 to 4.")


def test_arguments_are_names_and_never_sql(askdb, model, people):
    told = look_up(
        askdb,
        model,
        ("get_sample_rows", {"table": "(SELECT 6 * 7)"}),
        ("get_sample_rows", {"table": "people WHERE id = 1"}),
        ("get_column_stats", {"table": "people", "column": "6 * 7"}),
        ("get_column_stats", {"table": "people"}),
        ("explore_schema", {"table": "x" * 100_000}),
        ("search_schema", {"query": 7}),
    )
    assert all("This call failed" in text and "42" not in text for text in told)
    assert "Its columns include id, name, score." in told[2]


def test_the_policy_holds(askdb, model, people):
    told = look_up(
        askdb,
        model,
        ("get_sample_rows", {"table": "people"}),
        ("get_column_stats", {"table": "people", "column": "score"}),
        ("explore_schema", {"table": "people"}),
        ("search_schema", {"query": "hidden people payroll"}),
        ("get_sample_rows", {"table": "vault"}),
        ("get_column_stats", {"table": "people", "column": "password"}),
        ("check_table_exists", {"table": "payroll"}),
        env={"ASKDB_DENY_TABLES": "payroll"},
    )
    assert '"Ada"' in told[0]
    assert "from -1" in told[1]
    assert " to 10" in told[1]
    assert not any(word in "".join(told[:5]) for word in ("password", "payroll", "api_key"))
    assert "HIDDEN" not in "".join(told)
    assert 'no column "password"' in told[5]
    assert told[6].startswith("No")


@pytest.mark.parametrize("sight", ["schema", "samples"])
def test_no_values_beyond_what_the_model_may_see(askdb, model, people, sight):
    askdb.env["ASKDB_MODEL_SEES"] = sight
    (found,) = look_up(askdb, model, ("search_schema", {"query": "people named ada"}))
    assert ("Ada" in found) == (sight == "samples")
    for tool in ("get_sample_rows", "get_column_stats"):
        assert tool not in str(model.requests[-1].json["tools"])
        model.script(calls(tool, {"table": "people", "column": "name"}), says("Nothing."))
        askdb("What is there?")
        assert f'unknown tool "{tool}"' in model.last_told()


def test_a_large_table_is_read_in_part_and_says_so(askdb, model, tmp_path):
    script = """CREATE TABLE big AS WITH RECURSIVE n(i) AS
        (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 60000) SELECT i FROM n"""
    askdb.env["ASKDB_DB"] = str(make_database(tmp_path / "big.db", script))
    (told,) = look_up(askdb, model, ("get_column_stats", {"table": "big", "column": "i"}))
    assert told.startswith("In the first 50000 rows only")


def test_a_name_in_two_schemas(askdb, model, postgres):
    script = """CREATE SCHEMA a; CREATE SCHEMA b;
        CREATE TABLE a.t (x int); CREATE TABLE b.t (y int);
        CREATE TABLE a.u (x int); CREATE TABLE u (z json); CREATE TABLE "U" (w int);
        INSERT INTO u VALUES ('{}');"""
    askdb.env["ASKDB_DB"] = postgres.create(script).url
    both, qualified, on_path, capital, unordered = look_up(
        askdb,
        model,
        *(("explore_schema", {"table": name}) for name in ("t", '"b"."t"', "u", "U")),
        ("get_column_stats", {"table": "public.u", "column": "z"}),
    )
    assert "Choose among a.t, b.t." in both
    assert ("y integer" in qualified, "z json" in on_path, "w integer" in capital) == (True,) * 3
    assert "'{}' (1)" in unordered


def test_the_user_approves_what_reads_rows(askdb, model, people):
    askdb.env["ASKDB_APPROVE"] = "true"
    stats = ("get_column_stats", {"table": "people", "column": "name"})
    assert "'Ada' (2)" in look_up(askdb, model, ("explore_schema", {}), stats, stdin="y\n")[1]
    (edited,) = look_up(askdb, model, stats, stdin="e\nSELECT 6 * 7\n")
    assert edited.startswith("The user changed")
    assert edited.endswith("42")
    model.script(calls("get_sample_rows", {"table": "people"}))
    offer, *_, end = [
        event
        for event in askdb("ask", "--events", "What is there?", stdin="n\n").lines
        if event["type"] == "approval" or "answer" in event
    ]
    assert offer["sql"] == "SELECT id, name, score FROM people LIMIT 5"
    assert end["answer"]["error"]["code"] == "unapproved"


def test_a_look_up_spends_no_query_and_mends_no_failure(askdb, model):
    sample = calls("get_sample_rows", {"table": "products"})
    model.script(sample, runs("SELECT count(*) FROM products"), says("Some."))
    answer = askdb("--json", "How many?", env={"ASKDB_MAX_QUERIES": "1"}).json
    assert [query["sql"] for query in answer["queries"]] == ["SELECT count(*) FROM products"]
    model.script(runs("SELECT nothing FROM products"), sample, says("There are plenty."))
    assert askdb("--json", "How many?").json["error"]["code"] == "query"
