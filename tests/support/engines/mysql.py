import getpass
from urllib.parse import urlsplit

import pymysql
from pymysql.constants import CLIENT

from tests.support.engines.base import (
    NEWEST_SERVERS,
    PASSWORD,
    STANDARD_SHOP,
    DatabaseServer,
    find_program,
)

DIGITS = "(" + " UNION ALL ".join(f"SELECT {digit} AS d" for digit in range(10)) + ")"

# Waiting for the disk is most of the time that an installation or a CREATE TABLE takes.
UNSYNCED = ["--innodb-flush-method=nosync", "--innodb-doublewrite=0"]
MARIADB_OPTIONS = ["--innodb-log-file-size=8M", "--debug-no-sync"]


def digits(count):
    """What follows FROM for 10 ** count rows, without a table."""
    return ", ".join(f"{DIGITS} AS d{place}" for place in range(count))


class MariaDB(DatabaseServer):
    engine = "mysql"
    user = "admin"
    extra_options = ()

    title = "MariaDB"
    shop = STANDARD_SHOP.replace('"', "`")
    name_quote = "`"
    numbers = (
        "CREATE TABLE {name} (i integer) AS SELECT * FROM (SELECT 1 + d0.d + 10 * d1.d"
        f" + 100 * d2.d + 1000 * d3.d + 10000 * d4.d AS i FROM {digits(5)}) AS n"
        " WHERE i <= {count}"
    )
    slow = f"SELECT sum(d0.d + d11.d) FROM {digits(12)}"
    many_rows = f"SELECT d0.d, 'some text' AS t FROM {digits(7)}"
    endless_rows = f"SELECT d0.d, 'some text' AS t FROM {digits(12)} LIMIT 1000000000000"
    late_error = "SELECT 9223372036854775805 + id FROM customers ORDER BY id"
    values = (
        ("9007199254740993", '"9007199254740993"'),
        ("18446744073709551615", '"18446744073709551615"'),
        ("CAST(19.9 AS DECIMAL(6, 2))", "19.90"),
        ("12345678901234567890.123456789", '"12345678901234567890.123456789"'),
        ("0.1e0 + 0.2e0", "0.30000000000000004"),
        ("TIMESTAMP '2024-03-10 02:30:00.25'", '"2024-03-10 02:30:00.25"'),
        ("TIME '-838:59:59'", '"-838:59:59"'),
        ("JSON_OBJECT('n', 1)", r'"{\"n\": 1}"'),
        ("x'00ff'", '"0x00FF"'),
        ("1 < 2", "1"),
        (r"'back\\slash'", r'"back\\slash"'),
    )
    writes = (
        "DELETE FROM orders",
        "DELETE FROM orders RETURNING id",
        "REPLACE INTO orders VALUES (1, 1, 0)",
        "WITH one AS (SELECT 1) DELETE FROM orders",
        "ANALYZE DELETE FROM orders",
        "EXPLAIN ANALYZE UPDATE orders, customers SET total = 0",
        "/*!50000 DELETE FROM orders */",
        "SELECT * FROM orders INTO OUTFILE 'orders.txt'",
        "SELECT total INTO @kept FROM orders LIMIT 1",
        "CREATE TABLE copy AS SELECT * FROM orders",
        "RENAME TABLE orders TO gone",
        "TRUNCATE orders",
        "OPTIMIZE TABLE orders",
        "LOCK TABLES orders WRITE",
        "SET SESSION TRANSACTION READ WRITE",
        "SET STATEMENT tx_read_only = 0 FOR DELETE FROM orders",
        "EXECUTE IMMEDIATE 'DELETE FROM orders'",
        "BEGIN NOT ATOMIC DELETE FROM orders; END",
    )
    session_change = (
        "SELECT @kept := 1, GET_LOCK('held', 0), LAST_INSERT_ID(7)",
        "SELECT @kept, IS_FREE_LOCK('held'), LAST_INSERT_ID()",
    )
    reader = "askdb_reader"

    @property
    def socket(self):
        return self.folder / "socket"

    def options(self):
        # A server that starts empties its tmpdir, and so can crash another that shares it.
        folders = [f"--datadir={self.folder}/data", f"--tmpdir={self.folder}"]
        return ["--no-defaults", f"--user={getpass.getuser()}", *folders, *UNSYNCED]

    def install_command(self):
        program = find_program("mariadb-install-db")
        return [program, *self.options(), "--skip-test-db", *MARIADB_OPTIONS]

    def server_command(self):
        return [find_program("mariadbd"), *self.options(), *MARIADB_OPTIONS]

    def initialize(self):
        (self.folder / "accounts.sql").write_text(
            f"CREATE USER IF NOT EXISTS {self.user}@'%' IDENTIFIED BY '{PASSWORD}';\n"
            f"GRANT ALL ON *.* TO {self.user}@'%' WITH GRANT OPTION;\n"
        )
        assert self.spawn(self.install_command()).wait() == 0, (self.folder / "log").read_text()

    def launch(self):
        command = [*self.server_command(), f"--port={self.port}", f"--socket={self.socket}"]
        command += ["--bind-address=127.0.0.1", "--skip-name-resolve"]
        command += [f"--init-file={self.folder}/accounts.sql", "--character-set-server=utf8mb4"]
        # From the usual 20 pages, ANALYZE counts a table's rows very differently each time.
        command += ["--innodb-stats-persistent-sample-pages=1000"]
        return self.spawn([*command, "--innodb-flush-log-at-trx-commit=2", *self.extra_options])

    def admin(self, sql, database=None):
        return self.run_as(self.url(database or ""), sql)

    def run_as(self, url, sql):
        parts = urlsplit(url)
        # Over the socket, MySQL takes a password without RSA, which PyMySQL lacks.
        with pymysql.connect(
            unix_socket=str(self.socket),
            user=parts.username,
            password=parts.password,
            database=parts.path[1:] or None,
            autocommit=True,
            ssl_disabled=True,
            client_flag=CLIENT.MULTI_STATEMENTS,
        ) as connection:
            cursor = connection.cursor()
            cursor.execute(sql)
            rows = cursor.fetchall()
            while cursor.nextset():
                rows = cursor.fetchall()
            return [list(row) for row in rows]

    def running(self, marker):
        others = "FROM information_schema.PROCESSLIST WHERE ID <> CONNECTION_ID()"
        return self.admin(f"SELECT count(*) {others} AND INFO LIKE '%{marker}%'")[0][0]

    def apply_grants(self, grants, database):
        unlock = f"ALTER USER {self.reader} IDENTIFIED BY '{PASSWORD}' ACCOUNT UNLOCK"
        self.admin(f"DROP USER IF EXISTS {self.reader};\n{grants}\n{unlock}")
        return database.url.replace(f"//{self.user}:", f"//{self.reader}:")


class MySQL9(MariaDB):
    is_newest = True
    program = NEWEST_SERVERS / "mysql-server/bin/mysqld"

    title = "MySQL"

    def install_command(self):
        assert self.program.exists(), "MySQL 9 is not installed: run make test-engines"
        return [self.program, *self.options(), "--initialize-insecure"]

    def server_command(self):
        return [self.program, *self.options(), "--mysqlx=OFF", "--skip-log-bin"]
