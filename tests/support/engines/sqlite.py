"""SQLite in a server's shape, for the tests that all engines share."""

import sqlite3
from contextlib import closing

from tests.support.engines.base import STANDARD_SHOP, DatabaseServer

COUNTER = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT {count}) "


class Sqlite(DatabaseServer):
    engine = "sqlite"
    has_server = False

    title = "SQLite"
    shop = STANDARD_SHOP
    numbers = "CREATE TABLE {name} AS " + COUNTER + "SELECT i FROM n"
    slow = COUNTER.format(count=-1) + "SELECT count(*) FROM n"
    many_rows = COUNTER.format(count=10_000_000) + "SELECT i, 'some text' AS t FROM n"
    late_error = "SELECT abs(-9223372036854775806 - id) FROM customers ORDER BY id"
    values = (("9007199254740993", '"9007199254740993"'), ("x'00ff'", "\"X'00FF'\""))
    writes = ("DELETE FROM orders RETURNING id", "DROP TABLE orders", "PRAGMA user_version = 1")
    session_change = ("PRAGMA case_sensitive_like = ON", "SELECT 'a' LIKE 'A'")

    def initialize(self):
        pass

    start = stop = initialize

    def url(self, database):
        return f"sqlite:///{self.folder}/{database}"

    def admin(self, sql, database=None):
        """With no database there is nothing to do: a file is made by its first script."""
        if database is None:
            return []
        with closing(sqlite3.connect(self.folder / database)) as connection:
            if sql.startswith(("SELECT", "WITH")):
                return [list(row) for row in connection.execute(sql)]
            connection.executescript(sql)
            return []
