"""QueryMind's routes, as its own client reads them."""

import json
from types import SimpleNamespace

import pytest

from tests.server.conftest import COUNT
from tests.support.guard import fixture_script, read_cases
from tests.support.model import answers_after, calls, refuses, runs, says
from tests.support.program import ENDLESS, make_database
from tests.support.serving import Served

NAMES = ["Planner", "fetch_schema", "generate_sql", "validate_sql", "execute_sql"]
NAMES += ["analyze_results", "generate_chart", "generate_answer"]
FINAL = {"type", "success", "question", "answer", "data", "row_count", "execution_time_ms"}
FINAL |= {"sql", "chart", "stats", "error"}
AGENTS = {"planner": "Planner", "sql": "SQL Agent", "safety": "SQL Safety", "analyst": "Analyst"}
AGENTS |= {"execute": "SQL Executor", "chart": "Chart Agent", "answer": "Answer Agent"}
AGENTS |= {"reflection": "SQL Reflection"}

SALES = "SELECT 1 AS team_id, 'Red' AS Team, 6 AS Sales UNION ALL SELECT 2, 'Blue', 3"
ROWS = [{"team_id": 1, "Team": "Red", "Sales": 6}, {"team_id": 2, "Team": "Blue", "Sales": 3}]
STATS = {"Sales": {"total": 9, "average": 4.5, "max": 6, "min": 3, "median": 4.5}}
FAN_OUT = "SELECT sum(o.total) FROM orders o JOIN order_items i ON i.order_id = o.id"
BROKEN = "SELECT nme FROM products"


def follow(served, question):
    """The outcomes of the steps, and the final object."""
    reply = served.post("/api/stream", {"question": question})
    assert (reply.headers["Cache-Control"], reply.headers["X-Accel-Buffering"]) == (
        "no-cache",
        "no",
    )
    *steps, final, done = reply.events
    assert (done, set(final)) == ({"type": "done"}, FINAL)
    begun = set()
    for step in steps:
        assert step["name"] == NAMES[step["step"]]
        assert step["status"] == "running" or step["step"] in begun
        begun.add(step["step"])
    assert steps[-1]["status"] != "running"
    return [step for step in steps if step["status"] != "running"], final


def outline(steps):
    return " ".join(f"{step['step']}:{step['status']}".removesuffix(":done") for step in steps)


def stage(served, name, **body):
    reply = served.post(f"/api/agents/{name}", body)
    assert reply.status == 200, reply.body
    assert (reply.json["agent"], reply.json["status"]) == (AGENTS[name], "done")
    return reply.json["output"]


def audited(served):
    return [line["sql"] for line in served.log if line["event"] == "sql"]


def test_an_answer_goes_through_every_step(served, model):
    model.script(answers_after(SALES, "Red sold 6."))
    steps, final = follow(served, "Chart the sales of each team")
    assert outline(steps) == "0 1 2 3 4 5 6 7"
    assert (steps[0]["requires_visualization"], steps[0]["total_steps"]) == (True, 7)
    assert (steps[2]["sql"], steps[4]["rows_returned"], steps[4]["attempts"]) == (SALES, 2, 1)
    assert (steps[5]["stats"], steps[5]["row_count"], steps[6]["chart_type"]) == (STATS, 2, "bar")
    assert (final["success"], final["answer"], final["error"]) == (True, "Red sold 6.", None)
    assert (final["sql"], final["data"], final["stats"]) == (SALES, ROWS, STATS)
    spec, (trace,) = final["chart"]["spec"], final["chart"]["chart_data"]["data"]
    assert (spec["x_column"], spec["y_column"]) == ("Team", "Sales")
    assert trace == {"type": "bar", "x": ["Red", "Blue"], "y": [6, 3]}
    whole = served.post("/api/analyze", {"question": final["question"]}).json
    assert whole | {"execution_time_ms": 0} == final | {"execution_time_ms": 0}

    model.script(runs(COUNT), runs("SELECT 2 AS n"), says("There are some."))
    steps, final = follow(served, "How many products are there?")
    assert (outline(steps), steps[0]["total_steps"]) == ("0 1 2 3 4 5 2 3 4 5 7", 6)
    assert (final["data"], final["chart"]) == ([{"n": 2}], {"required": False})


def test_each_way_that_a_run_goes_wrong(served, model):
    def run(*script, question="How many products?"):
        model.script(*script)
        return follow(served, question)

    steps, final = run(runs(BROKEN), runs(COUNT), says("There are some."))
    assert (outline(steps), final["sql"]) == ("0 1 2 3 4:retrying 4 5 7", COUNT)
    assert (steps[4]["attempt"], steps[4]["refined_sql"], steps[5]["attempts"]) == (1, COUNT, 2)
    assert "nme" in steps[4]["reason"]

    steps, final = run(*(runs(f"SELECT nme{n} FROM products") for n in range(9)))
    assert outline(steps).endswith("4:retrying 4:max_attempts_reached")
    assert (steps[-1]["attempts"], final["success"], final["data"]) == (4, False, [])

    steps, final = run(runs("DELETE FROM orders"), says("Done."), question="Delete the orders")
    assert (outline(steps), final["success"]) == ("0 1 2 3:blocked", False)
    assert "DELETE" in steps[-1]["reason"]
    assert "Nothing was changed" in final["error"]

    steps, final = run(runs("PRAGMA user_version = 1"), runs(COUNT), says("There are some."))
    assert (outline(steps), final["success"]) == ("0 1 2 3:blocked 2 3 4 5 7", True)

    steps, final = run(calls("ask_clarification", {"question": "Which?", "options": ["A", "B"]}))
    assert (outline(steps), final["success"]) == ("0 1 2:error", False)
    assert final["error"] == final["answer"] == "Which?\n1. A\n2. B"

    steps, final = run(says("Hello."), question="Hi")
    assert (outline(steps), final["success"]) == ("0 1 2 7", True)
    assert (final["answer"], final["sql"]) == ("Hello.", None)

    steps, final = run(runs(FAN_OUT), says("It is large."))
    assert "\n\nWarning: " in final["answer"]

    steps, final = run(refuses(401, "bad key"))
    assert (outline(steps), steps[-1]["error"]) == ("0 1 2:error", final["error"])
    whole = served.post("/api/analyze", {"question": "How many products?"})
    assert (whole.status, whole.json["success"], whole.json["error"]) == (
        200,
        False,
        final["error"],
    )


def test_the_stages_that_need_no_model(askdb, database):
    with Served(askdb, "--db", database) as served:
        for question, steps in [("Top 5 users by orders", 7), ("Top 5 users, no chart", 6)]:
            plan = stage(served, "planner", question=question)["plan"]
            assert plan["total_steps"] == len(plan["steps"]) == steps
            assert plan["requires_visualization"] == (steps == 7)
            assert all(step["name"] == NAMES[step["step"]] for step in plan["steps"])
        schema = served.get("/api/agents/schema").json["output"]["schema"]
        assert "CREATE TABLE users" in schema
        assert "password_hash" not in schema

        verdict = stage(served, "safety", question="?", sql="SELECT name FROM users")
        assert verdict == {"passed": True, "reason": "OK"}
        assert audited(served) == []
        for sql in ("DROP TABLE users", "SELECT password_hash AS p FROM users"):
            verdict = stage(served, "safety", question="?", sql=sql)
            assert not verdict["passed"]
            served.post("/api/agents/execute", {"sql": sql}).assert_problem(400, verdict["reason"])

        output = stage(served, "execute", sql="SELECT 19.9 a, 2 a, 3 a_2, 9007199254740993 a")
        assert set(output) == {"data", "row_count", "execution_time_ms"}
        assert output["data"] == [{"a": 19.9, "a_3": 2, "a_2": 3, "a_4": "9007199254740993"}]
        cut = stage(served, "execute", sql=ENDLESS + "SELECT i FROM n")
        assert (cut["row_count"], cut["warnings"][-1]["code"]) == (1000, "truncated")

        analysis = stage(served, "analyst", data=ROWS)["analysis"]
        assert analysis == {"has_data": True, "row_count": 2, "stats": STATS, "top_row": ROWS[0]}
        nothing = {"has_data": False, "row_count": 0, "stats": {}, "top_row": None}
        assert stage(served, "analyst", data=[])["analysis"] == nothing
        ragged = [{"Team": "Red", "Players": ["Al", "Bo"]}, {"cost": 0.1}, {"cost": 0.2}]
        assert stage(served, "analyst", data=ragged)["analysis"]["stats"]["cost"]["total"] == 0.3
        served.post("/api/agents/analyst", {"data": [1]}).assert_problem(422, "data")


def test_the_safety_stage_agrees_with_the_executor(askdb, tmp_path):
    database = make_database(tmp_path / "cases.db", fixture_script("sqlite"))
    engine = SimpleNamespace(engine="sqlite", is_newest=False)
    with Served(askdb, "--db", database) as served:
        for verdict in ("allow", "mask", "refuse"):
            for case in read_cases(engine, verdict, scratch=tmp_path):
                if case.sql.strip():
                    passed = stage(served, "safety", sql=case.sql)["passed"]
                    assert passed == (verdict != "refuse"), case
        assert stage(served, "safety", sql="SELECT nme FROM users")["passed"]


def test_what_sqlite_would_refuse_is_neither_run_nor_offered_for_approval(askdb, model):
    database = make_database(askdb.folder / "odd.db", "CREATE TABLE pragma_notes (note)")
    refused = [
        "PRAGMA user_version = 1",
        "ATTACH 'a.db' AS a",
        "SELECT * FROM pragma_database_list",
    ]
    allowed = "SELECT count(*) FROM pragma_notes, pragma_table_list"
    model.script(*map(runs, refused), runs(allowed))
    with Served(askdb, "--db", database) as served:
        assert [stage(served, "safety", sql=sql)["passed"] for sql in refused] == [False] * 3
        assert stage(served, "sql", question="How many notes?") == {"sql": allowed}
        assert audited(served) == []


def test_each_type_of_chart_is_a_plotly_figure(served):
    def draw(question, data):
        chart = stage(served, "chart", question=question, data=data)["chart"]
        return (
            chart["spec"]["chart_type"],
            chart["chart_data"]["data"],
            chart["chart_data"]["layout"],
        )

    years = [{"year": 2023 + n, "sales": n * n} for n in range(3)]
    kind, (trace,), layout = draw("Sales by year", years)
    assert (kind, trace["mode"], trace["y"]) == ("line", "lines+markers", [0, 1, 4])
    assert (trace["x"], layout["xaxis"]["type"]) == (["2023", "2024", "2025"], "category")
    assert draw("Sales as an area chart", years)[1][0]["fill"] == "tozeroy"
    kind, traces, _ = draw("A pie chart of sales", ROWS)
    assert (kind, traces) == ("pie", [{"type": "pie", "labels": ["Red", "Blue"], "values": [6, 3]}])

    points = [{"price": n + 0.5, "cost": n % 7} for n in range(40)]
    kind, (trace,), _ = draw("A scatter plot", points)
    assert (kind, trace["x"]) == ("scatter", [point["price"] for point in points])
    kind, (trace,), _ = draw("A histogram of price", points)
    assert (kind, trace["xbins"], trace["y"]) == ("histogram", {"start": 0, "size": 10}, [10] * 4)

    grid = [{"team": t, "shop": s, "sales": 1} for t in ("R&B", "<b>x</b>", "c") for s in "NS"]
    kind, traces, _ = draw("Sales", grid)
    assert (kind, [trace["name"] for trace in traces]) == ("bar", ["N", "S"])
    assert traces[0]["x"] == ["R&B", "&lt;b>x&lt;/b>", "c"]
    many = [{"name": f"n{n}", "sales": n} for n in range(50)]
    assert "30 of 50" in draw("Sales", many)[2]["title"]["text"]
    assert stage(served, "chart", question="Plot", data=[]) == {"chart": {"required": False}}


def test_the_stages_that_need_the_model(askdb, served, model):
    model.script(calls("get_sample_rows", {"table": "products"}), runs("DROP TABLE x"), runs(COUNT))
    assert stage(served, "sql", question="How many products?") == {"sql": COUNT}
    assert COUNT not in audited(served)
    model.script(calls("ask_clarification", {"question": "Which year?"}))
    served.post("/api/agents/sql", {"question": "Sales?"}).assert_problem(400, "Which year?")

    model.script(says("Red sold 6. Blue sold 77."))
    answer = stage(served, "answer", question="Who sold most?", data=ROWS, analysis={})["answer"]
    assert answer.startswith("Red sold 6.\n\nWarning: Left out 1 sentence")
    assert "Blue" in model.last_told()
    assert "77" not in stage(served, "answer", question="Who?", data=[], analysis={})["answer"]
    assert b"askdb_model_calls_total{} 5\n" in served.get("/metrics").body

    def reflect(sql, error=None, attempt=1):
        body = {"question": "How much?", "sql": sql, "data": [], "error": error, "attempt": attempt}
        return stage(served, "reflection", **body)

    model.script(runs(COUNT))
    assert reflect(BROKEN, "no nme") == {
        "needs_retry": True,
        "reason": "no nme",
        "refined_sql": COUNT,
    }
    assert f"{BROKEN}\nno nme" in model.last_told()
    assert [reflect(sql)["refined_sql"] for sql in (BROKEN, FAN_OUT)] == [COUNT, COUNT]
    assert reflect(COUNT) == {"needs_retry": False, "reason": "OK", "refined_sql": None}
    assert not reflect(BROKEN, "no nme", attempt=4)["needs_retry"]

    model.script(refuses(401, "bad key"))
    for name in ("sql", "answer", "reflection"):
        body = {"question": "Who?", "data": ROWS, "sql": BROKEN}
        assert served.post(f"/api/agents/{name}", body).status == 400
    assert served.get("/api/v1/conversations").json["conversations"] == []
    assert list(askdb.folder.rglob("*.jsonl")) == []


@pytest.mark.parametrize("mode", ["tools", "direct"])
def test_no_stage_shows_the_model_more_than_it_may_see(askdb, model, mode):
    model.script(runs(COUNT) if mode == "tools" else says(COUNT))
    with Served(askdb, "--mode", mode, env={"ASKDB_MODEL_SEES": "schema"}) as served:
        assert "Red" in stage(served, "answer", question="Who?", data=ROWS[:1])["answer"]
        body = {"question": "How many products?", "sql": BROKEN, "error": "bad value Red"}
        assert stage(served, "reflection", **body)["refined_sql"] == COUNT
        assert outline(follow(served, "How many products?")[0]) == "0 1 2 3 4 5 7"
    assert "Red" not in json.dumps([request.json for request in model.requests])


def test_every_route_that_reaches_the_model_keeps_the_user_s_limit(askdb, model):
    model.script(says("Red sold 6."))
    body = dict.fromkeys(["question", "query", "message"], "Who sold most?")
    body |= {"data": ROWS, "sql": BROKEN}
    ask = {"name": "ask", "arguments": body}
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": ask}
    paths = ["/api/stream", "/api/analyze", "/query", "/api/chat", "/mcp"]
    paths += [f"/api/agents/{name}" for name in ("sql", "answer", "reflection")]
    with Served(askdb, env={"ASKDB_USER_TOKENS_A_DAY": "1"}) as served:
        stage(served, "answer", **body)
        for path in paths:
            served.post(path, body | message).assert_problem(429, "tokens a day")
    assert len(model.requests) == 1
