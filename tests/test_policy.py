"""The user's rules on columns, tables, schemas and functions."""

import pytest

from tests.support.dialogue import Dialogue
from tests.support.guard import ENGINES, code_of, fixture_script, run_each
from tests.support.model import runs, says
from tests.support.program import make_database


@pytest.fixture
def codes(askdb):
    """The error code of each statement, under rules given as keywords."""

    def run(url, *statements, **rules):
        env = {f"ASKDB_{name.upper()}": value for name, value in rules.items()}
        return [code_of(result) for result in run_each(askdb, url, statements, env=env)]

    return run


def hidden_columns(askdb, url, **env):
    tables = askdb("tables", "--db", url, "--json", env=env).json["tables"]
    return {f"{t['name']}.{c['name']}" for t in tables for c in t["columns"] if c.get("hidden")}


@pytest.mark.parametrize("preset", ["default", "strict", "none"])
def test_presets_match_whole_words(askdb, tmp_path, preset):
    secret = {"api_key", "passwordHash", "SSN", "iban", "CreditCardNumber", "refresh_token"}
    personal = {"salary", "BirthDate", "date_of_birth"}
    plain = {"shipping", "token_count", "spinach", "lesson", "password_changed_at", "author"}
    path = make_database(
        tmp_path / "a.db", f"CREATE TABLE t ({', '.join(secret | personal | plain)})"
    )
    expected = {"default": secret, "strict": secret | personal, "none": set()}[preset]
    assert hidden_columns(askdb, path, ASKDB_HIDE_PRESET=preset) == {f"t.{c}" for c in expected}


def test_columns_are_added_and_exempted(askdb, database):
    rules = {"ASKDB_HIDE_COLUMNS": 'Users."Name", *_rate', "ASKDB_SHOW_COLUMNS": "password_hash"}
    expected = {"users.name", "logins.name", "updates.drop_rate", "users.ssn", "logins.pw"}
    assert hidden_columns(askdb, database, **rules) == expected


def test_a_person_is_told_what_is_hidden(askdb, database):
    assert "ssn VARCHAR(20) (hidden)" in askdb("tables", "--db", database).out
    outcome = askdb("sql", "--db", database, "SELECT * FROM users")
    assert outcome.err == "warning: Hidden columns were left out: password_hash, ssn.\n"


def test_a_rule_that_matches_nothing_is_mentioned(askdb, model, database):
    model.script(runs("SELECT * FROM logins"), says("Ada and Bo."))
    env = {"ASKDB_HIDE_COLUMNS": "users.nmae"}
    notice = '"users.nmae" in hide_columns matches nothing.'
    said = askdb("ask", "--db", database, "Who?", env=env).err
    assert said == f"note: {notice}\nwarning: A hidden column was left out: pw.\n"
    diagnosis = askdb("doctor", "--db", database, env=env)
    assert diagnosis.status == 0
    assert f"warn  rules     {notice}" in diagnosis.out


@pytest.mark.parametrize("engine", ENGINES)
def test_tables_are_denied_and_allowed(askdb, codes, servers, engine):
    url = servers(engine).create(fixture_script(engine)).url
    reads = ["SELECT id FROM orders", "SELECT count(*) FROM users", "SELECT name FROM logins"]
    reads += ["SELECT id FROM orders WHERE user_id IN (SELECT id FROM users)"]
    assert codes(url, *reads, deny_tables="USERS") == [None, "refused", "refused", "refused"]
    assert codes(url, *reads, allow_tables="ord*, logins") == [None, "refused", None, "refused"]
    listed = askdb("tables", "--db", url, "--json", env={"ASKDB_ALLOW_TABLES": "orders"})
    assert [table["name"] for table in listed.json["tables"]] == ["orders"]


def test_schemas_and_functions_in_postgres(askdb, codes, postgres):
    url = postgres.create(fixture_script("postgres")).url
    reads = ["SELECT id FROM orders", "SELECT id FROM archive.people", "TABLE archive.first"]
    assert codes(url, *reads, deny_schemas="archive") == [None, "refused", "refused"]
    assert codes(url, *reads, allow_schemas="archive") == ["refused", None, None]
    assert codes(url, *reads, deny_tables="archive.people") == [None, "refused", "refused"]
    calls = ["SELECT opaque_fickle(1)", "SELECT run('SELECT 1')", "SELECT purge()"]
    assert codes(url, *calls, allow_functions="public.opaque_fickle") == [None, *["refused"] * 2]
    assert codes(url, "SELECT spent(1)", deny_tables="orders") == ["refused"]
    # The read-only session still holds.
    assert codes(url, "SELECT purge()", allow_functions="purge") == ["refused"]
    assert "\narchive.people\n" in "\n" + askdb("tables", "--db", url).out


@pytest.mark.parametrize("engine", ["mysql", "clickhouse"])
def test_another_database_of_the_server_is_guarded_too(codes, servers, engine):
    other = servers(engine).create(fixture_script(engine)).name
    url = servers(engine).create(f"CREATE VIEW far AS SELECT ssn AS n FROM {other}.users").url
    reads = [f"SELECT name FROM {other}.users", f"SELECT pw FROM `{other}`.logins"]
    assert codes(url, *reads, "SELECT n FROM far") == [None, "refused", "refused"]
    assert codes(url, *reads, deny_schemas=other) == ["refused", "refused"]


@pytest.mark.parametrize(
    ("engine", "name", "sql"),
    [
        ("mysql", "mysql", "SELECT authentication_string FROM user"),
        ("clickhouse", "system", "SELECT query FROM processes"),
    ],
)
def test_a_url_that_names_a_system_database(codes, servers, engine, name, sql):
    assert codes(servers(engine).url(name), sql) == ["refused"]


@pytest.mark.parametrize("engine", ENGINES)
def test_what_is_created_later_is_guarded_at_once(askdb, servers, engine):
    server = servers(engine)
    database = server.create(fixture_script(engine))
    with Dialogue(askdb.start("chat", "--db", database.url, "--json")) as chat:
        assert code_of(chat("/sql SELECT name FROM users")) is None
        database.admin("CREATE VIEW later AS SELECT name, ssn AS n FROM users")
        assert code_of(chat("/sql SELECT n FROM later")) == "refused"
        if engine in ("mysql", "clickhouse"):
            other = server.create(fixture_script(engine)).name
            assert code_of(chat(f"/sql SELECT ssn FROM {other}.users")) == "refused"
