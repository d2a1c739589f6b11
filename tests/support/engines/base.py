"""What every database server of the tests has: a process on loopback, and databases in it."""

import itertools
import os
import shutil
import subprocess
import tempfile
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tests.support.program import free_port

PASSWORD = "SECRET-admin-7"
_CACHE = "/var/cache" if os.geteuid() == 0 else os.environ.get("XDG_CACHE_HOME") or "~/.cache"
NEWEST_SERVERS = Path(_CACHE).expanduser() / "askdb/servers"  # filled by install-servers.sh
STANDARD_SHOP = """
CREATE TABLE customers (id integer PRIMARY KEY, name varchar(40));
CREATE TABLE orders (id integer PRIMARY KEY, customer_id integer, total integer,
    FOREIGN KEY (customer_id) REFERENCES customers (id));
CREATE VIEW big_orders AS SELECT id FROM orders WHERE total > 20;
CREATE TABLE "Order Lines" ("Unit Price" integer, "group" varchar(10));
INSERT INTO customers VALUES (1, 'Ana'), (2, 'Bo'), (3, 'Zoë 😀');
INSERT INTO orders VALUES (1, 1, 10), (2, 1, 20), (3, 2, 30), (4, 3, 40);
INSERT INTO "Order Lines" VALUES (5, 'a');
"""
_numbers = itertools.count(1)


def find_program(name, *folders):
    path = os.pathsep.join([*map(str, folders), os.environ["PATH"], "/usr/sbin"])
    found = shutil.which(name, path=path)
    assert found, f"{name} is not installed: run make test"
    return found


@dataclass
class Database:
    server: "DatabaseServer"
    name: str

    @property
    def url(self):
        """For an administrator, since that is how users connect."""
        return self.server.url(self.name)

    def admin(self, sql):
        """Runs a script past askdb, and returns its last statement's rows."""
        return self.server.admin(sql, self.name)


class DatabaseServer:
    engine = ""  # as the guard's cases name it, and its URLs' scheme
    user = ""
    has_server = True  # False where a database is a file
    is_newest = False  # takes its engine's place under --newest

    # What tests/engines/test_conformance_*.py need. A class joins them by giving its `title`.
    title = ""  # the engine's name, as the model is told it
    # Creates customers (id, name), with the ids 1 to 3 named Ana, Bo and 'Zoë 😀'; orders (id,
    # customer_id, total), with 4 rows; the view big_orders (id), with 2; and "Order Lines"
    # ("Unit Price", "group"), with the row (5, 'a'). Ids are primary keys.
    shop = ""
    name_quote = '"'
    has_foreign_keys = True  # then orders.customer_id references customers
    numbers = ""  # creates {name} (i), with the integers from 1 to {count}
    cross_join = "SELECT count(*) FROM numbers a, numbers b, numbers c"  # None with no cost gate
    slow = ""  # a read that gives no row for minutes; "/* marker */" is put after its first word
    many_rows = ""  # a read of 10 million rows; likewise
    endless_rows = ""  # a read that sends rows for minutes; likewise
    late_error = ""  # a read that fails after it has produced a row
    values = ()  # pairs of an expression and its JSON text
    writes = ()  # statements that would change the shop, in every form that the engine has
    session_change = None  # a statement that tries one, and a read that would show it
    rename = "ALTER TABLE customers RENAME TO clients"
    reader = None  # the account that the printed grants make; None if a server cannot run them

    def running(self, marker):
        """How many statements with this text the server is working on, by its process list."""
        raise NotImplementedError

    def apply_grants(self, grants, database):
        """Runs what `askdb doctor` prints as an administrator would, and gives `reader`'s URL."""
        raise NotImplementedError

    def run_as(self, url, sql):
        """Runs a statement past askdb with the account in the URL, and raises if it fails."""
        raise NotImplementedError

    def __init__(self):
        # Not under pytest's folder, which another user cannot enter.
        self.folder = Path(tempfile.mkdtemp(prefix=f"askdb-{self.engine}-"))
        self.process = None

    @cached_property
    def port(self):
        """Chosen late, since another process may take it during a slow `initialize`."""
        return free_port()

    def initialize(self):
        raise NotImplementedError

    def launch(self):
        raise NotImplementedError

    def admin(self, sql, database=None):
        raise NotImplementedError

    def spawn(self, command, **options):
        with (self.folder / "log").open("ab") as log:
            return subprocess.Popen(command, stdout=log, stderr=log, cwd=self.folder, **options)

    def start(self):
        self.process = self.launch()
        deadline = time.monotonic() + 90
        while True:
            try:
                self.admin("SELECT 1")
                return
            except Exception as error:
                if self.process.poll() is not None or time.monotonic() > deadline:
                    raise AssertionError((self.folder / "log").read_text()[-3000:]) from error
                time.sleep(0.05)

    def stop(self):
        """As in a crash."""
        self.process.kill()
        self.process.wait()

    def url(self, database):
        return f"{self.engine}://{self.user}:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def create(self, script="", name=None):
        database = Database(self, name or f"db{next(_numbers)}")
        self.admin(f"CREATE DATABASE {database.name}")
        if script:
            database.admin(script)
        return database

    def __enter__(self):
        self.initialize()
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)
