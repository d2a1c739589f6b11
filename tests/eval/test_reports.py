"""What a person reads: the progress bar, the report, and the comparison of two runs."""

import csv
import io
import json
import resource
import threading

import pytest

from tests.eval.helpers import COUNT, by_question, numbered, write_cases
from tests.support.model import says, stream
from tests.support.terminal import Terminal

EVAL = ("eval", "--cases", "cases.json")
HOSTILE = "\x1b[2J<img src=x> [a](http://b) | `c`\n# d\u202e"


def test_the_report_has_each_miss_beside_its_gold(askdb, model):
    write_cases(askdb, numbered(3, tags=["orders"]))
    model.script(by_question({"take 2.": "SELECT 2"}))
    outcome = askdb(*EVAL, "--output", "report.md")
    report = (askdb.folder / "report.md").read_text()
    assert (outcome.status, outcome.err) == (3, "")
    assert "2 of 3 |        66.7% (21-94)" in outcome.out
    assert "c2: silently wrong: other values" in outcome.out
    assert "| orders | 3 | 2 | 1 | 0 | 0 | 0 | 66.7% (21-94) |" in report
    assert f"Its SQL:\n\n```sql\nSELECT 2\n```\n\nGold SQL:\n\n```sql\n{COUNT}\n```\n" in report
    assert report.count("### Case") == 1
    assert askdb(*EVAL, "--resume", "--format", "markdown").out == report


def test_other_peoples_text_stays_text(askdb, model):
    sql = "SELECT '\n```\n<script>\x1b[2J'"
    write_cases(
        askdb, [{"id": HOSTILE, "question": f"={HOSTILE}", "gold_sql": COUNT, "tags": [HOSTILE]}]
    )
    model.script(by_question({}, [sql, says(HOSTILE)]))
    outcome = askdb(*EVAL, "--verbose", "--output", "report.md")
    report = (askdb.folder / "report.md").read_text()
    before, inside, after = report.split("````")
    assert "<script>" in inside
    for markup in ("<", "[a]", "\n# d", " | `c`"):
        assert markup not in before + after
    printed = [askdb(*EVAL, "--resume", *flags).out for flags in (["--json"], ["--format", "csv"])]
    assert not {"\x1b", "\u202e"} & set("".join([report, outcome.out, outcome.err, *printed]))
    assert json.loads(printed[0])["cases"][0]["id"] == HOSTILE
    assert next(csv.DictReader(io.StringIO(printed[1])))["question"].startswith("'=")


def test_two_runs_are_compared_case_by_case(askdb, model):
    def save(name, statements, *flags):
        (askdb.folder / "sql.txt").write_text("\n".join(statements))
        return askdb(*EVAL, "--predictions", "sql.txt", "--output", name, *flags)

    write_cases(askdb, numbered(10))
    save("a.json", [COUNT, COUNT, "SELEC", *["SELECT 1"] * 7])
    later = save("b.json", [COUNT, "SELECT 1", "SELECT 1", *[COUNT] * 7], "--compare", "a.json")
    outcome = askdb("eval", "--json", "--compare", "a.json", "b.json")
    comparison = outcome.json["comparison"]
    assert (outcome.status, comparison["fixed"], comparison["broken"]) == (3, 7, 1)
    assert comparison["p_value"] == pytest.approx(2 * 9 / 256)
    assert (comparison["before"]["count"], comparison["after"]["count"]) == (2, 8)
    assert [change["id"] for change in comparison["changes"]] == [f"c{n}" for n in range(2, 11)]
    assert "c2: was right, now silently wrong" in later.out
    assert askdb("eval", "--compare", "a.json", "a.json").status == 0
    write_cases(askdb, numbered(10, question="Another?"))
    save("c.json", [COUNT] * 10)
    askdb("eval", "--compare", "a.json", "c.json").assert_fails(2, "no measured case in common")


def test_a_report_that_cannot_be_written_loses_nothing(askdb, model):
    write_cases(askdb, numbered(1))
    model.script(by_question({}))
    outcome = askdb(*EVAL, "--json", "--output", "/dev/full")
    outcome.assert_fails(1, "No space left")
    assert outcome.json["summary"]["right"] == 1


def test_a_full_disk_leaves_the_earlier_report(askdb):
    """A limit on the size of files fails the same writes, and needs no privileges."""

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    write_cases(askdb, numbered(1))
    command = (*EVAL, "--db", "demo", "--dry-run", "--output", "report.json")
    report = askdb.folder / "report.json"
    report.write_text("an earlier report")
    askdb(*command, preexec_fn=fill_disk).assert_fails(1, "could not write")
    assert report.read_text() == "an earlier report"
    report.write_text("a longer earlier report" * 10_000)
    assert askdb(*command).status == 0
    assert json.loads(report.read_text())["summary"]["right"] == 1


@pytest.mark.threads
def test_the_progress_bar_goes_when_ctrl_c_comes(askdb, model):
    release = threading.Event()
    write_cases(askdb, numbered(4))
    model.script(by_question({"take 3.": stream(release)}))
    with Terminal(askdb, *EVAL) as terminal:
        terminal.expect("[##########..........] 2/4, 2 right")
        terminal.type("\x03")
        assert terminal.finish() == 130
        release.set()
        assert "####" not in terminal.text
        assert "Unmeasured, and in no share: 2 of 4." in terminal.text
        assert "--resume" in terminal.text
