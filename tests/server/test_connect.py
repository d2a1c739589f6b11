"""Sessions: connecting a database while the server runs, and whose it then is."""

import os
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path

import pytest

from tests.limits.caps import cap
from tests.limits.figures import limit
from tests.support.model import answers_after
from tests.support.program import Program, free_port, make_database
from tests.support.serving import Served
from tests.support.team import sign_in, team_env, two_users

CONNECT = "/api/v1/database/connect"
SESSIONS = "/api/v1/database/sessions"
NOTES = "SELECT body FROM notes"
STREAM = {"Accept": "text/event-stream"}


def notes(path, body="mine"):
    path.parent.mkdir(parents=True, exist_ok=True)
    script = "CREATE TABLE notes (body text, password text, phone text); CREATE TABLE more (n);"
    return make_database(path, f"{script} INSERT INTO notes VALUES ('{body}', 'p', '5')")


def connect(served, url, token=..., **fields):
    return served.post(CONNECT, {"database_url": str(url)} | fields, token=token)


def session_of(served, url, token=..., **fields):
    reply = connect(served, url, token, **fields)
    assert reply.status == 200, reply.body
    return reply.json["session_id"]


def run(served, session, sql=NOTES, token=...):
    return served.post("/api/v1/sql", {"sql": sql, "session_id": session}, token=token)


def rows(served, session, sql=NOTES, token=...):
    reply = run(served, session, sql, token)
    assert reply.status == 200, reply.body
    assert reply.json["query"], reply.body
    return reply.json["query"]["rows"]


def listed(served, token=...):
    return [each["session_id"] for each in served.get(SESSIONS, token=token).json["sessions"]]


def open_files(served, folder):
    links = Path(f"/proc/{served.process.pid}/fd").iterdir()
    return [path for link in links if (path := os.path.realpath(link)).startswith(str(folder))]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("connect").resolve()


@pytest.fixture(scope="module")
def team(build, folder):
    """Its own folders and its store are under the folder that it allows."""
    (folder / "open").mkdir()
    askdb = Program(build / "askdb", folder / "open")
    env = team_env() | {"ASKDB_ALLOW_DB_FOLDERS": str(folder / "open"), "ASKDB_STORE": "kept.db"}
    with Served(askdb, env=env, token=None) as served:
        cap(served.process, megabytes=800, seconds=20)
        served.ana, served.ben = two_users(served)
        yield served


def test_connect_ask_list_and_disconnect(served, model, tmp_path):
    path = notes(tmp_path / "data/my notes.db")
    made = connect(served, f"sqlite:///{path}?mode=ro").json
    session = made["session_id"]
    assert (made["name"], made["database"]) == ("my notes.db", str(path))
    assert (made["engine"], made["table_count"], made["is_default"]) == ("SQLite", 2, False)
    start, end = (datetime.fromisoformat(made[key]) for key in ("connected_at", "expires_at"))
    assert abs(end - start - timedelta(days=30)) < timedelta(hours=1)

    model.script(answers_after(NOTES, "There it is."))
    answer = served.post("/api/v1/prompt", {"session_id": session, "question": "My notes?"}).json
    assert answer["queries"][0]["rows"] == [["mine"]]
    assert rows(served, "default", "SELECT count(*) > 0 FROM products") == [[1]]

    named = session_of(served, "demo", name="Shop")
    assert session_of(served, " demo\n", name="Shop") == named
    assert listed(served) == ["default", session, named]
    assert open_files(served, path)
    assert served("DELETE", f"{SESSIONS}/{session}").status == 204
    assert not open_files(served, path)
    assert listed(served) == ["default", named]
    run(served, session).assert_problem(404, "no such session")
    served("DELETE", f"{SESSIONS}/{session}").assert_problem(404, "no such session")
    served("DELETE", f"{SESSIONS}/default").assert_problem(403, "default database")


def test_a_stream_has_progress_and_then_the_session_or_the_error(team, folder):
    def events(url):
        return team.post(CONNECT, {"database_url": url}, token=team.ana, headers=STREAM).events

    *progress, last = events("demo")
    assert {each["type"] for each in progress} == {"progress"}
    assert last["type"] == "connected"
    assert last["session_id"] in listed(team, team.ana)
    (folder / "open/text.db").write_text("not a database at all")
    assert "not a SQLite database" in events("text.db")[-1]["error"]["message"]


def test_a_session_is_its_owners_alone(team, folder):
    path = notes(folder / "open/anas.db")
    session = session_of(team, path, team.ana)
    assert session not in listed(team, team.ben)
    run(team, session, token=team.ben).assert_problem(404, "no such session")
    asked = team.post("/api/v1/prompt", {"session_id": session, "question": "?"}, token=team.ben)
    asked.assert_problem(404, "no such session")
    team("DELETE", f"{SESSIONS}/{session}", token=team.ben).assert_problem(404, "no such session")
    bens = session_of(team, path, team.ben)
    assert bens != session
    assert rows(team, session, token=team.ana) == [["mine"]]
    for method, route in [("POST", CONNECT), ("GET", SESSIONS), ("DELETE", f"{SESSIONS}/{bens}")]:
        assert team(method, route, token=None).status == 401


def test_a_record_is_encrypted_and_opens_for_nobody_else(team, folder):
    anas = session_of(team, notes(folder / "open/telltale.db"), team.ana)
    bens = session_of(team, "demo", team.ben, name="to be overwritten")
    with closing(sqlite3.connect(folder / "open/kept.db")) as store, store:
        assert "telltale" not in "".join(store.iterdump())
        copy = "UPDATE askdb_state SET value = (SELECT value FROM askdb_state WHERE name LIKE ?)"
        assert store.execute(f"{copy} WHERE name LIKE ?", (f"%{anas}", f"%{bens}")).rowcount == 1
    run(team, bens, token=team.ben).assert_problem(404, "no such session")
    assert bens not in listed(team, team.ben)


def test_only_files_in_the_allowed_folders(team, folder):
    outside = notes(folder / "open-not/other.db")
    (folder / "open/link.db").symlink_to(outside)
    (folder / "open/door").symlink_to(outside.parent)
    ways = [outside, "link.db", "door/other.db", "../open-not/other.db", folder / "absent.db"]
    ways += [f"sqlite:///{folder}/open/%2E%2E/open-not/other.db", f"file:{outside}", ":memory:"]
    ways += ["ana:SECRET@127.0.0.1/shop", "sqlite://"]
    replies = [connect(team, way, team.ana) for way in ways]
    replies[0].assert_problem(403, "folders that the operator allows")
    assert {reply.body for reply in replies} == {replies[0].body}
    odd = notes(folder / "open/what? 100%.db")
    assert rows(team, session_of(team, odd, team.ana), token=team.ana) == [["mine"]]
    connect(team, "sqlite:///kept.db?vfs=x", team.ana).assert_problem(403, "server's own")
    connect(team, "oracle://ana:SECRET@127.0.0.1/x", team.ana).assert_problem(400, '"oracle"')
    assert "SECRET" not in team.log_text


def test_never_the_servers_own_files(team, folder):
    home = folder / "open/home"
    (folder / "open/twin.db").hardlink_to(folder / "open/kept.db")
    own = [notes(home / ".cache/askdb/a.db"), notes(home / ".local/state/askdb/b.db")]
    for path in ["kept.db", "twin.db", *own]:
        connect(team, path, team.ana).assert_problem(403, "server's own files")
    with (
        closing(sqlite3.connect(folder / "open/kept.db")) as store,
        closing(sqlite3.connect(folder / "open/backup.db")) as backup,
    ):
        store.backup(backup)
    connect(team, "backup.db", team.ana).assert_problem(403, "askdb's own store")


def test_a_link_in_place_of_a_judged_file_is_not_followed(askdb, tmp_path):
    (tmp_path / "link").symlink_to(notes(tmp_path / "real/a.db").parent)
    assert askdb("sql", "--db", "sqlite:///real/a.db?askdb_guest=x", NOTES).status == 0
    assert askdb("sql", "--db", "sqlite:///link/a.db?askdb_guest=x", NOTES).status == 2


def test_sessions_and_open_databases_are_bounded(team, folder):
    most, most_open = limit("a user's sessions"), limit("open databases, on a replica")
    first = notes(folder / "open/many/0.db")
    paths = [first, *(shutil.copy(first, first.with_stem(str(n))) for n in range(1, most + 4))]
    cy, di = (sign_in(team, f"{name}@example.test")["access_token"] for name in ("cy", "di"))
    oldest = [session_of(team, path, di) for path in paths[:20]][0]
    for path in paths[: most - 2]:
        session_of(team, path, cy)
    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda path: connect(team, path, cy), paths[most - 2 :]))
    assert len(listed(team, cy)) == most - 2 + sum(reply.status == 200 for reply in replies) <= most
    replies = [connect(team, path, cy) for path in paths[most - 2 :]]
    assert [reply.status for reply in replies].count(200) == 2
    next(each for each in replies if each.status != 200).assert_problem(
        429, f"at most {most} sessions"
    )
    assert len(open_files(team, first.parent)) == most_open
    assert len(open_files(team, first)) == 1, "Di's has made room, and Cy's is open"
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda _: rows(team, oldest, token=di), range(8))) == [[["mine"]]] * 8


def test_replicas_share_sessions_and_judge_them_again(askdb, tmp_path):
    link = tmp_path / "data/current.db"
    notes(tmp_path / "data/old.db", "old")
    link.symlink_to("old.db")
    allowing = team_env() | {"ASKDB_ALLOW_DB_FOLDERS": "data"}
    with Served(askdb, env=allowing, token=None) as first:
        ana = sign_in(first, "ana@example.test")["access_token"]
        session = session_of(first, link, ana)
        link.unlink()
        link.symlink_to(notes(tmp_path / "data/new.db", "new"))
        with Served(askdb, env=team_env(), token=None) as strict:
            run(strict, session, token=ana).assert_problem(403, "operator allows")
            run(strict, None, token=ana).assert_problem(404, "no such session")
            assert session_of(strict, "demo", ana)
        with Served(askdb, env=allowing, token=None) as second:
            assert rows(second, session, token=ana) == [["old"]]
            assert session_of(second, link, ana) == session
            assert rows(first, session, token=ana) == [["new"]]
            assert second("DELETE", f"{SESSIONS}/{session}", token=ana).status == 204
        run(first, session, token=ana).assert_problem(404, "no such session")


def test_which_of_the_operators_rules_hold(askdb, model, tmp_path):
    default = notes(tmp_path / "default.db")
    (tmp_path / "alias.db").hardlink_to(default)
    metric = "metrics:\n  - {name: jottings, definition: Counted the operator's way.}\n"
    (tmp_path / "metrics.yaml").write_text(metric)
    env = {"ASKDB_HIDE_COLUMNS": "phone", "ASKDB_SHOW_COLUMNS": "password"}
    env |= {"ASKDB_ALLOW_TABLES": "notes", "ASKDB_MAX_ROWS": "1", "ASKDB_DB": str(default)}
    model.script(answers_after(NOTES, "There it is."))
    with Served(askdb, env=env) as served:
        for path, is_same in [("alias.db", True), (notes(tmp_path / "other.db"), False)]:
            made = connect(served, path).json
            session = made["session_id"]
            assert made["table_count"] == (1 if is_same else 2)
            shown = rows(served, session, "SELECT * FROM notes")
            assert shown == [["mine", "p"] if is_same else ["mine"]]
            assert rows(served, session, "VALUES (1), (2)") == [[1]]
            served.post("/api/v1/prompt", {"session_id": session, "question": "Any jottings?"})
            assert ("the operator's way" in str(model.requests[-1].json)) == is_same


def test_a_single_user_behind_a_public_address_is_not_the_operator(askdb, tmp_path):
    port = free_port()
    with Served(
        askdb, "--port", port, env={"ASKDB_PUBLIC_URL": f"http://127.0.0.1:{port}"}
    ) as served:
        connect(served, notes(tmp_path / "a.db")).assert_problem(403, "operator allows")
    with Served(askdb, env={"ASKDB_ALLOW_HOSTS": "askdb.test"}) as served:
        connect(served, notes(tmp_path / "b.db")).assert_problem(403, "operator allows")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("hosts", "127.0.0.1, 127.0.0.0/33"),
        ("hosts", "127.0.0.1, localhost/8"),
        ("hosts", "127.0.0.1, 127.0.0.1:65536"),
        ("hosts", "[::1]:5, postgres://ana:SECRET@127.0.0.1/shop"),
        ("folders", "., absent"),
    ],
)
def test_a_list_that_cannot_be_read_stops_the_server(askdb, name, value):
    outcome = askdb("serve", "--port", 0, env={f"ASKDB_ALLOW_DB_{name.upper()}": value})
    outcome.assert_fails(2, f"item 2 of allow_db_{name}")
    assert "SECRET" not in outcome.err
