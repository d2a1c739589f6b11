"""Case files as people save them, the public sets' own forms, and what is refused."""

import csv
import io
import json
import random

import pytest

from tests.eval.helpers import COUNT, by_question, numbered, outcomes, write_cases
from tests.support.data import DATA, needs

YAML = f"""cases:
  - id: a
    question: 有多少订单？
    expected_sql: {COUNT}
    tags: [x, y]
"""
RECORD = {"id": "a", "question": "有多少订单？", "gold_sql": COUNT, "tags": ["x", "y"]}
CSV = f'id,question,expected_sql,tags\na,有多少订单？,{COUNT},"x, y"\n'
GOOD = '{"question": "Why?", "gold_sql": "SELECT 1"}'


def dry_run(askdb, name, content, *flags, **options):
    (askdb.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return askdb("eval", "--json", "--dry-run", "--db", "demo", "--cases", name, *flags, **options)


SAVED = {
    "plain.yaml": YAML,
    "windows.yml": "\ufeff" + YAML.replace("\n", "\r\n"),
    "wide.yaml": YAML.encode("utf-16"),
    "loose.yaml": YAML.replace("expected_sql", "Expected SQL").replace("[x, y]", "x, y"),
    "by_id.yaml": YAML.replace("- id: a", "a:"),
    "curly.yaml": YAML.replace("有多少订单？", "“有多少订单？”\u00a0").replace("[x, y]", "x，y"),
    "capitals.json": json.dumps([{key.title().replace("_", " "): RECORD[key] for key in RECORD}]),
    "pasted.csv": CSV.replace("tags\na", "Tags\u00a0\n\u200ba").replace('"x, y"', "x；y"),
    "hinted.csv": "sep=,\n" + CSV,
    "plain.json": json.dumps([RECORD]),
    "windows.json": "\ufeff" + json.dumps([RECORD], indent=1).replace("\n", "\r\n"),
    "comma.json": f"[{json.dumps(RECORD)},]",
    "wrapped.json": json.dumps({"cases": [RECORD]}, indent="\t"),
    "lines.jsonl": json.dumps(RECORD) + "\n\n",
    "plain.csv": CSV,
    "excel.CSV": "\ufeffOur cases;;;\r\n;;;\r\nID;Question;Expected SQL;Tags;\r\n"
    f"a;有多少订单？;{COUNT};x, y;\r\n;;;;\r\n",
    "stray.csv": CSV.replace("有多少", '"有多少"'),
    "tabs.tsv": CSV.replace(",", "\t").replace('"x\t y"', "x,y").replace("\n", "\r"),
}


@pytest.mark.parametrize("name", SAVED)
def test_as_people_save_them(askdb, name):
    (case,) = dry_run(askdb, name, SAVED[name]).json["cases"]
    assert {key: case[key] for key in RECORD} == RECORD


BROKEN = [
    ("c.yaml", YAML + "  - question: Why?\n", "c.yaml:6: this case has no gold query"),
    ("c.yaml", YAML + "  - expected_sql: SELECT 1\n", "c.yaml:6: this case has no question"),
    ("c.yaml", YAML + "    kind: simpel\n", 'c.yaml:2: unknown kind "simpel"'),
    ("c.yaml", YAML + "    expected_metric: m\n", 'c.yaml:6: unknown key "expected_metric"'),
    ("c.yaml", YAML + YAML[7:], 'c.yaml:6: id "a" is used twice, first on line 2'),
    ("c.yaml", YAML + "  - question: Why: so?\n", "c.yaml:6: mapping values"),
    ("c.yaml", YAML + "  - Why?\n", "c.yaml:6: expected the keys of a case"),
    ("c.yaml", YAML + "  - turns:\n    - question: Why?\n", "c.yaml:6: turn 1: this case has no"),
    ("c.yaml", YAML + "    turns: []\n", "c.yaml:6: a case cannot have both"),
    (
        "c.yaml",
        YAML + "  - turns: []\n    evidence: Net.\n",
        "c.yaml:7: a case cannot have both evidence",
    ),
    ("c.yaml", YAML + "    gold_sql: SELECT 2\n", "c.yaml:6: a case cannot have both expected_sql"),
    (
        "c.json",
        json.dumps([{"db_id": "a", "turns": [RECORD | {"db_id": "b"}]}]),
        "c.json:1: turn 1: a turn cannot be about another database",
    ),
    ("c.yaml", YAML.encode("gbk"), "c.yaml:3: invalid"),
    ("c.yaml", "", "has no cases"),
    ("c.json", f'[\n{GOOD},\n{{"question": "Why?"}}]', "c.json:3: this case has no gold query"),
    ("c.json", f'[\n{GOOD},\n{{\n"question" 1}}]', "c.json:4: ':' expected"),
    ("c.json", f"[\n{GOOD}\n{GOOD}]", 'c.json:3: expected ","'),
    ("c.json", f"[{GOOD},\n", "c.json:2:"),
    ("c.json", f"[{GOOD}]\n[{GOOD}]", "c.json:2: there is text after"),
    ("c.json", f"[{GOOD},\n7]", "c.json:2: a case must be an object"),
    ("c.json", json.dumps([RECORD | {"db_id": "../x"}]), "c.json:1: the database's name is a path"),
    ("c.yaml", "cases:\n- question: Where is order #12?\n", 'c.yaml:2: "#" starts a comment'),
    ("c.xlsx", b"PK\x03\x04\x14\0", "c.xlsx:1: this is a workbook"),
    ("c.json", json.dumps([RECORD]).encode("utf-16"), "c.json:1: this is not UTF-8"),
    ("c.csv", CSV + "b,Why?,SELECT 1, 2, 3,x\n", "c.csv:3: this row has more cells"),
    ("c.csv", CSV + 'b,"Why?\n', "c.csv:3: a quote is never closed"),
    ("c.csv", CSV + 'b,"Why\nso?",SELECT 1\nc,Why?\n', "c.csv:5: this case has no gold query"),
    ("c.csv", "a,b\n", 'no heading "question"'),
    ("c.csv", CSV.encode("gbk"), "c.csv:2: this is not UTF-8"),
]


@pytest.mark.parametrize(("name", "content", "cause"), BROKEN, ids=[row[2] for row in BROKEN])
def test_a_broken_case_is_named_before_any_call(askdb, model, name, content, cause):
    (askdb.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    outcome = askdb("eval", "--json", "--cases", name)
    outcome.assert_fails(2, cause)
    assert (outcome.json["cases"], outcome.json["summary"], model.requests) == ([], {}, [])


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ((), "no cases were named"),
        (("cases.json",), "only with --compare"),
        (("--cases", "gone.yaml"), 'could not read "gone.yaml"'),
        (("--cases", ""), "--cases is empty"),
        (("--cases", "cases.json", "--public", "cases.json"), "both"),
        (("--cases", "cases.json", "--seed", "1"), "only for a sample"),
        (("--cases", "cases.json", "--scoring", "kind"), "unknown scoring"),
        (("--cases", "cases.json", "--only", "c1,c9"), 'kind or tag "c9"'),
        (("--cases", "cases.json", "--approve"), "approval"),
        (("--cases", "cases.json", "--judge", "--model-sees", "samples"), "model_sees"),
        (("--cases", "cases.json", "--output", "gone/report.md"), "could not write"),
        (("--cases", "cases.json", "--output", "./cases.json"), "would replace"),
        (("--cases", "cases.json", "--compare", "cases.json"), "not the JSON of a run"),
        (("--cases", "cases.json", "--db-dir", "."), "cases.json:2: this case names no database"),
        (("--public", "two.json"), "about 2 databases"),
        (("--public", "two.json", "--db-dir", "gone"), "not a folder"),
        (("--public", "two.json", "--databases", "c"), 'database "c"'),
    ],
)
def test_usage_errors_cost_no_call(askdb, model, flags, cause):
    write_cases(askdb, numbered(2))
    write_cases(askdb, [json.loads(GOOD) | {"db_id": name} for name in "ab"], "two.json")
    askdb("eval", *flags).assert_fails(2, cause)
    assert model.requests == []


def test_any_text_survives_csv(askdb):
    draw = random.Random(9)
    pieces = ['"', '""', ",", ";", "\t", "\n", "\r\n", " ", "é", "订", "|", "\\", "a"]
    questions = [f"a{''.join(draw.choices(pieces, k=draw.randint(0, 8)))}z" for _ in range(200)]
    for separator in ",;\t":
        text = io.StringIO()
        rows = [["question", "kind"], *([question, "decline"] for question in questions)]
        csv.writer(text, delimiter=separator).writerows(rows)
        read = dry_run(askdb, "c.csv", text.getvalue()).json["cases"]
        assert [case["question"] for case in read] == questions


def test_damaged_files_are_read_or_refused(askdb):
    draw = random.Random(9)
    defog = "question,query,query_category\nWhy?,\"SELECT {1, (2)} GROUP BY {};SELECT '}'\",x\n"
    for name, whole in [("c.csv", defog), ("c.json", f'[{GOOD}, {{"turns": [{GOOD}]}}]')] * 15:
        text = list(whole)
        for _ in range(3):
            text[draw.randrange(len(text) // 3, len(text))] = draw.choice(["", *"{}(),;\"'[]\n"])
        assert dry_run(askdb, name, "".join(text)).status in (0, 2, 3)


def test_defogs_choices_alternatives_and_apologies(askdb, model):
    rows = [
        ["question", "query", "query_category", "instructions"],
        ["One?", "SELECT {id, total}, ';{' FROM orders GROUP BY {};SELECT 2;", "x", "Be exact."],
        ["Two?", "SELECT 'Sorry, I don''t know.' AS answer;", "x", "Return an apology."],
    ]
    with (askdb.folder / "c.csv").open("w") as file:
        csv.writer(file).writerows(rows)
    model.script(by_question({}, "SELECT id, ';{' FROM orders"))
    outcome = askdb("eval", "--json", "--public", "c.csv", "--scoring", "defog")
    one, two = outcome.json["cases"]
    assert [one["gold_sql"], *one["other_gold_sql"]] == [
        *(f"SELECT {c}, ';{{' FROM orders GROUP BY {c}" for c in ("id, total", "total", "id")),
        "SELECT 2",
    ]
    assert (one["question"], two["question"]) == ("One?\nHint: Be exact.", "Two?")
    assert (two["kind"], outcomes(outcome)) == ("decline", ["right", "silently_wrong"])


@pytest.mark.plain_build
def test_defogs_gold_queries_pass_against_themselves_on_postgres(askdb, postgres):
    for path in needs(DATA / "defog/databases").glob("*.sql"):
        url = postgres.create(path.read_text(), f"defog_{path.stem}").url.replace(path.stem, "{db}")
    counts = {}
    for path in (DATA / "defog").glob("*.csv"):
        flags = ("--json", "--dry-run", "--scoring", "defog")
        report = askdb("eval", "--public", path, "--db", url, *flags).json
        assert [(case["id"], case["error"]) for case in report["cases"] if not case["passed"]] == []
        counts[tuple(report["summary"]["by_kind"]), report["summary"]["right"]] = path.name
    assert set(counts) == {(("simple",), n) for n in (210, 40, 64)} | {(("decline",), 105)}


def test_keys_that_say_nothing_new_are_taken(askdb):
    turn = "{question: How many, expected_sql: SELECT 1, gold_sql: SELECT 1}"
    (askdb.folder / "c.yaml").write_text(f"cases:\n  - kind: multistep\n    turns: [{turn}]\n")
    outcome = askdb("eval", "--db", "demo", "--json", "--dry-run", "--cases", "c.yaml")
    assert [case["passed"] for case in outcome.json["cases"]] == [True]
