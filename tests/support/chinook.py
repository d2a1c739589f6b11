"""Luis Rocha's Chinook, loaded into a test server from files that lie beside the checkout."""

import shutil
import sqlite3
from contextlib import closing

from tests.support.data import DATA

SQLITE_FILE = DATA / "chinook/Chinook_Sqlite.sqlite"
# Each dump first makes a database of its own, and then enters it with this line.
DUMPS = {
    "postgres": ("Chinook_PostgreSql.sql", "\\c chinook;"),
    "mysql": ("Chinook_MySql.sql", "USE `Chinook`;"),
}
# Birth dates are older than ClickHouse's DateTime, so they stay text.
CLICKHOUSE_TYPES = {"INTEGER": "Int32", "NUMERIC(10,2)": "Decimal(10, 2)", "DATETIME": "DateTime"}


def source(engine, sqlite_file=SQLITE_FILE):
    return sqlite_file.with_name(DUMPS[engine][0]) if engine in DUMPS else sqlite_file


def _clickhouse_literal(value):
    if isinstance(value, str):
        return "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'"
    return "NULL" if value is None else str(value)


def _clickhouse_table(connection, table):
    columns, key = [], []
    for _, name, declared, is_required, _, is_key in connection.execute(
        f"PRAGMA table_info({table})"
    ):
        kind = "String" if name == "BirthDate" else CLICKHOUSE_TYPES.get(declared, "String")
        columns.append(f"{name} {kind}" if is_required else f"{name} Nullable({kind})")
        key += [name] if is_key else []
    rows = connection.execute(f"SELECT * FROM {table}")
    values = ", ".join(f"({', '.join(map(_clickhouse_literal, row))})" for row in rows)
    return (
        f"CREATE TABLE {table} ({', '.join(columns)})"
        f" ENGINE = MergeTree() ORDER BY ({', '.join(key)});\n"
        f"INSERT INTO {table} VALUES {values};\n"
    )


def _clickhouse_script(path):
    """Chinook has no dump for ClickHouse."""
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as connection:
        tables = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        return "".join(_clickhouse_table(connection, name) for (name,) in tables.fetchall())


def load(server, sqlite_file=SQLITE_FILE):
    path = source(server.engine, sqlite_file)
    database = server.create()
    if server.engine == "sqlite":
        shutil.copyfile(path, server.folder / database.name)
    elif server.engine == "clickhouse":
        database.admin(_clickhouse_script(path))
    else:
        database.admin(path.read_text("utf-8-sig").split(DUMPS[server.engine][1])[1].strip())
    return database
