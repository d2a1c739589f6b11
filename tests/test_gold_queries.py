"""No gold query of the public benchmarks is refused or too costly, even among hidden columns."""

import csv
import json
import re
from collections import defaultdict

import pytest

from tests.support.data import DATA, needs
from tests.support.guard import code_of, run_each

pytestmark = pytest.mark.plain_build


def stopped(askdb, url, statements):
    """By statement, the errors that are askdb's doing, and how many statements ran."""
    lines = sorted({re.sub(r"--.*|\n", " ", sql) for sql in statements})
    results = dict(zip(lines, run_each(askdb, url, lines), strict=True))
    errors = {sql: r["error"] for sql, r in results.items() if code_of(r) not in (None, "query")}
    return errors, sum(result["error"] is None for result in results.values()) / len(lines)


def by_database(questions, key):
    gold = defaultdict(list)
    for case in json.loads(needs(DATA / questions).read_text()):
        gold[case["db_id"]] += [turn[key] for turn in case.get("turns", [case])]
    return gold


@pytest.mark.parametrize(
    ("questions", "databases", "key"),
    [
        ("spider/dev.json", "spider/database", "query"),
        ("sparc/dev.json", "spider/database", "query"),
        ("cosql/dev.json", "spider/database", "query"),
        ("bird/mini_dev_sqlite.json", "bird/dev_databases", "SQL"),
    ],
)
def test_on_sqlite(askdb, questions, databases, key):
    gold = by_database(questions, key)
    for path in needs(DATA / databases).glob("*/*.sqlite"):
        errors, share_run = stopped(askdb, path, gold[path.stem])
        assert (errors, share_run > 0.95) == ({}, True)


def test_on_postgres(askdb, postgres):
    gold = defaultdict(list)
    for path in needs(DATA / "defog").glob("*_postgres.csv"):
        for case in csv.DictReader(path.read_text().splitlines(keepends=True)):
            # Braces hold a choice of columns, which an empty pair repeats.
            for sql in filter(str.strip, re.sub(r"--.*", "", case["query"]).split(";")):
                choice = re.search(r"\{(.+?)\}", sql)
                gold[case["db_name"]].append(re.sub(r"\{.*?\}", choice[1], sql) if choice else sql)
    for name, statements in gold.items():
        database = postgres.create((DATA / f"defog/databases/{name}.sql").read_text())
        errors, share_run = stopped(askdb, database.url, statements)
        assert (errors, share_run > 0.95) == ({}, True)


def empty_tables_with_a_password(schema, engine):
    types = {"integer": "integer", "real": "real", "date": "date", "datetime": "timestamp"}

    def name(text):
        if engine == "mysql":
            return f"`{text}`"
        return f'"{text.lower() if text.isidentifier() else text}"'

    columns = defaultdict(list)
    for (table, column), kind in zip(
        schema["column_names_original"], schema["column_types"], strict=True
    ):
        columns[table].append(f"{name(column)} {types.get(kind, 'text')}")
    return ";".join(
        f"CREATE TABLE {name(table)} ({', '.join(columns[index])}, added_password text)"
        for index, table in enumerate(schema["table_names_original"])
    )


@pytest.mark.parametrize(
    ("engine", "dialect"), [("sqlite", "sqlite"), ("postgres", "postgresql"), ("mysql", "mysql")]
)
def test_when_every_table_has_a_hidden_column(askdb, servers, engine, dialect):
    gold = by_database(f"bird/mini_dev_{dialect}.json", "SQL")
    refused, shares = {}, []
    for schema in json.loads((DATA / "bird/dev_tables.json").read_text()):
        database = servers(engine).create(empty_tables_with_a_password(schema, engine))
        errors, share_run = stopped(askdb, database.url, gold[schema["db_id"]])
        refused |= errors
        shares.append(share_run)
    assert refused == {}
    assert sum(shares) / len(shares) > 0.7
