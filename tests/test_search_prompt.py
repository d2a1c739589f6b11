"""The search behind a question, on a schema that does not fit the prompt."""

import re

import pytest

from tests.support.embedders import OllamaEmbedding
from tests.support.model import answers_after
from tests.support.program import make_database
from tests.support.server import json_response
from tests.test_library import run_test_program

# Only the chain's ends have the question's words. Their many children outrank the links between.
CHAIN = """
CREATE TABLE pilots (id PRIMARY KEY, rank{extra});
CREATE TABLE link_a (id PRIMARY KEY, p REFERENCES pilots, a_mark);
CREATE TABLE link_b (id PRIMARY KEY, a REFERENCES link_a, b_mark);
CREATE TABLE harbours (id PRIMARY KEY, b REFERENCES link_b, depth{extra});
CREATE TABLE tenants (id PRIMARY KEY);
"""
CHILD = "CREATE TABLE {end}_note{number} (id PRIMARY KEY, owner REFERENCES {end}s, remark{extra});"


def make_port(folder, extra=""):
    children = (
        CHILD.format(end=end, number=number, extra=extra)
        for end in ("pilot", "harbour", "tenant")
        for number in range(30)
    )
    script = f"BEGIN; {CHAIN.format(extra=extra)} {''.join(children)} COMMIT"
    return make_database(folder / "port.db", script)


@pytest.mark.parametrize("extra", ["", ", tenant_id"], ids=["plain", "every table has a tenant"])
def test_bridge_tables_complete_the_join_path(askdb, model, tmp_path, extra):
    askdb.env |= {"ASKDB_DB": str(make_port(tmp_path, extra)), "ASKDB_SCHEMA_TOKENS": "500"}
    question = "The rank of pilots by the depth of harbours"
    best = askdb("tables", "--json", "--search", question, "--limit", 20).out
    assert not re.search("[ab]_mark", best)
    model.script(answers_after("SELECT count(*) FROM pilots", "None."))
    assert askdb(question).status == 0
    prompt = model.requests[0].body.decode()
    assert "more tables" in prompt
    assert re.findall("[ab]_mark", prompt) in (["a_mark", "b_mark"], ["b_mark", "a_mark"])


@pytest.fixture
def ollama(askdb):
    with OllamaEmbedding() as server:
        askdb.env |= server.env | {"ASKDB_EMBEDDING_MODEL": "local:" + server.model}
        yield server


def test_a_chat_does_not_wait_for_a_failed_model_again(askdb, model, ollama, tmp_path):
    askdb.env |= {"ASKDB_DB": str(make_port(tmp_path)), "ASKDB_SCHEMA_TOKENS": "500"}
    ollama.fault = lambda texts: json_response({"error": "out of memory"}, 400)
    model.script(answers_after("SELECT count(*) FROM pilots", "None."))
    outcome = askdb("chat", stdin="How many pilots?\nHow many harbours?\n")
    assert outcome.status == 0
    assert outcome.err.count("by words alone") == 2
    assert ollama.texts == ["How many pilots?"]


@pytest.mark.threads
def test_threads_share_one_embedding_of_the_tables(askdb, model, ollama, build):
    askdb.env["ASKDB_SCHEMA_TOKENS"] = "100"
    model.script(answers_after("SELECT count(*) FROM customers", "400."))
    run_test_program(askdb, build / "tests/library", "-p", "/library/threads")
    assert len([text for text in ollama.texts if text.startswith("customers:")]) == 1
