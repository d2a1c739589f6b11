"""Importing from dbt, on the files that dbt 1.10 wrote for tests/dbt/project."""

import re
import shutil

import pytest

from tests.support.model import answers_after, says
from tests.support.program import ROOT, make_database

FIXTURE = ROOT / "tests/dbt"


@pytest.fixture
def target(askdb, model):
    make_database(askdb.folder / "library.db", (FIXTURE / "built.sql").read_text())
    askdb.env |= {"ASKDB_DB": "library.db", "ASKDB_DBT": "project"}
    model.script(says("Hello."))
    return shutil.copytree(FIXTURE / "target", askdb.folder / "project/target")


def prompt_for(askdb, model, question="Anything?", *flags):
    outcome = askdb("ask", *flags, question)
    assert outcome.status == 0, outcome
    return "\n".join(message["content"] for message in model.requests[-1].json["messages"])


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize("path", ["project", "project/target", "project/target/manifest.json"])
def test_descriptions_keys_joins_and_enums(askdb, model, target, path):
    prompt = prompt_for(askdb, model, "Anything?", "--dbt", path)
    for pattern in (
        r"One row a library card\. 每张借书证一行。",
        r"Members as the front desk typed them in",
        r"The buildings that lend",
        r"state.*returned.*lost",
        r"Where the book is now",
        r"sponsor_id.*\bmembers",
        r"borrower.*\bmembers",
        r"borrower.*raw_members",
        r"branch\b.*branches",
    ):
        assert re.search(pattern, prompt), pattern
    assert "Never built" not in prompt


@pytest.mark.parametrize(
    ("question", "hint"),
    [
        ("Books lent in May", "SUM(1) FROM fct_loans, dated by lent_on"),
        ("Active borrowers", "COUNT(DISTINCT borrower) FROM fct_loans"),
        (
            "Our loss rate",
            "lost_books / circulation; lost_books is SUM(1) FROM fct_loans WHERE (state = 'lost')",
        ),
        ("Circulation growth", "earlier = circulation as of 1 month(s) before"),
        ("Weekly fines", "SUM(fine) FROM fct_loans, dated by lent_on, accumulated over the last 7"),
    ],
)
def test_metrics(askdb, model, target, question, hint):
    assert hint in prompt_for(askdb, model, question)


def test_the_users_file_wins(askdb, model, target):
    (askdb.folder / "metrics.yaml").write_text(
        "metrics: [{name: circulation, definition: Renewals too.}]\ntables: {fct_loans: Ours.}"
    )
    prompt = prompt_for(askdb, model, "Circulation?")
    assert "Renewals too." in prompt
    assert "Ours." in prompt
    assert "Loans that began" not in prompt
    assert "One row a loan" not in prompt


def test_a_changed_manifest_and_a_damaged_cache_are_read_again(askdb, model, target):
    prompt_for(askdb, model)
    edit(target / "manifest.json", "One row a loan.", "One row a lend.")
    assert "One row a lend." in prompt_for(askdb, model)
    [cached] = (askdb.folder / "home/.cache/askdb/dbt").iterdir()
    cached.write_text("{")
    assert "One row a lend." in prompt_for(askdb, model)


def test_a_developers_schema_still_finds_its_tables(askdb, model, target):
    edit(target / "manifest.json", '"schema":"main"', '"schema":"dbt_ana"')
    (target / "semantic_manifest.json").unlink()
    assert "One row a loan." in prompt_for(askdb, model)


def test_check_warns_of_what_is_not_built(askdb, target):
    assert askdb("check").out == "No problems found.\n"
    make_database(askdb.folder / "library.db", "DROP TABLE raw_members; DROP VIEW members")
    outcome = askdb("check")
    assert outcome.status == 0
    assert 'manifest.json: warning: unknown table "main.members"' in outcome.out


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("manifest.json", '{"nodes": {\n"a', "manifest.json:2: this is not JSON"),
        ("manifest.json", "[]", "is not a dbt manifest"),
        ("semantic_manifest.json", "", "semantic_manifest.json:1: this is not JSON"),
    ],
)
def test_a_broken_manifest_is_named(askdb, target, name, content, cause):
    (target / name).write_text(content)
    askdb("check").assert_fails(2, cause)


def test_a_project_that_was_never_parsed(askdb, target):
    shutil.rmtree(target)
    outcome = askdb("check")
    outcome.assert_fails(2, "project/target/manifest.json")
    assert "dbt parse" in outcome.err


@pytest.mark.parametrize(("column", "is_key"), [("member_id", True), ("full_name", False)])
def test_only_a_test_of_all_rows_gives_a_key(askdb, model, target, column, is_key):
    """A key is taken on trust, so the rows that repeat it are not looked for."""
    make_database(
        askdb.folder / "library.db",
        """INSERT INTO raw_members VALUES (1, NULL, 'Ada', 1);
        DROP VIEW members; CREATE TABLE members AS SELECT * FROM raw_members;
        CREATE TABLE cards (member_id INTEGER, full_name TEXT, fee REAL);
        INSERT INTO cards VALUES (1, 'Ada', 5)""",
    )
    sql = f"SELECT SUM(c.fee) FROM cards c JOIN members m ON m.{column} = c.{column}"
    model.script(answers_after(sql, "Here it is."))
    [query] = askdb("ask", "--json", "Fees?").json["queries"]
    assert bool(query["warnings"]) != is_key
