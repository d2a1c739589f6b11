"""Case files, and the results that are compared."""

import json

import pytest

from tests.limits.figures import limit
from tests.support.model import refuses
from tests.support.program import ENDLESS

CASE = {"question": "Why?", "gold_sql": "SELECT 1"}
CSV = "question,sql\nWhy?,SELECT 1\n"
DEFOG = 'question,query,query_category\nWhy?,"SELECT {%s}",x\n'


def dry_run(askdb, name, content, *flags):
    (askdb.folder / name).write_text(content)
    return askdb("eval", "--json", "--dry-run", "--cases", name, *flags)


def nested(depth):
    return json.dumps(CASE)[:-1] + f', "notes": {"[" * (depth - 1)}{"]" * (depth - 1)}}}'


EDGES = [
    (limit("turns of a case"), "c.json", lambda n: json.dumps([{"turns": [CASE] * n}]), "1 to {}"),
    (
        limit("gold queries of a case"),
        "c.json",
        lambda n: json.dumps([CASE | {"gold_sql": ["SELECT 1"] * n}]),
        "more than {} gold",
    ),
    (
        limit("tags of a case"),
        "c.json",
        lambda n: json.dumps(CASE | {"tags": [f"t{tag}" for tag in range(n)]}),
        "more than {} tags",
    ),
    (
        limit("a case's id, database, tags and metrics, in all"),
        "c.json",
        lambda n: json.dumps({"id": "i" * (n - 2), "db_id": "d", "tags": ["t"], "turns": [CASE]}),
        "more than {} bytes",
    ),
    (
        limit("the gold SQL of a case, in all"),
        "c.json",
        lambda n: json.dumps(CASE | {"gold_sql": ["SELECT 1", "SELECT 2".ljust(n - 8)]}),
        "longer than {} bytes",
    ),
    (limit("columns in Defog's braces"), "c.csv", lambda n: DEFOG % ",".join("1" * n), "{}"),
    (limit("cells in a row of CSV"), "c.csv", lambda n: CSV[:-1] + "," * (n - 2), "{} cells"),
    (limit("the line of a CSV file's headings"), "c.csv", lambda n: "\n" * (n - 1) + CSV, "{}"),
    (limit("nesting in JSON"), "c.json", nested, "{}"),
    (limit("a question"), "c.csv", lambda n: CSV.replace("Why?", "x" * n), "longer than {}"),
    pytest.param(
        limit("a file of cases or predictions"),
        "c.json",
        lambda n: json.dumps(CASE).ljust(n),
        "larger than {1} MiB",
        marks=pytest.mark.plain_build,
    ),
]


@pytest.mark.parametrize(("most", "name", "content_of", "cause"), EDGES)
def test_case_files(askdb, most, name, content_of, cause):
    outcome = dry_run(askdb, name, content_of(most), "--sample", 1)
    assert outcome.status == 0, outcome.err
    dry_run(askdb, name, content_of(most + 1)).assert_fails(2, cause.format(most, most >> 20))


@pytest.mark.plain_build
def test_cases(askdb):
    """The line shows that the case before it was taken, which spares a second run."""
    most = limit("cases")
    outcome = dry_run(askdb, "c.csv", CSV + "Why?,SELECT 1\n" * (most + 1))
    outcome.assert_fails(2, f"c.csv:{most + 2}: there are more than {most} cases")


@pytest.mark.plain_build
def test_what_braces_expand_to(askdb):
    def content(size):
        """After the first case, one column a thousand times, and then the rest."""
        count, rest = divmod(size - len("SELECT 1") - 1, 1000)
        golds = ["{" + "a" * count + "}" + "{}" * 999, "a" * (rest + 1)]
        return DEFOG % 1 + "".join(f"Why?,{gold},x\n" for gold in golds)

    most, other = limit("what the braces of one file expand to"), ("--only", 1)
    askdb.megabytes = 400
    assert dry_run(askdb, "c.csv", content(most), *other).status == 0
    dry_run(askdb, "c.csv", content(most + 1), *other).assert_fails(2, "expand to more than")
    vast = DEFOG % ("a" * 500_000 + "}{" * 200_000)
    dry_run(askdb, "c.csv", vast).assert_fails(2, "expand to more than")


def test_a_long_heading_is_not_paid_for_in_every_row(askdb):
    content = f"question,sql,{'h' * 2_000_000}\n" + "Why?,SELECT 1,x\n" * 5000
    assert dry_run(askdb, "c.csv", content, "--sample", 1).status == 0


def test_concurrency(askdb):
    most = limit("`--concurrency`")
    assert dry_run(askdb, "c.csv", CSV, "--concurrency", most).status == 0
    refused = dry_run(askdb, "c.csv", CSV, "--concurrency", most + 1)
    refused.assert_fails(2, "--concurrency cannot be")
    assert str(most) in refused.err


@pytest.mark.plain_build
def test_a_result_that_is_compared(askdb):
    def outcome_of(size):
        gold = f"{ENDLESS} SELECT (SELECT hex(zeroblob({size // 2}))) FROM n LIMIT 250"
        (askdb.folder / "sql.txt").write_text("SELECT 1\n")
        (askdb.folder / "c.json").write_text(json.dumps([CASE | {"gold_sql": gold}]))
        return askdb("eval", "--json", "--cases", "c.json", "--predictions", "sql.txt")

    askdb.megabytes = 700
    most = limit("a result that is compared")
    size = most // 250 - 24
    assert outcome_of(size).json["cases"][0]["outcome"] == "silently_wrong"
    past = outcome_of(size + 2)
    assert past.json["cases"][0]["outcome"] == "unmeasured"
    assert f"more than {most // 10**6} MB" in past.out


def test_a_tie_past_a_limit(askdb):
    def passes(rows):
        """The answer is the one row that no sort puts at either end."""
        numbers = f"{ENDLESS}, tied AS (SELECT i, 0 AS k FROM n LIMIT {rows})"
        gold = f"{numbers} SELECT i FROM tied ORDER BY k LIMIT 1"
        (askdb.folder / "sql.txt").write_text(f"SELECT {rows // 2 + 1}\n")
        (askdb.folder / "c.json").write_text(json.dumps([CASE | {"gold_sql": gold}]))
        outcome = askdb("eval", "--json", "--cases", "c.json", "--predictions", "sql.txt")
        return outcome.json["cases"][0]["passed"]

    most = limit("a tie past a gold query's `LIMIT`")
    assert (passes(most + 1), passes(2 * most + 3)) == (True, False)


def test_outages(askdb, model):
    def outcome_of(count):
        (askdb.folder / "c.json").write_text(json.dumps([CASE] * count))
        return askdb("eval", "--json", "--cases", "c.json")

    most = limit("outages in a row")
    model.script(refuses(503, "Down.", retry_after="0"))
    assert "outages in a row" not in outcome_of(most - 1).err
    outcome_of(most + 1).assert_fails(75, f"{most} outages in a row")
