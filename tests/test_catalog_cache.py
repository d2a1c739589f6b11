"""The schema and the profiles outlast the process, and are trusted only while they hold."""

import os
import time

import pytest

from tests.support.engines import ENGINES
from tests.support.lookups import match_values
from tests.support.model import says
from tests.support.program import finish, make_database

STAFF = """CREATE TABLE staff (name TEXT, city TEXT, password TEXT);
    INSERT INTO staff VALUES ('Grace', 'Arlington', 'HIDDEN');
    CREATE TABLE pets (name TEXT); INSERT INTO pets VALUES ('Fluffy');"""


def files(askdb):
    return sorted((askdb.folder / "home/.cache/askdb/catalog").glob("*"))


def cached(askdb):
    return b"".join(path.read_bytes() for path in files(askdb))


def versions(askdb):
    return [(path, path.stat().st_ino, path.stat().st_mtime_ns) for path in files(askdb)]


def prompt(askdb, model, **env):
    model.script(says("Hello."))
    outcome = askdb("ask", "Hi there", env=env)
    assert outcome.status == 0, outcome
    return model.requests[-1].json["messages"][0]["content"]


@pytest.fixture
def staff(askdb, model, tmp_path):
    path = make_database(tmp_path / "staff.db", STAFF)
    askdb.env["ASKDB_DB"] = str(path)
    return path


@pytest.mark.parametrize("engine", ENGINES)
def test_it_is_reused_until_the_schema_changes(askdb, model, servers, engine):
    server = servers(engine)
    database = server.create(server.shop)
    askdb.env["ASKDB_DB"] = database.url
    cold = prompt(askdb, model)
    before = versions(askdb)
    assert (prompt(askdb, model), versions(askdb)) == (cold, before)
    assert [path.stat().st_mode & 0o777 for path in files(askdb)] == [0o600, 0o600]
    assert b"Ana" in cached(askdb)
    assert b"SECRET" not in cached(askdb)
    database.admin(server.rename)
    assert "CREATE TABLE clients" in prompt(askdb, model)


def test_a_warm_question_reads_no_catalog_and_no_sample(askdb, model, postgres):
    database = postgres.create(postgres.shop)
    postgres.admin(f"ALTER DATABASE {database.name} SET log_statement = 'all'")
    askdb.env["ASKDB_DB"] = database.url
    log, logged = postgres.folder / "log", []
    for _ in range(2):
        start = log.stat().st_size
        prompt(askdb, model)
        logged.append(log.read_bytes()[start:])
    for mark in (b"format_type", b"FROM customers"):
        assert [mark in text for text in logged] == [True, False]
    assert b"xmin" in logged[1]


def test_each_account_has_its_own(askdb, model, postgres):
    database = postgres.create(postgres.shop)
    role = f"clerk_{database.name}"
    database.admin(f"CREATE ROLE {role} LOGIN PASSWORD 'pw'; GRANT SELECT ON orders TO {role}")
    assert "'Ana'" in prompt(askdb, model, ASKDB_DB=database.url)
    url = f"postgres://{role}:pw@127.0.0.1:{postgres.port}/{database.name}"
    assert "'Ana'" not in prompt(askdb, model, ASKDB_DB=url)
    assert len(files(askdb)) == 4


def test_a_password_in_a_view_is_not_saved(askdb, model, staff):
    make_database(staff, "CREATE VIEW remote AS SELECT 'host=a password=OPENSESAME' AS link")
    assert "remote" in prompt(askdb, model)
    assert b"OPENSESAME" not in cached(askdb)


@pytest.mark.parametrize(
    ("rule", "gone"),
    [
        ({"ASKDB_HIDE_COLUMNS": "city"}, "Arlington"),
        ({"ASKDB_DENY_TABLES": "pets"}, "Fluffy"),
        ({"ASKDB_MODEL_SEES": "schema"}, "Grace"),
        ({"ASKDB_PROFILE_SECONDS": "0"}, "Grace"),
    ],
)
def test_a_new_rule_takes_values_out(askdb, model, staff, rule, gone):
    assert gone in prompt(askdb, model)
    assert (gone.encode() in cached(askdb), b"HIDDEN" in cached(askdb)) == (True, False)
    assert askdb("sql", "SELECT 1", env=rule).status == 0
    assert gone.encode() not in cached(askdb)
    assert gone not in prompt(askdb, model, **rule)
    assert gone in prompt(askdb, model)


def test_descriptions_are_not_saved(askdb, model, staff, tmp_path):
    metrics = tmp_path / "notes.yaml"
    metrics.write_text("tables:\n  - name: pets\n    description: Kept at the office\n")
    assert "Kept at the office" in prompt(askdb, model, ASKDB_METRICS=str(metrics))
    assert b"Kept at" not in cached(askdb)
    assert "Kept at" not in prompt(askdb, model)


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(path.read_bytes()[:-9]),
        lambda path: path.write_bytes(path.read_bytes().replace(b"name", b"mane")),
        lambda path: path.write_bytes(path.read_bytes().replace(b"catalog ", b"catalog 9")),
        lambda path: path.chmod(0o666),
    ],
)
def test_a_damaged_one_is_rebuilt(askdb, model, staff, damage):
    expected = prompt(askdb, model)
    for path in files(askdb):
        damage(path)
    damaged = [(path.read_bytes(), path.stat().st_mode) for path in files(askdb)]
    assert prompt(askdb, model) == expected
    for path, before in zip(files(askdb), damaged, strict=True):
        assert (path.read_bytes(), path.stat().st_mode) != before


def test_a_folder_that_cannot_be_written_only_costs_time(askdb, model, staff):
    assert "'Grace'" in prompt(askdb, model, XDG_CACHE_HOME=str(staff))


def test_new_rows_and_another_file_at_the_same_path(askdb, model, staff):
    assert match_values(askdb, model, "rex") == [[]]
    make_database(staff, "INSERT INTO pets VALUES ('Rex')")
    assert match_values(askdb, model, "rex") == [[("pets.name", "Rex")]]
    make_database(staff.with_name("new.db"), STAFF.replace("city", "town")).replace(staff)
    assert "town" in prompt(askdb, model)


def test_processes_at_once(askdb, model, staff):
    model.script(says("Hello."))
    processes = [askdb.start("ask", "Hi there") for _ in range(6)]
    assert [finish(process).status for process in processes] == [0] * 6
    assert len({request.body for request in model.requests}) == 1
    before = versions(askdb)
    prompt(askdb, model)
    assert (len(before), versions(askdb)) == (2, before)


def test_files_of_forgotten_databases_go(askdb, model, staff):
    prompt(askdb, model)
    old = files(askdb)
    for path in old:
        os.utime(path, (0, time.time() - 40 * 86400))
    prompt(askdb, model, ASKDB_DB="demo")
    assert not any(path.exists() for path in old)


def test_profiling_shows_progress_stops_in_time_and_goes_on_later(askdb, model, staff):
    model.script(says("Hello."))
    short = {"ASKDB_PROFILE_SECONDS": "0.000001"}
    assert "Profiling columns: table 1 of 2" in askdb("ask", "--events", "Hi", env=short).out
    assert (b"Fluffy" in cached(askdb), b"Grace" in cached(askdb)) == (True, False)
    assert "'Grace'" in prompt(askdb, model, **short)


def test_a_huge_table_is_not_read_whole(askdb, model, tmp_path):
    script = """CREATE TABLE big (word TEXT); WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL
        SELECT i + 1 FROM n LIMIT 99999) INSERT INTO big SELECT 'filler' FROM n;
        INSERT INTO big VALUES ('within'), ('beyond');"""
    path = make_database(tmp_path / "big.db", script)
    prompt(askdb, model, ASKDB_DB=str(path), ASKDB_PROFILE_SECONDS="120")
    assert (b"within" in cached(askdb), b"beyond" in cached(askdb)) == (True, False)
