"""What a person sees in a terminal."""

import threading

import pytest

from tests.support.model import answers_after, delta, raw, runs, says, stream
from tests.support.program import ENDLESS, wait_until
from tests.support.terminal import Terminal

pytestmark = pytest.mark.threads


def test_progress_then_rows_then_the_answer_as_it_is_written(askdb, model):
    may_query, may_finish = threading.Event(), threading.Event()
    prose = stream(delta(content="It is seven. "), may_finish, delta(content="Truly."))
    model.script(raw(may_query, *runs("SELECT 7 AS n").parts), prose)
    with Terminal(askdb, "How many?") as terminal:
        terminal.expect("Writing the query")
        may_query.set()
        terminal.expect("It is seven.")
        may_finish.set()
        assert terminal.finish() == 0
        assert terminal.text == "SELECT 7 AS n\n\nn\n-\n7\n(1 row)\n\nIt is seven. Truly."


@pytest.mark.parametrize(("env", "has_colour"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour(askdb, env, has_colour):
    with Terminal(askdb, "sql", "--db", "demo", "SELECT NULL", env=env) as terminal:
        terminal.finish()
        assert (b"\x1b[0m" in terminal.received) == has_colour


def test_wide_rows_are_shown_a_value_a_line(askdb):
    sql = "SELECT * FROM customers WHERE id = 4"
    with Terminal(askdb, "sql", "--db", "demo", sql, columns=50) as terminal:
        terminal.finish()
        assert terminal.text.startswith("-[ row 1 ]-\nid           | 4\nname         | ")


def test_long_results_go_through_the_pager(askdb):
    pager = {"PAGER": "read first; echo paged $first"}
    with Terminal(askdb, "sql", "--db", "demo", "SELECT id FROM customers", env=pager) as terminal:
        assert terminal.finish() == 0
        assert terminal.text == "paged id"


@pytest.mark.parametrize("arguments", [["chat"], ["-i"], []])
def test_chat_edits_lines_and_recalls_them(askdb, model, arguments):
    model.script(answers_after("SELECT 1", "One."))
    with Terminal(askdb, *arguments) as terminal:
        terminal.type_at_prompt(1, "上海 salesX\x7f\x01In \r")
        terminal.type_at_prompt(2, "\x1b[A again\r")
        terminal.type_at_prompt(3, "\x04")
        assert terminal.finish() == 0
    assert [model.last_told(i).split("\n")[-1] for i in (0, 2)] == [
        "In 上海 sales",
        "In 上海 sales again",
    ]


@pytest.mark.parametrize("slow", [raw(threading.Event()), runs(ENDLESS + "SELECT max(i) FROM n")])
def test_ctrl_c_stops_the_question_and_not_the_chat(askdb, model, slow):
    model.script(slow, answers_after("SELECT 1", "Still here."))
    with Terminal(askdb, "chat") as terminal:
        terminal.type_at_prompt(1, "Slow one\r")
        wait_until(lambda: model.requests)
        terminal.expect(" the query")
        terminal.type("\x03")
        terminal.expect("interrupted")
        terminal.type_at_prompt(2, "half a li")
        terminal.expect("half a li")
        terminal.type("\x03")
        terminal.type_at_prompt(3, "Quick one\r")
        terminal.expect("Still here.")
        terminal.type_at_prompt(4, "/quit\r")
        assert terminal.finish() == 0
    assert [m["content"] for m in model.requests[1].json["messages"][1:]] == ["Quick one"]


def test_the_sql_stays_in_sight_and_words_stay_whole(askdb, model):
    model.script(runs("SELECT id FROM customers ORDER BY id"), says("Customers " * 12))
    with Terminal(askdb, "List them", columns=75) as terminal:
        terminal.finish()
        assert terminal.text.startswith("SELECT id FROM customers")
        assert "\n40\n(400 rows; these are the first." in terminal.text
        assert terminal.text.split().count("Customers") == 12


def test_wide_rows_leave_the_sql_in_sight_too(askdb, model):
    model.script(runs("SELECT id, printf('%.70c', 'x') AS wide, name FROM customers"), says("So."))
    with Terminal(askdb, "List them", columns=80) as terminal:
        terminal.finish()
        assert terminal.text.count("-[ row ") == 10
        assert "(400 rows; these are the first." in terminal.text
