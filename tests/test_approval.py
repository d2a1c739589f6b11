"""With --approve, no statement of the model's runs without a yes."""

import pytest

from tests.support.model import runs, says
from tests.support.terminal import Terminal

COUNT = "SELECT count(*) AS n FROM products"


def ask(askdb, replies, *flags):
    return askdb("ask", "--approve", "--events", *flags, "How many?", stdin=replies)


def of_type(outcome, kind):
    return [event for event in outcome.lines if event["type"] == kind]


@pytest.mark.parametrize("reply", ["y\n", "YES\r\n", "\nmaybe\ny"])
def test_yes_runs_it(askdb, model, reply):
    model.script(runs(COUNT), says("There are 20."))
    outcome = ask(askdb, reply)
    assert of_type(outcome, "approval") == [{"type": "approval", "sql": COUNT, "error": None}]
    assert outcome.lines[-1]["answer"]["queries"][0]["rows"] == [[20]]


@pytest.mark.parametrize("mode", ["tools", "direct"])
@pytest.mark.parametrize("reply", ["n\n", "", "\n", "yes please\n", "e\n"])
def test_anything_else_declines(askdb, model, reply, mode):
    model.script(runs(COUNT) if mode == "tools" else says(COUNT))
    outcome = ask(askdb, reply, "--mode", mode)
    answer = outcome.lines[-1]["answer"]
    assert (outcome.status, answer["status"], answer["queries"]) == (1, "declined", [])
    assert answer["error"]["code"] == "unapproved"
    assert len(model.requests) == 1


def test_an_edit_runs_instead_and_the_model_is_told(askdb, model):
    model.script(runs(COUNT), says("It is 7."))
    answer = ask(askdb, "e\nSELECT 7\n").lines[-1]["answer"]
    assert [(q["sql"], q["rows"]) for q in answer["queries"]] == [("SELECT 7", [[7]])]
    assert "changed your SQL to:\nSELECT 7" in model.last_told()


def test_an_edit_passes_the_guard_or_is_offered_again(askdb, model):
    model.script(runs(COUNT), says("It is 7."))
    outcome = ask(askdb, "e\nDELETE FROM products\ny\ne\nSELECT 7\n")
    offers = [(e["sql"], e["error"] and e["error"]["code"]) for e in of_type(outcome, "approval")]
    assert offers == [(COUNT, None), *[("DELETE FROM products", "refused")] * 2]
    assert outcome.lines[-1]["answer"]["queries"][0]["rows"] == [[7]]


def test_each_statement_is_offered_unless_the_guard_refuses_it(askdb, model):
    model.script(runs("DROP TABLE products"), runs("SELECT 1", "SELECT 2"))
    outcome = ask(askdb, "y\nn\n")
    assert [event["sql"] for event in of_type(outcome, "approval")] == ["SELECT 1", "SELECT 2"]
    assert [query["sql"] for query in outcome.lines[-1]["answer"]["queries"]] == ["SELECT 1"]


def test_a_chat_goes_on_after_a_no(askdb, model):
    model.script(runs("SELECT 1"), runs("SELECT 2"), says("Two."))
    script = "One?\nn\nTwo?\ny\n"
    outcome = askdb("chat", "--json", stdin=script, env={"ASKDB_APPROVE": "yes"})
    assert [answer["status"] for answer in outcome.lines] == ["declined", "answered"]


def test_the_user_s_editor_edits_it(askdb, model):
    model.script(runs(COUNT), says("It is 7."))
    editor = {"EDITOR": "f() { echo 'SELECT 7 AS seven' >\"$1\"; }; f"}
    with Terminal(askdb, "--approve", "How many?", env=editor) as terminal:
        terminal.expect(f"{COUNT}\nRun it?")
        terminal.type("e\n")
        terminal.expect("SELECT 7 AS seven\nRun it?")
        terminal.type("y\n")
        assert terminal.finish() == 0
        assert terminal.text.endswith("(1 row)\n\nIt is 7.")


def test_ctrl_c_at_the_question_interrupts(askdb, model):
    model.script(runs(COUNT))
    with Terminal(askdb, "--approve", "How many?") as terminal:
        terminal.expect("Run it?")
        terminal.type("\x03")
        assert terminal.finish() == 130
