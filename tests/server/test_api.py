"""askdb's own API, as one user drives it."""

import csv
import io
import json
import threading
from contextlib import contextmanager

import pytest

from tests.server.conftest import COUNT
from tests.support.model import answers_after, calls, delta, refuses, runs, says, stream
from tests.support.program import ROOT, make_database
from tests.support.serving import Reply, Served, next_event

API = "/api/v1"
FRAGMENT = json.loads((ROOT / "src/server/api/api_openapi.json").read_text())
SALES = "SELECT region, sum(amount) AS amount FROM sales GROUP BY region ORDER BY region"
SHOP = """
CREATE TABLE vaults (id INTEGER PRIMARY KEY);
CREATE TABLE sellers (id INTEGER PRIMARY KEY, name TEXT UNIQUE, password TEXT,
                      vault_id INTEGER REFERENCES vaults);
CREATE TABLE sales (id INTEGER PRIMARY KEY, seller_id INTEGER REFERENCES sellers, region TEXT,
                    amount INTEGER);
INSERT INTO sales VALUES (1, NULL, '=East', 10), (2, NULL, 'North', 30), (3, NULL, 'West', 60);
"""
METRICS = """
metrics:
  - name: revenue
    aliases: [takings]
    definition: Amounts sold.
    readings:
      - {label: Gross, definition: Before refunds., cues: [gross]}
      - {label: Net, definition: After refunds., cues: [net]}
tables:
  sales:
    description: One row a sale.
    columns:
      region: {description: Where it was made., values: [North, West]}
  sellers:
    columns:
      password: {description: Often hunter2., values: [hunter2]}
"""


def close_objects(schema):
    """The document allows new fields, for clients' sake. Here one that it lacks is a fault."""
    if isinstance(schema, dict) and "properties" in schema and "allOf" not in schema:
        schema.setdefault("additionalProperties", False)
        schema["patternProperties"] = {"^elapsed_ms$": {}}
    parts = schema.values() if isinstance(schema, dict) else schema
    for part in parts:
        if isinstance(part, dict | list):
            close_objects(part)


@pytest.fixture(params=["sqlite", "postgres"])
def _either_store(askdb, request):
    if request.param == "postgres":
        askdb.env["ASKDB_STORE"] = request.getfixturevalue("postgres").create().url


@contextmanager
def shop_server(askdb, model, *flags, **options):
    make_database(askdb.folder / "shop.db", SHOP)
    (askdb.folder / "metrics.yaml").write_text(METRICS)
    model.script(answers_after(SALES, "West sold 60, which is 60% of the total."))
    with Served(askdb, "--db", "shop.db", *flags, **options) as served:
        schemas = served.document["components"]["schemas"]
        close_objects([schemas[name] for name in FRAGMENT["components"]["schemas"]])
        yield served


def ask(served, question, conversation=None, **options):
    body = {"question": question, "conversation": conversation}
    return served.post(f"{API}/prompt", body, **options).json


class Asking:
    """A streamed question, read as far as the test wants."""

    def __init__(self, served, conversation, question="Sales by region?", **options):
        body = {"question": question, "conversation": conversation, "stream": True}
        self.served = served
        self.response = served.open("POST", f"{API}/prompt", body, **options).getresponse()

    def until(self, kind):
        while True:
            event = next_event(self.response)
            piece = Reply(200, self.response.headers, f"data: {json.dumps(event)}".encode())
            self.served.check("POST", f"{API}/prompt", piece)
            if event["type"] == kind:
                return event
            assert event["type"] != "end", event


def listed(served, query="", **options):
    found = served.get(f"{API}/conversations{query}", **options).json["conversations"]
    return [conversation["id"] for conversation in found]


def rows_of(reply):
    return list(csv.reader(io.StringIO(reply.body.decode())))


@pytest.mark.usefixtures("_either_store")
def test_an_answer_its_events_and_its_trace(askdb, model):
    with shop_server(askdb, model) as served:
        answer = ask(served, "Sales by region?", "c")
        assert answer["queries"][0]["rows"] == [["=East", 10], ["North", 30], ["West", 60]]
        assert (answer["chart"]["usermeta"]["type"], answer["statistics"][0]["total"]) == (
            "bar",
            100,
        )
        assert [figure["source"] for figure in answer["figures"]] == ["cell", "derivation"]

        model.script(runs("SELECT nothing"), runs(SALES), says("West sold 60."))
        body = {"question": "And again?", "conversation": "c"}
        events = served.post(f"{API}/prompt", body, headers={"Accept": "text/event-stream"}).events
        kinds = [event["type"] for event in events]
        assert (events[0], kinds.index("end")) == (
            {"type": "start", "conversation": "c"},
            len(kinds) - 1,
        )
        assert {"tool_call", "observation", "retry", "rows", "answer_text", "usage"} <= set(kinds)

        model.script(refuses(401, "bad key"))
        failed = served.post(f"{API}/prompt", {"question": "Why?", "conversation": "c"})
        assert (failed.status, failed.json["status"]) == (200, "failed")

        turns = served.get(f"{API}/conversations/c").json["turns"]
        assert [turn["answer"] for turn in turns] == [answer, events[-1]["answer"], failed.json]
        for turn in turns:
            trace = served.get(f"{API}/conversations/c/turns/{turn['number']}/trace").json["events"]
            assert (trace[0]["text"], trace[-1]["answer"]) == (
                turn["answer"]["question"],
                turn["answer"],
            )

        first, second, _ = sorted(askdb.folder.rglob("askdb-*.jsonl"))
        first.write_bytes(first.read_bytes()[:-20])
        second.unlink()
        assert (
            served.get(f"{API}/conversations/c/turns/1/trace").json["events"][-1]["type"] != "end"
        )
        served.get(f"{API}/conversations/c/turns/2/trace").assert_problem(404, "no trace")
        served.get(f"{API}/conversations/c/turns/4/trace").assert_problem(404, "no such turn")
        served.get(f"{API}/conversations/c/turns/0/trace").assert_problem(422, '"turn"')


@pytest.mark.usefixtures("_either_store")
def test_conversations_are_listed_renamed_and_deleted(askdb, model):
    with shop_server(askdb, model) as served:
        for conversation, question in [
            ("a/é", "Sales in Zürich?"),
            ("b", "Sales?"),
            ("c", "More?"),
        ]:
            ask(served, question, conversation)
        assert (listed(served), listed(served, "?limit=1")) == (["c", "b", "a/é"], ["c"])
        assert listed(served, "?search=ZURICH+sales") == ["a/é"]
        served.get(f"{API}/conversations?search={'a+' * 9}").assert_problem(400, "8 words")
        served.get(f"{API}/conversations?limit=many").assert_problem(422, '"limit"')

        path = f"{API}/conversations/a%2F%C3%A9"
        for title in ("Winter", " Été\n<b> "):
            assert served("PATCH", path, {"title": title}).status == 204
        assert served.get(path).json["title"] == "Été <b>"
        found = [listed(served, f"?search={word}") for word in ("ete", "winter", "zurich")]
        assert found == [["a/é"], [], ["a/é"]]
        served("PATCH", path, {"title": " "}).assert_problem(422, '"title"')

        assert served("DELETE", path).status == 204
        for method in ("GET", "PATCH", "DELETE"):
            served(method, path, {"title": "x"}).assert_problem(404, "no such conversation")
        assert (listed(served), len(list(askdb.folder.rglob("askdb-*.jsonl")))) == (["c", "b"], 2)
        assert served("DELETE", f"{API}/conversations").status == 204
        assert (listed(served), list(askdb.folder.rglob("askdb-*.jsonl"))) == ([], [])


def test_replies_and_remembered_readings(askdb, model):
    with shop_server(askdb, model) as served:
        reply = f"{API}/conversations/c/reply"
        served.post(reply, {"option": 1}).assert_problem(409, "no clarifying question")
        assert Asking(served, "c", "Revenue?").until("end")["status"] == "clarify"
        served.post(reply, {"option": 3}).assert_problem(422, '"option"')
        for body in ({}, {"option": 1, "text": "net"}):
            served.post(reply, body).assert_problem(422, "either")
        assert model.requests == []
        assert served.post(reply, {"option": 2, "stream": True}).events[-1]["status"] == "answered"
        assert "After refunds." in model.last_told(0)
        served.post(reply, {"option": 2}).assert_problem(409, "no clarifying question")

        readings = served.get(f"{API}/readings").json["readings"]
        assert [(kept["metric"], kept["reading"]) for kept in readings] == [("revenue", "Net")]
        served("DELETE", f"{API}/readings?metric=other").assert_problem(404, "no reading")
        assert served("DELETE", f"{API}/readings?metric=revenue").status == 204
        assert ask(served, "Revenue?")["status"] == "clarify"

        asks = calls("ask_clarification", {"question": "Which region?", "options": []})
        model.script(asks, refuses(401, "bad key"), runs(SALES), says("West sold 60."))
        assert ask(served, "Sales there?", "c")["clarification"]["question"] == "Which region?"
        statuses = [served.post(reply, {"text": "the west"}).json["status"] for _ in range(2)]
        assert statuses == ["failed", "answered"]
        assert "the west" in model.last_told(-2)


def test_approval_and_cancelling(askdb, model):
    with shop_server(askdb, model, "--approve") as served:
        approval, cancel = (f"{API}/conversations/c/{action}" for action in ("approval", "cancel"))
        served.post(f"{API}/prompt", {"question": "Sales?"}).assert_problem(400, "must be streamed")
        served.post(approval, {"approved": True}).assert_problem(409, "no statement waits")
        served.post(cancel).assert_problem(409, "no question in hand")
        assert model.requests == []

        def decide(*decisions):
            asking, offers = Asking(served, "c"), []
            for decision in decisions:
                offers.append(asking.until("approval"))
                assert served.post(approval, decision).status == 204
            return offers, asking.until("end")["answer"]

        offers, answer = decide({"approved": True})
        assert offers[0]["sql"] == answer["queries"][0]["sql"] == SALES
        _, answer = decide({"approved": False, "sql": "SELECT 7"})
        assert (answer["error"]["code"], answer["queries"]) == ("unapproved", [])
        offers, answer = decide(
            *({"approved": True, "sql": sql} for sql in ("DELETE FROM sales", "SELECT 7"))
        )
        assert (offers[1]["error"]["code"], answer["queries"][0]["rows"]) == ("refused", [[7]])

        gate = threading.Event()
        for step, awaited in [
            (runs(SALES), "approval"),
            (stream(gate, delta(content="x")), "start"),
        ]:
            model.script(step)
            asking = Asking(served, "c")
            asking.until(awaited)
            served("DELETE", f"{API}/conversations/c").assert_problem(409, "in hand")
            assert served.post(cancel).status == 204
            assert asking.until("end")["reason"] == "cancelled"
        gate.set()


def test_a_stored_answer_is_run_again_exported_drawn_and_verified(askdb, model):
    with shop_server(askdb, model) as served:
        turn, verify = f"{API}/conversations/c/turns/1", f"{API}/conversations/c/verify"
        stored = ask(served, "Sales by region?", "c")["queries"][0]
        assert served.post(f"{turn}/rerun").json["reruns"][0]["changes"]["rows"] == []
        make_database(askdb.folder / "shop.db", "UPDATE sales SET amount = 61 WHERE id = 3")
        changes = served.post(f"{turn}/rerun").json["reruns"][0]["changes"]
        assert changes["rows"] == [["was", "West", 60], ["now", "West", 61]]
        assert len(model.requests) == 2
        assert [line["sql"] for line in served.log if line["event"] == "sql"] == [SALES] * 3

        assert served.get(f"{turn}/export").body == b"region,amount\n'=East,10\nNorth,30\nWest,60\n"
        assert served.get(f"{turn}/export?format=json&query=0").json == stored
        served.get(f"{turn}/export?query=1").assert_problem(404, "no such result")
        assert served.get(f"{turn}/chart?chart_type=pie").json["chart"]["usermeta"]["type"] == "pie"
        served.get(f"{turn}/chart?chart_type=cake").assert_problem(422, '"chart_type"')

        assert served.post(verify, {"question": "Which regions sell?"}).status == 204
        assert ask(served, "which regions sell")["verified"]
        suggested = served.get(f"{API}/suggestions").json["suggestions"]
        assert suggested[0] == {"question": "Which regions sell?", "verified": True}

        model.script(refuses(401, "bad key"))
        ask(served, "Something else?", "c")
        served.post(verify).assert_problem(400, "the last question failed")
        served.get(f"{API}/conversations/c/turns/2/export").assert_problem(404, "no such result")

        model.script(answers_after(COUNT, "There are some."))
        assert askdb("ask", "--conversation", "c", "How many products?").status == 0
        served.post(verify).assert_problem(409, "another database")
        served.post(f"{API}/conversations/c/turns/3/rerun").assert_problem(409, "another database")
        assert (askdb.folder / "metrics.yaml").read_text().count("question:") == 1

        make_database(askdb.folder / "shop.db", "ALTER TABLE sales DROP COLUMN amount")
        rerun = served.post(f"{turn}/rerun").json["reruns"][0]
        assert (rerun["query"], rerun["changes"], rerun["error"]["code"]) == (None, None, "query")


def test_the_schema_metrics_and_suggestions(askdb, model):
    with shop_server(askdb, model, env={"ASKDB_DENY_TABLES": "vaults"}) as served:
        reply = served.get(f"{API}/schema")
        sales, sellers = reply.json["tables"]
        assert (reply.json["dialect"], sales["comment"]) == ("SQLite", "One row a sale.")
        assert [
            (key["columns"], key["target"], key["target_columns"]) for key in sales["foreign_keys"]
        ] == [(["seller_id"], "sellers", ["id"])]
        region = sales["columns"][2]
        assert (region["comment"], region["values"]) == ("Where it was made.", ["North", "West"])
        marks = [(column["primary_key"], column["hidden"]) for column in sellers["columns"]]
        assert marks[:3] == [(True, False), (False, False), (False, True)]
        assert sellers["unique_keys"] == [["name"]]
        assert b"vaults" not in reply.body
        assert b"hunter2" not in reply.body
        for query, names in [
            ("limit=1", ["sales"]),
            ("search=seller+name&limit=1", ["sellers"]),
            ("search=zebra", []),
        ]:
            found = served.get(f"{API}/schema?{query}").json
            assert ([table["name"] for table in found["tables"]], found["total"]) == (names, 2)

        (metric,) = served.get(f"{API}/metrics").json["metrics"]
        assert (metric["name"], metric["aliases"]) == ("revenue", ["takings"])
        assert [reading["label"] for reading in metric["readings"]] == ["Gross", "Net"]

        suggested = served.get(f"{API}/suggestions?limit=1").json["suggestions"]
        assert suggested == [{"question": "Which sellers have the most sales?", "verified": False}]
        assert "最多" in served.get(f"{API}/suggestions?language=zh").body.decode()
        assert model.requests == []


def test_running_and_exporting_a_statement(askdb, model):
    with shop_server(askdb, model, "--max-rows", 3) as served:

        def run(sql, route="sql", **fields):
            return served.post(f"{API}/{route}", {"sql": sql} | fields)

        outcome = run(SALES).json
        assert (outcome["query"]["rows"][2], outcome["error"]) == (["West", 60], None)
        assert outcome["chart"]["usermeta"]["type"] == "bar"
        assert run(SALES, chart_type="pie").json["chart"]["usermeta"]["type"] == "pie"
        assert run(SALES, chart_type="none").json["chart"] is None
        for sql in ("DELETE FROM sales", "SELECT password FROM sellers", "SELECT nothing"):
            expected = askdb("sql", "--db", "shop.db", "--json", sql).json
            assert run(sql).json == expected | {"chart": None}
            run(sql, "export").assert_problem(400, expected["error"]["message"])

        odd = """SELECT 'a,"b"' || char(10) AS "=h", ' =1+1', '@x', '-2', -2, '', NULL,
                 char(27, 8238, 13) || '上海'"""
        export = run(odd, "export")
        assert rows_of(export)[1] == [
            'a,"b"\n',
            "' =1+1",
            "'@x",
            "'-2",
            "-2",
            "",
            "",
            "\\x1b\\u202e\\r上海",
        ]
        assert export.body.decode() == askdb("sql", "--format", "csv", odd).out
        assert export.headers["Content-Disposition"].startswith("attachment")
        assert run("SELECT NULL AS n", "export", format="csv_bom").body == b'\xef\xbb\xbfn\n""\n'
        cut = run("SELECT * FROM sales, sales AS again", "export", format="json")
        assert cut.json["truncated"]
        assert [reply.headers["X-Askdb-Truncated"] for reply in (export, cut)] == ["false", "true"]


def test_any_turn_is_verified_and_only_later_turns_are_fetched(askdb, model):
    with shop_server(askdb, model) as served:
        ask(served, "Sales by region?", "c")
        model.script(refuses(401, "bad key"))
        ask(served, "Something else?", "c")
        for after, numbers in [(0, [1, 2]), (1, [2]), (9, [])]:
            turns = served.get(f"{API}/conversations/c?after={after}").json["turns"]
            assert [turn["number"] for turn in turns] == numbers

        verify = f"{API}/conversations/c/turns/%d/verify"
        served.post(verify % 2).assert_problem(400, "that question failed")
        served.post(verify % 3).assert_problem(404, "no such turn")
        assert served.post(verify % 1).status == 204
        assert ask(served, "Sales by region?")["verified"]


def test_rows_that_are_sent_are_drawn_and_nothing_runs(served):
    def draw(names, rows, **rest):
        query = {"columns": [{"name": name} for name in names], "rows": rows}
        return served.post(f"{API}/chart", {"query": query} | rest)

    chart = draw("ab", [["x", 1], ["y", 2.5]], chart_type="pie").json["chart"]
    assert chart["usermeta"] == {"type": "pie", "x": "a", "y": "b"}
    assert sorted(point["b"] for point in chart["data"]["values"]) == [1, 2.5]
    assert draw("ab", []).json == draw("", []).json == {"chart": None}
    draw("ab", [["x", 1], ["y"]]).assert_problem(422, "every column")
    draw("a" * 5001, []).assert_problem(422, "5000")
    odd = [[None, True, 1e308], ["", "7", -1e308], [3, None, 0]]
    for kind in FRAGMENT["components"]["schemas"]["ChartType"]["enum"]:
        assert draw("aab", odd, chart_type=kind).status == 200
        assert draw("", [[], []], chart_type=kind).status in (200, 422)
    assert not [line for line in served.log if line["event"] == "sql"]
