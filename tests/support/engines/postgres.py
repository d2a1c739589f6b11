import os
import shutil
import signal

import psycopg

from tests.support.engines.base import (
    NEWEST_SERVERS,
    PASSWORD,
    STANDARD_SHOP,
    DatabaseServer,
    find_program,
)

DEBIAN_PROGRAMS = "/usr/lib/postgresql/15/bin"
# The server refuses to run as root.
OWNER = {"user": "nobody"} if os.geteuid() == 0 else {}


class Postgres(DatabaseServer):
    engine = "postgres"
    user = "postgres"
    programs = DEBIAN_PROGRAMS

    title = "PostgreSQL"
    shop = STANDARD_SHOP
    numbers = "CREATE TABLE {name} AS SELECT i FROM generate_series(1, {count}) AS i"
    slow = "SELECT count(*) FROM generate_series(1, 1e5) a, generate_series(1, 1e5) b"
    many_rows = "SELECT generate_series(1, 10000000) AS i, 'some text' AS t"
    endless_rows = "SELECT generate_series(1, 1e12) AS i"
    late_error = "SELECT 1 / (3 - i) FROM generate_series(1, 5) AS i"
    values = (
        ("9007199254740993", '"9007199254740993"'),
        ("(-32768)::smallint", "-32768"),
        ("19.90::numeric(6, 2)", "19.90"),
        ("12345678901234567890.123456789", '"12345678901234567890.123456789"'),
        ("0.1::float8 + 0.2::float8", "0.30000000000000004"),
        ("0.1::real", "0.1"),
        ("'NaN'::numeric", '"NaN"'),
        ("'NaN'::float8", '"NaN"'),
        ("'-Infinity'::float8", '"-Infinity"'),
        ("'infinity'::timestamp", '"infinity"'),
        ("timestamp '2024-03-10 02:30:00.25'", '"2024-03-10 02:30:00.25"'),
        ("date '0044-03-15 BC'", '"0044-03-15 BC"'),
        ("interval '1 day 2 hours'", '"1 day 02:00:00"'),
        ("ARRAY['a b', NULL]", r'"{\"a b\",NULL}"'),
        ("""'{"n": 1e2}'::jsonb""", r'"{\"n\": 100}"'),
        (r"'\x00ff'::bytea", r'"\\x00ff"'),
        ("B'0101'", '"0101"'),
        ("1234.5::money", '"$1,234.50"'),
        ("1 < 2", "true"),
        ("1 > 2", "false"),
        ("ROW(1, 'a')", '"(1,a)"'),
        (r"'back\slash'", r'"back\\slash"'),
    )
    writes = (
        "DELETE FROM orders",
        "UPDATE orders SET total = 0 RETURNING id",
        "WITH gone AS (DELETE FROM orders RETURNING id) SELECT count(*) FROM gone",
        "EXPLAIN ANALYZE DELETE FROM orders",
        "EXPLAIN ANALYZE CREATE TABLE copy AS SELECT * FROM orders",
        "SELECT * INTO copy FROM orders",
        "SELECT * FROM orders FOR UPDATE",
        "DROP TABLE orders CASCADE",
        "TRUNCATE orders",
        "COMMIT; DELETE FROM orders",
        "DO $$ BEGIN DELETE FROM orders; END $$",
        "COPY orders FROM STDIN",
        "SET TRANSACTION READ WRITE",
    )
    session_change = (
        "SELECT set_config('TimeZone', 'Asia/Tokyo', false), pg_advisory_lock(1)",
        "SELECT current_setting('TimeZone'), count(*) FROM pg_locks WHERE locktype = 'advisory'",
    )
    reader = "askdb_reader"

    def initialize(self):
        (self.folder / "password").write_text(PASSWORD)
        if OWNER:
            shutil.chown(self.folder, OWNER["user"])
        command = [find_program("initdb", self.programs), "-D", "data", "-U", self.user, "-N"]
        command += ["-A", "scram-sha-256", "--pwfile=password", "-E", "UTF8", "--no-locale"]
        assert self.spawn(command, **OWNER).wait() == 0, (self.folder / "log").read_text()

    def launch(self):
        command = [find_program("postgres", self.programs), "-D", "data", "-F"]
        command += ["-p", str(self.port), "-k", self.folder, "-h", "127.0.0.1"]
        command += ["-c", "autovacuum=off"]
        return self.spawn(command, **OWNER)

    def stop(self):
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    def admin(self, sql, database=None):
        return self.run_as(self.url(database or "postgres"), sql)

    def run_as(self, url, sql):
        with psycopg.connect(url, autocommit=True, client_encoding="UTF8") as connection:
            cursor = connection.execute(sql.encode())
            while cursor.nextset():
                pass
            return [list(row) for row in cursor] if cursor.description else []

    def running(self, marker):
        active = "FROM pg_stat_activity WHERE state = 'active' AND pid <> pg_backend_pid()"
        return self.admin(f"SELECT count(*) {active} AND query LIKE '%{marker}%'")[0][0]

    def apply_grants(self, grants, database):
        """Roles belong to the whole server, so this one gives way to the next test's."""
        name = f"{self.reader}_of_{database.name}"
        database.admin(f"{grants}\nALTER ROLE {self.reader} RENAME TO {name}")
        database.admin(f"ALTER ROLE {name} PASSWORD '{PASSWORD}'")
        return database.url.replace(f"//{self.user}:", f"//{name}:")


class Postgres18(Postgres):
    is_newest = True
    programs = NEWEST_SERVERS / "postgresql/bin"

    def initialize(self):
        assert self.programs.exists(), "PostgreSQL 18 is not installed: run make test-engines"
        super().initialize()
