"""What SQLite's authorizer adds to the guard."""

import random

from tests.support.program import make_database


def test_a_view_cannot_smuggle_a_function(askdb, tmp_path):
    path = make_database(tmp_path / "v.db", "CREATE VIEW v AS SELECT load_extension('x') AS a")
    assert askdb("sql", "--db", path, "--json", "SELECT a FROM v").json["query"] is None


def test_virtual_tables_are_read_and_not_written(askdb, tmp_path):
    path = make_database(
        tmp_path / "virtual.db",
        """CREATE VIRTUAL TABLE notes USING fts5(body); INSERT INTO notes VALUES ('red fox');
        CREATE VIRTUAL TABLE old USING fts4(body); INSERT INTO old VALUES ('red hen');
        CREATE VIRTUAL TABLE boxes USING rtree(id, low, high);
        INSERT INTO boxes VALUES (7, 0, 1);""",
    )
    before = path.read_bytes()

    def run(sql):
        return askdb("sql", "--db", path, "--json", sql).json

    assert run("SELECT body FROM notes('fox')")["query"]["rows"] == [["red fox"]]
    assert run("SELECT body FROM old WHERE old MATCH 'hen'")["query"]["rows"] == [["red hen"]]
    assert run("SELECT id FROM boxes WHERE low <= 0.5")["query"]["rows"] == [[7]]
    assert run("SELECT optimize(old) FROM old")["error"]["code"] == "refused"
    assert run("INSERT INTO notes (notes) VALUES ('rebuild')")["error"]["code"] == "refused"
    listed = askdb("tables", "--db", path, "--json").json["tables"]
    assert [table["name"] for table in listed] == ["boxes", "notes", "old"]
    assert path.read_bytes() == before


def test_composed_statements_run_exactly_when_they_are_one_read(askdb, database):
    reads = ["SELECT id FROM users", "select ';drop' AS \"delete\"", "VALUES ('--')"]
    reads += ["WITH x AS (SELECT 1) SELECT * FROM x", "SELECT replace(note, ';', '') FROM orders"]
    others = ["DELETE FROM orders", "WITH x AS (SELECT 1) UPDATE users SET id = id + 9", "BEGIN"]
    others += ["PRAGMA user_version = 3", "CREATE TEMP TABLE t AS SELECT 1", "ATTACH 'x' AS x"]
    noise = ["", " ", "\t", "/* ; */", "/* ' */", "/* SELECT */ /**/"]
    generator = random.Random(3)
    composed = []
    for _ in range(500):
        parts = generator.choices(reads + others, k=generator.choice([1, 1, 2, 3]))
        text = ";".join(generator.choice(noise) + part + generator.choice(noise) for part in parts)
        ending = generator.choice(["", ";", "; -- DROP TABLE users", ";;"])
        composed.append((text + ending, len(parts) == 1 and parts[0] in reads))
    script = "".join(f"/sql {sql}\n" for sql, _ in composed)
    results = askdb("chat", "--db", database, "--json", stdin=script).lines
    for (sql, is_read), result in zip(composed, results, strict=True):
        assert (result["error"] or {}).get("code") == (None if is_read else "refused"), sql
