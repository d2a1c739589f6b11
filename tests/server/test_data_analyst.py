"""Data Analyst's /query, as its own client reads it."""

from tests.server.conftest import COUNT
from tests.support.model import answers_after, calls, refuses, runs, says
from tests.support.program import ROOT
from tests.support.serving import Served
from tests.support.team import team_env, two_users

UNUSED = dict.fromkeys(["final_report", "assumption_note", "clarification_request", "option_cards"])


def query(served, text, **fields):
    reply = served.post("/query", {"query": text, **fields})
    assert reply.status == 200, reply.body
    report = reply.json
    return report.pop("session_id"), report


def test_a_report_shows_sql_only_for_debugging(served, model):
    session, report = query(served, "How many products?", session_id=None)
    assert report == UNUSED | {"status": "done", "final_report": "There are some."}

    sql = "SELECT 1 AS a, 2 AS a"
    model.script(calls("execute_sql", {"sql": sql, "intent": "Two"}), says("It is 2."))
    same, report = query(served, "And the others?", session_id=session, debug=True)
    assert same == session
    assert COUNT in model.requests[-1].body.decode()
    assert report["sub_queries"] == [
        {"intent": "Two", "sql": sql, "columns": ["a", "a"], "rows": [[1, 2]], "row_count": 1}
    ]
    served.post("/query", {"question": "?"}).assert_problem(422, "query")


def test_questions_back_are_answered_after_two_dashes(askdb, model):
    with Served(askdb, "--metrics", ROOT / "examples/metrics.yaml") as served:
        model.script(calls("ask_clarification", {"question": "Which year?"}))
        session, report = query(served, "How many orders?")
        assert report == UNUSED | {
            "status": "awaiting_user",
            "clarification_request": "Which year?",
        }
        model.script(answers_after(COUNT, "There are some."))
        assert query(served, "How many orders? -- 2025", session_id=session)[1]["status"] == "done"

        for keeps_session in (False, True):
            session, report = query(served, "What is our revenue?")
            assert (report["status"], report["final_report"]) == ("awaiting_user", None)
            label = report["option_cards"][1]["label"]
            fields = {"session_id": session} if keeps_session else {}
            _, report = query(served, f"What is our revenue? -- {label}", **fields)
            assert (report["status"], report["option_cards"]) == ("done", None)
            assert label in report["assumption_note"]


def test_refusals_and_failures_say_why(served, model):
    for script, cause in [
        ([runs("DELETE FROM orders"), says("Done.")], "Nothing was changed"),
        ([refuses(401, "bad key")], "key"),
    ]:
        model.script(*script)
        _, report = query(served, "Delete the orders")
        assert report["status"] == "failed"
        assert cause in report["final_report"]


def test_another_user_s_session_id_reaches_nothing_of_theirs(askdb, model):
    model.script(answers_after(COUNT, "There are some."))
    with Served(askdb, env=team_env()) as served:
        for token, text in zip(two_users(served), ["How many teapots?", "And mugs?"], strict=True):
            reply = served.post("/query", {"query": text, "session_id": "same"}, token=token)
            assert reply.json["status"] == "done"
    assert b"teapots" not in model.requests[-1].body
