"""What leaves for the model at each level of model_sees, read from the bytes that it is sent."""

import json

import pytest

from tests.support.guard import ENGINES, fixture_script
from tests.support.model import runs, says

SAMPLE = "refunded"
# Neither a sample nor in the SQL.
QUERY, RESULT = "SELECT sum(token_count) * 4001 AS n FROM users", "76019"
FAILING, QUOTED = "SELECT json_extract('{}', upper(name)) FROM users", "ADA"


def sent(model):
    return json.dumps([request.json for request in model.requests])


def reply_with(mode, sql):
    return runs(sql) if mode == "tools" else says(sql)


@pytest.mark.parametrize("mode", ["tools", "direct"])
@pytest.mark.parametrize("level", ["schema", "samples", "results"])
def test_each_level_sends_no_more_than_it_names(askdb, model, database, level, mode):
    prose = [says(f"It is {RESULT}.")] if level == "results" else []
    first = [reply_with(mode, FAILING), reply_with(mode, QUERY), *prose]
    model.script(*first, reply_with(mode, "SELECT 1 AS one"), says("One."))
    flags = ["--db", database, "--mode", mode, "--model-sees", level]
    answer, follow_up = askdb("chat", "--json", *flags, stdin="How many?\nAnd now?\n").lines
    assert follow_up["status"] == "answered"
    assert QUERY in json.dumps(model.requests[-1].json)
    assert (SAMPLE in sent(model)) == (level != "schema")
    assert (RESULT in sent(model)) == (QUOTED in sent(model)) == (level == "results")
    if level != "results":
        assert answer["answer"] == f"The result is n = {RESULT}."
        assert answer["usage"]["model_calls"] == 2


def test_prose_about_unseen_rows_is_never_shown(askdb, model, database):
    model.script(runs(QUERY, "SELECT nope"), says("It is a million."))
    outcome = askdb("ask", "--events", "--db", database, "--model-sees", "schema", "How many?")
    assert outcome.lines[-1]["answer"]["answer"] == f"The result is n = {RESULT}."
    assert not any("million" in e["text"] for e in outcome.lines if e["type"] == "answer_text")
    assert RESULT not in sent(model)


@pytest.mark.parametrize("engine", ENGINES)
def test_hidden_columns_reach_no_prompt_and_no_trace(askdb, model, servers, engine):
    database = servers(engine).create(fixture_script(engine))
    model.script(runs("SELECT * FROM users", "SELECT * FROM logins"), says("Two users."))
    outcome = askdb("ask", "--db", database.url, "--events", "--verbose", "Who is there?")
    assert "Ada" in model.last_told()
    assert "Hidden columns were left out" in model.last_told()
    assert "HIDDEN" not in sent(model) + outcome.out + outcome.err
    assert "ssn" not in sent(model)
    assert "password_hash" not in sent(model)
