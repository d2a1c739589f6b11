"""What only a store on PostgreSQL can get wrong. test_memory.py has what holds for both kinds."""

import pytest

from tests.support.engines.base import PASSWORD
from tests.support.model import answers_after
from tests.support.program import free_port


@pytest.fixture(autouse=True)
def _answers(model):
    model.script(answers_after("SELECT 1", "One."))


def tables(database):
    return database.admin("SELECT DISTINCT schemaname FROM pg_tables WHERE tablename ~ '^askdb'")


def test_it_is_never_the_database_that_is_asked(askdb, postgres):
    empty = postgres.create()
    respelled = empty.url.replace("postgres://", "postgresql://").replace("127.0.0.1", "localhost")
    outcome = askdb("ask", "--db", empty.url, "--store", respelled, "Count")
    outcome.assert_fails(2, "cannot be the database that is asked")
    shop = postgres.create("CREATE SCHEMA sales; CREATE TABLE sales.orders (id integer)")
    outcome = askdb("ask", "--store", shop.url, "Count")
    outcome.assert_fails(2, "holds other tables")
    assert PASSWORD not in outcome.err
    assert tables(empty) == tables(shop) == []


def test_errors_name_the_store_and_no_password(askdb, postgres):
    url = postgres.url("postgres")
    postgres.admin("CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0")
    postgres.admin(f"CREATE ROLE powerless LOGIN PASSWORD '{PASSWORD}'")
    for wrong, cause in [
        (url.replace(PASSWORD, PASSWORD + "x"), "password authentication failed"),
        (url.replace(f":{postgres.port}/", f":{free_port()}/"), "could not connect"),
        (url.replace(f":{postgres.port}/", ":port/"), "cannot read the host"),
        (url.replace("//postgres:", "//powerless:"), "permission denied"),
        (postgres.url("missing"), "does not exist"),
        (postgres.url("latin"), "encoding is LATIN1"),
    ]:
        outcome = askdb("history", "--store", wrong)
        assert outcome.status != 0
        assert all(words in outcome.err for words in (cause, "store", "hint: ")), outcome.err
        assert PASSWORD not in outcome.err


def test_the_url_can_name_its_schema(askdb, postgres):
    database = postgres.create("CREATE SCHEMA own")
    askdb.env["ASKDB_STORE"] = database.url + "?currentSchema=own"
    assert askdb("ask", "--json", "Count").json["warnings"] == []
    assert len(askdb("history", "--json").json["conversations"]) == 1
    assert tables(database) == [["own"]]


@pytest.mark.parametrize(("name", "line"), [("askdb.yaml", "store: "), (".env", "ASKDB_STORE=")])
def test_a_file_in_the_folder_cannot_send_answers_to_a_server(askdb, postgres, name, line):
    database = postgres.create()
    (askdb.folder / name).write_text(f"{line}{database.url}\n")
    askdb("ask", "Count").assert_fails(2, "a file in this folder")
    assert tables(database) == []
