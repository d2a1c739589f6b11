import importlib.util
import json
import os
import sys
import urllib.error
import urllib.request
from urllib.parse import urlsplit

from tests.support.engines.base import PASSWORD, DatabaseServer, find_program
from tests.support.program import ROOT

CONFIG = """<yandex>
<logger><console>1</console><level>warning</level></logger>
<listen_host>127.0.0.1</listen_host><http_port>{port}</http_port>
<path>{folder}/data/</path><mark_cache_size>67108864</mark_cache_size>
<users_config>users.xml</users_config>
</yandex>"""
CUTTING = (
    "<max_rows_to_read>100000</max_rows_to_read><read_overflow_mode>break</read_overflow_mode>"
)
# Each is an account and its profile.
PROFILES = {
    "default": "",
    "level1": "<readonly>1</readonly>",
    "level2": "<readonly>2</readonly>",
    "hurried": "<max_execution_time>1</max_execution_time>",
    "cutting": CUTTING,
    "cutting1": f"{CUTTING}<readonly>1</readonly>",
}
ACCOUNT = """<{name}><password>{password}</password><networks><ip>127.0.0.1</ip></networks>
<profile>{profile}</profile><quota>default</quota></{name}>"""
ODD_PASSWORD = "SECRET ü#@%/"
SHOP = """
CREATE TABLE customers (id Int32, name String) ENGINE = MergeTree() ORDER BY id;
CREATE TABLE orders (id Int32, customer_id Int32, total Int32) ENGINE = MergeTree() ORDER BY id;
CREATE VIEW big_orders AS SELECT id FROM orders WHERE total > 20;
CREATE TABLE "Order Lines" ("Unit Price" Int32, "group" String) ENGINE = TinyLog;
INSERT INTO customers VALUES (1, 'Ana'), (2, 'Bo'), (3, 'Zoë 😀');
INSERT INTO orders VALUES (1, 1, 10), (2, 1, 20), (3, 2, 30), (4, 3, 40);
INSERT INTO "Order Lines" VALUES (5, 'a');
"""


def users_file():
    profiles = "".join(f"<{name}>{settings}</{name}>" for name, settings in PROFILES.items())
    users = [ACCOUNT.format(name=name, password=PASSWORD, profile=name) for name in PROFILES]
    users.append(ACCOUNT.format(name="odd", password=ODD_PASSWORD, profile="default"))
    return (
        f"<yandex><profiles>{profiles}</profiles><quotas><default/></quotas>"
        f"<users>{''.join(users)}</users></yandex>"
    )


class ClickHouse(DatabaseServer):
    engine = "clickhouse"
    user = "default"

    title = "ClickHouse"
    shop = SHOP
    has_foreign_keys = False
    name_quote = "`"
    numbers = (
        "CREATE TABLE {name} ENGINE = MergeTree() ORDER BY i"
        " AS SELECT number + 1 AS i FROM numbers({count})"
    )
    cross_join = None
    slow = "SELECT sum(number) FROM system.numbers"
    many_rows = "SELECT number, 'some text' AS t FROM system.numbers LIMIT 10000000"
    endless_rows = "SELECT number FROM system.numbers"
    late_error = "SELECT intDiv(1, 70000 - number) FROM system.numbers WHERE number % 10000 = 0"
    values = (
        ("9007199254740993", '"9007199254740993"'),
        ("toUInt64(18446744073709551615)", '"18446744073709551615"'),
        ("toDecimal64('19.95', 2)", "19.95"),
        ("toDecimal128('12345678901234567890.123456789', 9)", '"12345678901234567890.123456789"'),
        ("0.1 + 0.2", "0.30000000000000004"),
        ("0 / 0", '"nan"'),
        ("-1 / 0", '"-inf"'),
        ("toDateTime('2024-03-10 02:30:00', 'UTC')", '"2024-03-10 02:30:00"'),
        ("CAST('b' AS Enum8('a' = 1, 'b' = 2))", '"b"'),
        ("['a b', NULL]", "\"['a b',NULL]\""),
        ("(1, 'a')", "\"(1,'a')\""),
        ("unhex('00ff')", '"0x00FF"'),
        ("toFixedString('ab', 4)", '"ab"'),
        (r"'\\N'", r'"\\N"'),
        (r"'tab\t, line\n, back\\slash'", r'"tab\u0009, line\n, back\\slash"'),
    )
    writes = (
        "INSERT INTO orders VALUES (9, 1, 5)",
        "INSERT INTO orders SELECT * FROM orders",
        "ALTER TABLE orders DELETE WHERE 1",
        "TRUNCATE TABLE orders",
        "RENAME TABLE orders TO gone",
        "DETACH TABLE orders",
        "OPTIMIZE TABLE orders",
        "CREATE TABLE copy ENGINE = Memory AS SELECT * FROM orders",
        "SELECT 1 SETTINGS readonly = 0",
        "SET readonly = 0",
    )
    session_change = ("USE system", "SELECT currentDatabase()")
    rename = "RENAME TABLE customers TO clients"

    def initialize(self):
        (self.folder / "config.xml").write_text(CONFIG.format(port=self.port, folder=self.folder))
        (self.folder / "users.xml").write_text(users_file())

    def launch(self):
        return self.spawn([find_program("clickhouse-server"), "--config-file=config.xml"])

    def admin(self, sql, database=None):
        return self.run_as(self.url(database or "default"), sql)

    def run_as(self, url, sql):
        """A script has a semicolon and a line break after each statement."""
        parts = urlsplit(url)
        query = f"database={parts.path[1:]}&default_format=JSONCompact&wait_end_of_query=1"
        headers = {"X-ClickHouse-User": parts.username, "X-ClickHouse-Key": parts.password}
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        address = f"http://127.0.0.1:{self.port}/?{query}"
        body = b""
        for statement in filter(str.strip, sql.split(";\n")):
            request = urllib.request.Request(address, statement.encode(), headers)
            try:
                with opener.open(request) as reply:
                    body = reply.read()
            except urllib.error.HTTPError as error:
                raise AssertionError(error.read().decode()) from None
        return json.loads(body)["data"] if body else []

    def running(self, marker):
        others = "FROM system.processes WHERE query NOT LIKE '%system.processes%'"
        return int(self.admin(f"SELECT count() {others} AND query LIKE '%{marker}%'")[0][0])


class ClickHouse26(ClickHouse):
    """Today's engine, embedded. It has one account, and an imitation of the HTTP interface."""

    is_newest = True
    cross_join = DatabaseServer.cross_join

    def initialize(self):
        assert importlib.util.find_spec("chdb"), "chdb is not installed: run make test-engines"

    def launch(self):
        command = [sys.executable, "-m", "tests.support.chdb_front", str(self.port), self.folder]
        paths = os.pathsep.join([str(ROOT), *sys.path])
        return self.spawn(command, env=os.environ | {"PYTHONPATH": paths})
