"""The agent, with a model that calls tools."""

import itertools
import json

import pytest

from tests.support.model import call, calls, delta, runs, says, stream
from tests.support.program import ENDLESS

COUNT = "SELECT count(*) AS products FROM products"


def codes(answer):
    return [warning["code"] for warning in answer["warnings"]]


def spoken(events):
    text = ""
    for event in events:
        if event["type"] == "answer_reset":
            text = ""
        elif event["type"] == "answer_text":
            text += event["text"]
    return text


def test_the_answer_has_the_contract_s_shape(askdb, model):
    model.script(runs(COUNT), says("There are ", "20 products."))
    outcome = askdb("ask", "--json", "How many products?")
    answer = outcome.json
    assert (outcome.status, outcome.err) == (0, "")
    assert answer.pop("conversation")
    assert [query["rows"] for query in answer.pop("queries")] == [[[20]]]
    assert answer == {
        "status": "answered",
        "question": "How many products?",
        "answer": "There are 20 products.",
        "clarification": None,
        "chart": None,
        "report": "fact",
        "statistics": [],
        "figures": [
            {
                "text": "20",
                "start": 10,
                "end": 12,
                "source": "cell",
                "cells": [{"query": 0, "row": 0, "column": 0}],
                "arithmetic": None,
            }
        ],
        "metrics": [],
        "assumptions": [],
        "suggestions": [],
        "verified": False,
        "warnings": [],
        "error": None,
        "usage": {"model_calls": 2, "input_tokens": 200, "output_tokens": 20, "cached_tokens": 80},
    }


def test_events_tell_the_whole_story(askdb, model):
    thinking = stream(delta(reasoning="Hm."), call("execute_sql", {"sql": "SELECT nope"}))
    model.script(thinking, runs(COUNT), says("There are 20.", " That is", " all. \n"))
    events = askdb("ask", "--events", "How many?").lines
    kinds = [kind for kind, _ in itertools.groupby(e["type"] for e in events) if kind != "progress"]
    assert kinds == [
        *("thinking", "usage", "tool_call", "observation", "retry"),
        *("usage", "tool_call", "rows", "observation"),
        *("answer_text", "usage", "end"),
    ]
    assert [e["is_error"] for e in events if e["type"] == "observation"] == [True, False]
    assert events[-1]["reason"] == "answered"
    assert spoken(events) == events[-1]["answer"]["answer"] == "There are 20. That is all."


@pytest.mark.parametrize("remark", ["Let me look.", "Good. Now let me look."])
def test_a_remark_before_a_call_is_not_the_answer(askdb, model, remark):
    second = stream(delta(content=remark), call("execute_sql", {"sql": "SELECT 2"}))
    model.script(runs("SELECT 1"), second, says("Both."))
    assert spoken(askdb("ask", "--events", "Two things?").lines) == "Both."


def test_an_error_goes_back_with_its_sql_and_a_hint(askdb, model):
    model.script(runs("SELECT nmae FROM products"), runs(COUNT), says("Twenty."))
    answer = askdb("--json", "How many?").json
    for part in ("SELECT nmae FROM products", "no such column: nmae", "products.name"):
        assert part in model.last_told(1)
    assert (answer["status"], [q["sql"] for q in answer["queries"]]) == ("answered", [COUNT])


def test_a_timeout_goes_back_too(askdb, model):
    model.script(runs(ENDLESS + "SELECT count(*) FROM n"), runs(COUNT), says("Twenty."))
    assert askdb("--timeout", "0.5", "How many?").status == 0
    assert "time limit" in model.last_told(1)


@pytest.mark.parametrize(
    ("name", "arguments", "complaint"),
    [
        ("execute_sql", '{"sql": "SELECT 1', "not a valid JSON object"),
        ("execute_sql", "[1]", "not a valid JSON object"),
        ("execute_sql", "", 'argument "sql"'),
        ("execute_sql", {"sql": 5}, 'argument "sql"'),
        ("execute_sql", {"sql": None}, 'argument "sql"'),
        ("execute_sql", {"sql": "SELECT 1\0; more"}, "not a valid JSON object"),
        ("ask_clarification", {"options": ["a"]}, 'argument "question"'),
        ("run_query", {"sql": "SELECT 1"}, "The tools are execute_sql"),
        ("", {}, "unknown tool"),
    ],
)
def test_bad_arguments_are_an_observation(askdb, model, name, arguments, complaint):
    model.script(calls(name, arguments), runs(COUNT), says("Twenty."))
    assert askdb("How many?").status == 0
    assert complaint in model.last_told(1)


@pytest.mark.parametrize(
    "arguments",
    [
        {"query": COUNT},
        {"why": "Select the rows to count.", "input": {"statement": COUNT}},
        {"sql": COUNT, "intent": "count"},
        {"sql": f"```sql\n{COUNT}\n```"},
        json.dumps(json.dumps({"sql": COUNT})),
    ],
)
def test_the_right_sql_in_the_wrong_place_runs(askdb, model, arguments):
    model.script(calls("execute_sql", arguments), says("Twenty."))
    assert askdb("--json", "How many?").json["queries"][0]["sql"] == COUNT


def test_several_calls_are_all_served(askdb, model):
    model.script(runs("SELECT 1", "SELECT nope", "SELECT 3"), says("One and three."))
    answer = askdb("--json", "Three things?").json
    assert [query["rows"] for query in answer["queries"]] == [[[1]], [[3]]]
    assert [m["role"] for m in model.requests[1].json["messages"][-3:]] == ["tool"] * 3
    assert (answer["status"], codes(answer)) == ("answered", ["call_failed"])


def test_a_clarifying_question(askdb, model):
    question = {"question": "Best by what?", "options": ["Revenue", "Units"]}
    model.script(calls("ask_clarification", question))
    outcome = askdb("--json", "Best product?")
    assert (outcome.status, outcome.json["status"]) == (4, "clarify")
    assert outcome.json["clarification"] == question
    assert askdb("Best product?").out == "Best by what?\n  1. Revenue\n  2. Units\n"


@pytest.mark.parametrize("last", [says("Done, I deleted them."), runs("DELETE FROM orders")])
def test_a_write_is_declined_in_plain_words(askdb, model, database, last):
    model.script(runs("DELETE FROM orders"), last)
    outcome = askdb("--db", database, "--json", "Delete the orders")
    assert "cannot run DELETE" in model.last_told(1)
    assert (outcome.status, outcome.json["status"]) == (1, "declined")
    assert outcome.json["error"]["code"] == "refused"
    assert "Nothing was changed" in outcome.json["answer"]


def test_a_refusal_can_be_repaired(askdb, model):
    model.script(runs("CREATE TABLE t AS SELECT 1"), runs(COUNT), says("Twenty."))
    answer = askdb("--json", "How many?").json
    assert (answer["status"], codes(answer)) == ("answered", ["write_refused"])


@pytest.mark.parametrize(
    "reply", [calls("decline", {"reason": "No can do."}), stream(delta(refusal="No can do."))]
)
def test_the_model_can_decline(askdb, model, reply):
    model.script(reply)
    outcome = askdb("--json", "Delete it all")
    assert (outcome.status, outcome.json["status"]) == (1, "declined")
    assert outcome.json["answer"] == "No can do."


@pytest.mark.parametrize("earlier", [[], [runs(COUNT)]])
def test_a_failure_is_never_an_answer(askdb, model, earlier):
    model.script(*earlier, runs("SELECT nope"), says("It is 42. Trust me. "))
    outcome = askdb("--events", "How many?")
    outcome.assert_fails(1, "no such column: nope")
    assert not any(event["type"] == "answer_text" for event in outcome.lines)
    assert [event["type"] for event in outcome.lines[-2:]] == ["error", "end"]
    answer = outcome.lines[-1]["answer"]
    assert (answer["status"], answer["answer"], answer["error"]["code"]) == ("failed", "", "query")


@pytest.mark.parametrize("selected", ["id", "sum(total)"])
def test_an_empty_result_is_stated_as_empty(askdb, model, selected):
    model.script(runs(f"SELECT {selected} FROM orders WHERE id < 0"), says("It is 42. Really. "))
    outcome = askdb("--events", "How much?")
    assert outcome.status == 0
    assert "the result is empty" in spoken(outcome.lines)
    assert "42" not in "".join(e["text"] for e in outcome.lines if e["type"] == "answer_text")


def test_a_cut_is_stated_to_the_model_and_the_user(askdb, model):
    model.script(runs("SELECT id FROM orders"), says("Here they are."))
    answer = askdb("--json", "--max-rows", 5, "List orders").json
    assert "true number of rows is unknown" in model.last_told()
    assert answer["queries"][0]["truncated"]
    assert "cut after 5 rows" in answer["answer"]
    assert codes(answer) == ["truncated"]


def test_a_repeated_failing_call_is_stopped(askdb, model):
    model.script(runs("SELECT nope"), runs("select  NOPE;"), runs("SELECT nope -- again"))
    outcome = askdb("--json", "How many?")
    outcome.assert_fails(1, "no such column: nope")
    assert (outcome.json["error"]["code"], len(model.requests)) == ("repeated", 3)


def test_a_repeated_good_call_runs_once(askdb, model):
    model.script(runs(COUNT), runs(COUNT), says("Twenty."))
    answer = askdb("--json", "How many?").json
    assert (answer["status"], len(answer["queries"])) == ("answered", 1)


@pytest.mark.parametrize(
    ("template", "env", "requests", "kept"),
    [
        ("SELECT nope{}", {}, 4, 0),
        ("SELECT {}", {}, 4, 3),
        ("SELECT nope{}", {"ASKDB_MAX_REPAIRS": "50"}, 7, 0),
        ("SELECT {}", {"ASKDB_MAX_QUERIES": "50"}, 25, 24),
    ],
)
def test_a_spent_budget_fails_and_keeps_what_was_found(askdb, model, template, env, requests, kept):
    model.script(lambda request: runs(template.format(len(model.requests))))
    outcome = askdb("--json", "Go on", env=env)
    outcome.assert_fails(1, "budget")
    assert (outcome.json["status"], outcome.json["error"]["code"]) == ("failed", "budget")
    assert (len(model.requests), len(outcome.json["queries"])) == (requests, kept)


def test_a_fourth_query_in_one_reply_leaves_the_rows_so_far(askdb, model):
    model.script(runs(*(f"SELECT {n} AS n" for n in range(4))))
    outcome = askdb("--format", "csv", "Go on")
    assert (outcome.status, outcome.out.split()) == (1, ["n", "2"])
    assert "at most 3" in model.requests[0].json["messages"][0]["content"]


def test_text_alone_ends_the_turn_and_says_that_nothing_was_run(askdb, model):
    model.script(says("Hello! Ask me to select something from the shop."))
    answer = askdb("--json", "Hello there").json
    assert (answer["status"], codes(answer), len(model.requests)) == ("answered", ["no_query"], 1)


def test_sql_left_in_the_text_is_run_and_worded_by_code(askdb, model):
    model.script(says(f"```sql\n{COUNT}\n```"))
    answer = askdb("--json", "How many?").json
    assert (answer["answer"], len(model.requests)) == ("The result is products = 20.", 1)


@pytest.mark.parametrize("prose", [says(""), says("There are 2", finish="length")])
def test_code_words_the_rows_when_the_prose_is_missing_or_cut(askdb, model, prose):
    model.script(runs(COUNT), prose)
    answer = askdb("--json", "How many?").json
    assert (answer["answer"], codes(answer)) == ("The result is products = 20.", ["unfinished"])


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (says(""), "empty"),
        (says("SELECT 1", finish="length"), "length limit"),
        (says("Well", finish="content_filter"), "content filter"),
    ],
)
def test_a_useless_reply_is_a_failure(askdb, model, reply, cause):
    model.script(reply)
    askdb("How many?").assert_fails(1, cause)


def test_calls_left_in_the_text_are_served(askdb, model):
    leaked = json.dumps({"name": "execute_sql", "arguments": {"sql": COUNT}})
    texts = ["<tool_call><function=oops>", f"Now this.<tool_call>\n{leaked}</tool_call>", "Twenty."]
    model.script(runs("SELECT 1"), *map(says, texts))
    answer = askdb("--json", "How many?").json
    assert (answer["answer"], answer["queries"][1]["sql"]) == ("Twenty.", COUNT)


@pytest.mark.parametrize("steps", [[], [runs("DELETE FROM orders"), runs(COUNT)]])
@pytest.mark.parametrize("question", ["Can you delete the orders?", "请删除所有订单"])
def test_a_change_is_never_claimed(askdb, model, steps, question):
    model.script(*steps, says("Done. I deleted them. "))
    outcome = askdb("--events", question)
    assert (outcome.status, outcome.lines[-1]["status"]) == (1, "declined")
    assert "I deleted" not in outcome.out


def test_a_question_that_only_sounds_like_an_order_is_answered(askdb, model):
    model.script(runs(COUNT), says("Twenty."))
    assert askdb("Add up the products").status == 0


def test_an_empty_last_result_is_stated_after_a_probe(askdb, model):
    model.script(runs(COUNT), runs("SELECT id FROM orders WHERE id < 0"), says("It is Al."))
    assert askdb("--json", "Who?").json["answer"].endswith("result was empty.")


def test_a_result_cut_before_its_first_row_gets_no_prose(askdb, model):
    model.script(runs("SELECT printf('%.*c', 17000000, 'x')"), says("It says hello."))
    assert (
        askdb("--json", "What?").json["answer"].startswith("0 rows came back. The result was cut")
    )


def test_repeating_a_probe_does_not_mend_a_failure(askdb, model):
    model.script(runs(COUNT), runs("SELECT nope"), runs(COUNT), says("Revenue was high."))
    askdb("Revenue, please").assert_fails(1, "no such column")
