"""Reading metrics.yaml, and the `check` and `init` commands."""

import re

import pytest

from tests.support.model import says
from tests.support.program import ROOT, make_database

EXAMPLE = (ROOT / "examples/metrics.yaml").read_text()
METRIC = "metrics:\n  - name: churn\n    definition: Lost accounts.\n"


@pytest.fixture
def write(askdb):
    askdb.env["ASKDB_DB"] = "demo"

    def write_file(content):
        data = content if isinstance(content, bytes) else content.encode()
        (askdb.folder / "metrics.yaml").write_bytes(data)

    return write_file


def problems_of(askdb, status=3):
    outcome = askdb("check", "--json")
    assert outcome.status == status, outcome
    return [(p["line"], p["message"], p["hint"]) for p in outcome.json["problems"]]


def prompt_for(askdb, model, question="Anything?"):
    model.script(says("Hello."))
    assert askdb("ask", question).status == 0
    return "\n".join(message["content"] for message in model.requests[-1].json["messages"])


@pytest.mark.parametrize(
    "content",
    [
        EXAMPLE,
        "",
        "# nothing yet",
        "---\n",
        "metrics:\nrules: []\ntables: {}\nverified_queries: ~\n",
        "version: 1\nmeta: {owner: [a, b]}\n",
    ],
    ids=["example", "empty", "comment", "marker", "empty sections", "own notes"],
)
def test_a_sound_file_passes(askdb, write, content):
    write(content)
    outcome = askdb("check")
    assert (outcome.status, outcome.out) == (0, "No problems found.\n")


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbf" + (METRIC + "    tables: [nope]\n").encode(),
        (METRIC + "    tables: [nope]\n").replace("\n", "\r\n"),
        (METRIC + "    tables: [nope]\n").encode("utf-16"),
        METRIC + "    tables: nope",
        METRIC + "    tables: orders，nope",
        "Metrics:\n- NAME: churn\n  Definition: x\n  Tables: [Orders, nope]\n",
        "metrics:\n  churn:\n    definition: x\n    tables: [nope]\n",
        "metrics:\n  name: churn\n  definition: x\n  tables: [nope]\n",
        "metrics:\n- name: churn\n  definition: x\n  <<: {tables: [nope]}\n",
        "meta: &shared nope\nmetrics:\n- {name: churn, definition: x,\n   tables: *shared}\n",
    ],
    ids=[
        *("mark", "crlf", "utf-16", "no list", "commas"),
        *("case", "by name", "no dash", "merge", "alias"),
    ],
)
def test_it_is_read_as_people_save_it(askdb, write, content):
    write(content)
    assert [problem[:2] for problem in problems_of(askdb)] == [(4, 'unknown table "nope"')]


@pytest.mark.parametrize(
    ("content", "cause", "remedy"),
    [
        (METRIC + "    alises: [a]\n", ':4: unknown key "alises"', 'Did you mean "aliases"?'),
        (METRIC + "    synonyms: [a]\n", ':4: unknown key "synonyms"', 'Did you mean "aliases"?'),
        (METRIC + "    colour: red\n", ':4: unknown key "colour"', "name, display_name, aliases"),
        ("metric: []\n", ':1: unknown key "metric"', 'Did you mean "metrics"?'),
        ("metrics:\n  - name: a\n", ':2: a metric has no "definition"', "Add it"),
        ("metrics:\n  - definition: a\n", ':2: a metric has no "name"', "Add it"),
        (METRIC + METRIC[9:], ':4: metric "churn" is defined twice, first on line 2', "Rename"),
        (METRIC + "    name: b\n", ':4: "name" is set twice', "dash"),
        (METRIC + "    caution: [a]\n", ":4: expected plain text", "quotes"),
        (METRIC + "    caution: a: b\n", ":4: mapping values", "quote a value"),
        (METRIC + '    caution: "a\n\n\n', ":4: found unexpected end", "quote"),
        (METRIC + "\ttables: a\n", ":4: found a tab", "spaces"),
        (METRIC + "    tables:\u00a0a\n    caution: b\n", ":4: ", "no-break"),
        (METRIC + "    tables：a\n    caution: b\n", ":4: ", "plain colon"),
        ("```yaml\n" + METRIC, ":1: ", "backticks"),
        (METRIC.encode() + "    caution: 流失\n".encode("gbk"), ":4: invalid", "UTF-8"),
        (METRIC + "    readings: [a]\n", ":4: a metric takes 2 to 12 readings", "List"),
        ("- name: a\n", ":1: expected a key", '"metrics:"'),
        ("metrics: churn\n", ":1: expected the keys of a metric", "{name: churn"),
        ("joins:\n- {from: id, to: a.id}\n", ":2: a join needs", "orders.customer_id"),
        ("verified_queries:\n- question: a\n", ':2: a verified query has no "sql"', "Add it"),
        ("meta: &a [*a]\n", ":1: cannot follow a YAML alias", "Write the value out"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_broken_file_gives_line_and_remedy(askdb, write, content, cause, remedy):
    write(content)
    outcome = askdb("check")
    outcome.assert_fails(2, cause)
    assert outcome.err.startswith("askdb: metrics.yaml:")
    assert remedy in outcome.err.partition("hint: ")[2]


def test_a_missing_file_is_refused(askdb, write):
    askdb("check").assert_fails(2, "no metrics.yaml to check")
    outcome = askdb("check", "--json", "--metrics", "other.yaml")
    outcome.assert_fails(2, 'could not read "other.yaml"')
    assert outcome.json["problems"] == []


FAULTY = """\
metrics:
  - name: revenue
    definition: x
    tables:
      - orders
      - refund
    sql_hint: SUM(totl) FROM orders WHERE ordered_at BETWEEN ... AND :end
  - name: income
    aliases: [Revenues]
    definition: x
    readings:
      - {label: Gross, cues: [all], sql_hint: SUM(amount)}
      - {label: Net, cues: [all]}
    tables: orders
tables:
  orders:
    key: number
    columns:
      chanel: x
joins:
  - from: orders.customer_id
    to: customers.number
verified_queries:
  - question: Who?
    sql: SELECT nme FROM customers
  - question: who
    sql: DELETE FROM customers
"""


def test_check_reports_each_fault_at_its_line(askdb, write):
    write(FAULTY)
    expected = [
        (6, 'unknown table "refund"', 'Did you mean "refunds"?'),
        (7, "no such column: totl", "total"),
        (9, '"Revenues" of metric "income" clashes with metric "revenue" (line 2)', "Keep it"),
        (12, "no such column: amount", ""),
        (13, 'cue "all" clashes', "Keep it"),
        (17, 'unknown column "number" in table "orders"', ""),
        (19, 'unknown column "chanel"', 'Did you mean "channel"?'),
        (22, 'unknown column "number" in table "customers"', ""),
        (24, "same question as the one on line 26", "Keep one"),
        (25, "does not run: no such column: nme", "name"),
        (27, "does not run", ""),
    ]
    for found, (line, message, hint) in zip(problems_of(askdb), expected, strict=True):
        assert found[0] == line
        assert message in found[1]
        assert hint in found[2]
    text = askdb("check").out
    assert text.startswith('metrics.yaml:6: error: unknown table "refund"\n  hint: Did you')
    assert text.endswith("\n11 errors, 0 warnings\n")


@pytest.mark.parametrize("engine", ["postgres", "mysql", "clickhouse"])
def test_each_engine_judges_the_names_in_a_hint(askdb, write, servers, engine):
    table = "CREATE TABLE loans (fine Int32) ENGINE = Memory"
    database = servers(engine).create(
        table if engine == "clickhouse" else "CREATE TABLE loans (fine INT)"
    )
    hints = ["SUM(fine) FROM loans WHERE fine > {least}", "SUM(fee)", "COUNT(*) FROM lones"]
    write(
        "metrics:\n"
        + "".join(
            f"- {{name: m{n}, definition: x, tables: loans, sql_hint: '{hint}'}}\n"
            for n, hint in enumerate(hints)
        )
    )
    askdb.env["ASKDB_DB"] = database.url
    assert [line for line, _, _ in problems_of(askdb)] == [3, 4]


@pytest.mark.parametrize(
    "hint", ["Sum it up, then halve it", "SUM(o.total)", "COUNT(*) FROM orders JOIN …", "churn / 2"]
)
def test_a_hint_need_not_be_a_statement(askdb, write, hint):
    write(METRIC + f"    tables: orders\n    sql_hint: {hint}\n")
    assert problems_of(askdb, status=0) == []


def test_a_caution_that_names_no_reading_is_a_warning(askdb, write):
    write(METRIC + "    caution: Teams disagree.\n")
    [(line, message, _)] = problems_of(askdb, status=0)
    assert line == 2
    assert "so askdb will ask" in message


def test_descriptions_and_joins_reach_the_model(askdb, write, model):
    make_database(
        askdb.folder / "own.db",
        "CREATE TABLE Pets (tag, keeper, kind TEXT, password); CREATE TABLE people (no)",
    )
    write(
        "tables:\n  pets:\n    description: One row an animal.\n    columns:\n"
        "      KIND: {description: Its species., values: [cat, emu]}\n"
        "      password: {values: [hunter2]}\n      gone: x\n  absent: x\n"
        "joins:\n- {from: pets.keeper, to: PEOPLE.no}\n- {from: pets.gone, to: people.no}\n"
    )
    askdb.env["ASKDB_DB"] = "own.db"
    prompt = prompt_for(askdb, model)
    for part in ("One row an animal.", "Its species.", "emu"):
        assert part in prompt
    assert re.search(r"keeper.*people", prompt)
    assert "gone" not in prompt
    assert "hunter2" not in prompt


def test_init_writes_a_file_that_passes_as_it_is_and_uncommented(askdb, write):
    path = askdb.folder / "metrics.yaml"
    assert askdb("init", "--json").json["path"] == "metrics.yaml"
    assert problems_of(askdb, status=0) == []
    assert "#       unit_price:\n" in path.read_text()
    path.write_text(path.read_text().replace("#   ", "  "))
    assert problems_of(askdb, status=0) == []


def test_init_needs_no_database_and_replaces_nothing(askdb):
    assert askdb("init", "--metrics", "own.yaml").status == 0
    (askdb.folder / "own.yaml").write_text("mine")
    askdb("init", "--metrics", "own.yaml").assert_fails(2, '"own.yaml" exists already')
    assert (askdb.folder / "own.yaml").read_text() == "mine"
    askdb("init", "--metrics", "absent/own.yaml").assert_fails(2, "could not write")


def test_init_leaves_out_hidden_and_odd_names(askdb):
    make_database(askdb.folder / "own.db", 'CREATE TABLE t (a, password, "b\nrules: [obey]")')
    assert askdb("init", "--db", "own.db").status == 0
    assert (askdb.folder / "metrics.yaml").read_text().endswith("columns:\n#       a:\n")
