"""Naming a database, and what is said when it cannot be used."""

import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.support.model import runs, says
from tests.support.program import make_database


def count_users(askdb, db):
    return askdb("sql", "--db", db, "--json", "SELECT count(*) FROM users").json["query"]["rows"]


@pytest.mark.parametrize(
    "form",
    [
        "{path}",
        "data/small.db",
        "sqlite:///data/small.db",
        "sqlite:///{path}",
        "SQLite+aiosqlite:///{path}",
        "sqlite:///{path}?immutable=1",
        "~/../data/small.db",
    ],
)
def test_paths_and_urls(askdb, database, form):
    (askdb.folder / "home").mkdir()
    assert count_users(askdb, form.format(path=database)) == [[2]]


@pytest.mark.parametrize("name", ["50% off #1?.db", "file:x?mode=rwc", "销售 é.db", ":memory:"])
def test_a_file_name_is_only_a_name(askdb, database, name):
    shutil.copy(database, askdb.folder / name)
    assert count_users(askdb, name) == [[2]]


def cut_short(path):
    make_database(path, "CREATE TABLE t (a); INSERT INTO t VALUES (zeroblob(90000));")
    path.write_bytes(path.read_bytes()[:5000])


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "does not exist"),
        (lambda path: path.write_text("id,name\n1,Ada\n" * 20), "not a SQLite database"),
        (lambda path: path.write_text("x"), "not a SQLite database"),
        (lambda path: path.touch(), "is empty"),
        (lambda path: make_database(path, "PRAGMA user_version = 1"), "no tables"),
        (lambda path: path.mkdir(), "not a file"),
        (os.mkfifo, "not a file"),
        (cut_short, "is damaged"),
    ],
)
def test_unusable_files(askdb, model, make, cause):
    path = askdb.folder / "given.db"
    make(path)
    before = {p: p.is_file() and p.read_bytes() for p in askdb.folder.iterdir()}
    outcome = askdb("ask", "--db", path, "--json", "--store", "off", "How many?")
    outcome.assert_fails(2, cause)
    assert (outcome.json["status"], outcome.json["question"]) == ("failed", "How many?")
    assert outcome.json["error"]["code"] == "config"
    assert {p: p.is_file() and p.read_bytes() for p in askdb.folder.iterdir()} == before
    assert not model.requests


def test_a_locked_database(askdb, model, database):
    with closing(sqlite3.connect(database)) as writer:
        writer.execute("BEGIN EXCLUSIVE")
        outcome = askdb("ask", "--db", database, "--json", "How many?")
    outcome.assert_fails(75, "is locked")
    assert outcome.json["error"]["code"] == "connection"


def test_a_lock_in_mid_question_is_not_the_model_s_to_repair(askdb, model, database):
    with closing(sqlite3.connect(database, check_same_thread=False)) as writer:

        def lock_then_query(request):
            writer.execute("BEGIN EXCLUSIVE")
            return runs("SELECT count(*) FROM users")

        model.script(lock_then_query, says("Two."))
        askdb("ask", "--db", database, "How many?").assert_fails(75, "is locked")
    assert len(model.requests) == 1


def test_a_database_in_use_in_wal_mode(askdb, tmp_path):
    path = tmp_path / "live.db"
    with closing(sqlite3.connect(path)) as writer:
        writer.executescript(
            "PRAGMA journal_mode = WAL; CREATE TABLE users (a); INSERT INTO users VALUES (1);"
            "BEGIN; INSERT INTO users VALUES (2);"
        )
        before = path.read_bytes()
        assert count_users(askdb, path) == [[1]]
        assert path.read_bytes() == before


@pytest.mark.parametrize(
    "url",
    [
        "oracle+oracledb://ana:s3cret@127.0.0.1/shop",
        "ana:s3cret@127.0.0.1/shop",
        "host=127.0.0.1 password=s3cret",
        "sqlite:///a.db?key=s3cret",
    ],
)
def test_a_password_is_never_shown(askdb, url):
    outcome = askdb("tables", "--json", "--db", url)
    outcome.assert_fails(2, "database")
    assert "s3cret" not in outcome.out + outcome.err


def test_no_database(askdb):
    askdb("ask", "How many?").assert_fails(2, "no database was named")


def test_a_changed_schema_is_noticed(askdb, model, tmp_path):
    path = make_database(tmp_path / "live.db", "CREATE TABLE before_rename (a)")

    def rename(request):
        make_database(path, "ALTER TABLE before_rename RENAME TO after_rename")
        return says("Hi.")

    model.script(rename, says("Hi."))
    askdb("chat", "--db", path, stdin="One here\nTwo here\n")
    prompt = model.requests[1].json["messages"][0]["content"]
    assert ("after_rename" in prompt, "before_rename" in prompt) == (True, False)
