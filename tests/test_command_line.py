"""Arguments, and what a pipe receives."""

import csv
import io
import os
import shlex

import pytest

from tests.support.model import answers_after, calls, runs, says
from tests.support.program import finish, make_database

TOP = "SELECT name, price FROM products ORDER BY price DESC LIMIT 2"


@pytest.fixture
def answering(model):
    model.script(answers_after(TOP, "The brewer costs most."))
    return model


def test_a_pipe_gets_the_sql_the_rows_and_the_answer(askdb, answering):
    outcome = askdb("What costs most?")
    assert outcome.err == ""
    assert outcome.out == (
        f"{TOP}\n\n"
        "name          | price\n"
        "--------------+------\n"
        "Siphon Brewer | 149.0\n"
        "Burr Grinder  | 129.0\n"
        "(2 rows)\n\n"
        "The brewer costs most.\n"
    )


def test_csv_is_only_rows(askdb, answering):
    outcome = askdb("--format", "csv", "What costs most?")
    assert outcome.out == "name,price\nSiphon Brewer,149.0\nBurr Grinder,129.0\n"
    assert outcome.err == f"{TOP}\n\nThe brewer costs most.\n"


def test_csv_holds_one_table(askdb, model):
    model.script(runs("SELECT 1 AS a", "SELECT 2 AS b"), says("Both."))
    outcome = askdb("--format", "csv", "Two things?")
    assert (outcome.out, "last of several" in outcome.err) == ("b\n2\n", True)


def test_markdown(askdb, answering):
    assert askdb("--format", "markdown", "What costs most?").out.startswith(
        f"```sql\n{TOP}\n```\n\n| name | price |\n| --- | ---: |\n| Siphon Brewer | 149.0 |\n"
    )


def test_the_sql_can_be_hidden(askdb, answering):
    assert askdb("What costs most?", env={"ASKDB_SHOW_SQL": "no"}).out.startswith("name ")


def test_verbose_goes_to_standard_error(askdb, answering):
    outcome = askdb("--verbose", "--json", "What costs most?")
    assert outcome.json["status"] == "answered"
    labels = [line.split()[0] for line in outcome.err.splitlines()]
    assert labels[:3] == ["THINK", "ACT", "OBSERVE"]


def test_columns_align_for_wide_characters_and_nulls(askdb):
    sql = "VALUES ('上海', 1), ('e' || char(769), NULL), ('a' || char(10), 22), ('NULL', -3)"
    assert askdb("sql", "--db", "demo", sql).out.splitlines()[2:6] == [
        "上海    |       1",
        "e\u0301       |    NULL",
        "a\\n     |      22",
        "'NULL'  |      -3",
    ]


def test_csv_round_trips_and_holds_no_formula(askdb):
    sql = """SELECT 'a,"b"' || char(10) AS "=h", '=1+1', '@x', '-2', -2, '', NULL"""
    out = askdb("sql", "--db", "demo", "--format", "csv", sql).out
    headings, row = csv.reader(io.StringIO(out))
    assert (headings[0], row) == ("'=h", ['a,"b"\n', "'=1+1", "'@x", "'-2", "-2", "", ""])
    assert out.endswith(',"",\n')


def test_markdown_cells_and_prose_are_only_text(askdb, model):
    model.script(runs("SELECT 'a|b <img> ```' AS x_y"), says("See ![x](y) <script>"))
    out = askdb("--format", "markdown", "Show it").out
    assert out.startswith("````sql\n")
    assert "| x_y |\n| --- |\n| a\\|b &lt;img> \\`\\`\\` |" in out
    assert out.endswith("See !\\[x\\](y) &lt;script>\n")


@pytest.mark.parametrize("form", ["--format=table", "--format=csv", "--format=markdown", "--json"])
def test_escape_codes_never_pass(askdb, model, form):
    model.script(runs("SELECT char(27) || '[2J' AS \"\x1b[1m\", char(155)"), says("\x1b]0;x\x07"))
    outcome = askdb(form, "--verbose", "Show it")
    assert outcome.status == 0
    assert not set(outcome.out + outcome.err) & {"\x1b", "\x07", "\x9b"}


@pytest.mark.parametrize(
    ("arguments", "question"),
    [
        (["what", "costs", "most"], "what costs most"),
        (["什么最贵"], "什么最贵"),
        (["revenue?"], "revenue?"),
        (["ask", "revenue"], "revenue"),
        (["--", "--json"], "--json"),
        (["--", "tables"], "tables"),
        (["-5 degrees: what sells?"], "-5 degrees: what sells?"),
        (["--store", "kept.db", "ask", "--conversation", "c1", "Why so?"], "Why so?"),
    ],
)
def test_questions(askdb, answering, arguments, question):
    assert askdb("--json", *arguments).json["question"] == question


def test_a_statement_may_start_with_a_comment(askdb):
    assert askdb("sql", "--db", "demo", "-- mine\nSELECT 1 = 1").status == 0


@pytest.mark.parametrize(
    ("arguments", "cause", "remedy"),
    [
        (["tabels"], 'unknown command "tabels"', '"tables"'),
        (["aks", "How many?"], 'unknown command "aks"', '"ask"'),
        (["sqll", "select", "1"], 'unknown command "sqll"', '"sql"'),
        (["query", "SELECT 1"], 'unknown command "query"', "--help"),
        (["frobnicate"], "unknown command", "--help"),
        (["ask", "--resume", "Why so?"], '--resume is only for "eval"', "--help"),
        (["ask", "--max-row", "5", "Why so?"], 'unknown flag "--max-row"', "--max-rows"),
        (["ask", "--api-key=s3cret", "Why so?"], 'unknown flag "--api-key"', "--help"),
        (["ask", "--api-key", "s3cret", "Why so?"], 'unknown flag "--api-key"', "--help"),
        (["ask", "Why so?", "--db"], "--db", "--help"),
        (["ask", "--db", "", "Why so?"], "--db is empty", "value"),
        (["ask", "--max-rows", "0", "Why so?"], "max_rows cannot", "whole number"),
        (["ask", "--timeout", "nan", "Why so?"], "timeout cannot", "seconds"),
        (["ask", "--format", "xml", "Why so?"], "unknown format", "csv"),
        (["ask", "--events", "Why so?"], "both", "Choose one"),
        (["ask"], "no question", "Try"),
        ([], "no question", "--help"),
        (["ask", "  "], "question is empty", "Ask"),
        (["ask", "x " * 10_001], "longer than 20000", "Shorten"),
        (["ask", b"caf\xe9 sales"], "not UTF-8", "encoding"),
    ],
)
def test_usage_errors_give_an_answer_and_cost_no_call(askdb, model, arguments, cause, remedy):
    outcome = askdb("--json", *arguments)
    outcome.assert_fails(2, cause)
    assert (outcome.json["status"], outcome.json["error"]["code"]) == ("failed", "config")
    assert remedy in outcome.json["error"]["hint"]
    assert "s3cret" not in outcome.out + outcome.err
    assert not model.requests


@pytest.mark.parametrize("arguments", [["--events", "Why so?"], ["Why so?"], ["sql", "SELECT 1"]])
def test_a_closed_pipe_gives_one_message_and_stops_the_work(askdb, answering, arguments):
    reading, writing = os.pipe()
    os.close(reading)
    process = askdb.start(*arguments, stdout=writing)
    os.close(writing)
    finish(process).assert_fails(1, "Broken pipe")
    assert len(answering.requests) <= 1


def test_the_examples_in_the_help_are_valid(askdb, answering, database):
    text = askdb("--help").out
    examples = text.partition("Examples:\n")[2].partition("\n\n")[0].splitlines()
    assert len(examples) >= 3
    for example in examples:
        command = example.split(" > ")[0].split(" | ")[0].replace("shop.db", "demo")
        command = command.replace("http://localhost:8000/v1", answering.url)
        assert askdb(*shlex.split(command)[1:]).status == 0, example
    assert askdb("ask", "-h").out == askdb("help").out == text


def test_tables(askdb, database):
    listed = askdb("tables", "--db", database, "--json").json["tables"]
    assert [table["name"] for table in listed] == ["logins", "orders", "updates", "users"]
    assert (listed[1]["schema"], listed[0]["kind"]) == ("main", "view")
    assert listed[1]["columns"][2] == {"name": "total", "type": "DECIMAL(10,2)"}
    shown = askdb("tables", "--db", database, "--limit", 1).out
    assert shown == "logins (view)\n  name VARCHAR(50), pw VARCHAR(50) (hidden)\n"
    as_csv = askdb("tables", "--db", database, "--format", "csv").out
    assert as_csv.startswith("schema,table,column,type\nmain,logins,name,VARCHAR(50)\n")


def test_doctor_reports_every_problem_and_asks_nothing(askdb, model):
    assert askdb("doctor").out.count("ok  ") == 2
    outcome = askdb("doctor", "--json", "--db", "gone.db", "--model", "typo")
    assert outcome.status == 2
    assert [check["ok"] for check in outcome.json["checks"]] == [False, False]
    assert "scripted, other" in outcome.json["checks"][1]["hint"]
    assert {request.path for request in model.requests} == {"/v1/models"}


def test_doctor_counts_views_apart(askdb, model, tmp_path):
    database = make_database(tmp_path / "v.db", "CREATE TABLE t (a); CREATE VIEW v AS SELECT 1")
    assert "with 1 table and 1 view\n" in askdb("doctor", "--db", database).out


@pytest.mark.parametrize(("line", "status"), [("help", 0), ("?", 0), ("/help", 0), ("/tabels", 2)])
def test_chat_lists_its_commands_without_the_model(askdb, model, line, status):
    outcome = askdb("chat", stdin=line)
    assert (outcome.status, model.requests) == (status, [])
    assert "/verify" in outcome.err
    assert ("not one of these" in outcome.err) == (status == 2)


def test_a_piped_chat_remembers_and_forgets(askdb, answering):
    answers = askdb("chat", "--json", stdin="First one\r\n\nSecond one\n/new\nThird one").lines
    first, second, third = (answer["conversation"] for answer in answers)
    assert first == second != third
    for part in ("First one", TOP, "The brewer costs most."):
        assert part in answering.requests[2].body.decode()
    assert len(answering.requests[4].json["messages"]) == 2


def test_a_number_picks_an_option(askdb, model):
    asks = calls("ask_clarification", {"question": "By what?", "options": ["Revenue", "Units"]})
    model.script(asks, runs(TOP), says("That one."))
    assert askdb("chat", stdin="Best product?\n2\n").status == 0
    assert model.last_told(1) == "Units"


def test_a_long_chat_stays_within_the_context_and_says_so(askdb, answering):
    script = "".join(f"Question {number}\n" for number in range(30))
    answers = askdb("chat", "--json", stdin=script, env={"ASKDB_CONTEXT_TOKENS": "2000"}).lines
    assert {answer["status"] for answer in answers} == {"answered"}
    assert answers[-1]["warnings"][0]["code"] == "history_cut"
    last = answering.requests[-1].body
    assert (b"Question 28" in last, b"Question 1" in last) == (True, False)


def test_a_piped_chat_exits_with_its_first_failure(askdb, answering):
    assert askdb("chat", stdin="/sql SELECT nope\nWhat costs most?\n").status == 1


def test_a_question_from_standard_input(askdb, answering):
    assert askdb("ask", "--json", "-", stdin="Why so?").json["question"] == "Why so?"


def test_no_output_replaces_a_database(askdb, model, database):
    (askdb.folder / "cases.csv").write_text("question,gold_sql\nWhy?,SELECT 1\n")
    for arguments in [
        ("ask", "How many, by month?", "--chart"),
        ("eval", "--cases", "cases.csv", "--output"),
    ]:
        outcome = askdb(*arguments, database, "--db", f"sqlite:///{database}")
        outcome.assert_fails(2, "which is a database")
    assert model.requests == []


def test_a_chart_is_written_through_a_link(askdb, model):
    model.script(answers_after("SELECT status, count(*) AS n FROM orders GROUP BY 1", "Here."))
    (askdb.folder / "link.json").symlink_to("chart.json")
    assert askdb("--chart", "link.json", "How many orders of each status?").status == 0
    assert "vega-lite" in (askdb.folder / "chart.json").read_text()
