"""What every database server of the tests has: a process on loopback, and databases in it."""

import itertools
import os
import shutil
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from tests.support.program import free_port

PASSWORD = "SECRET-admin-7"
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

    def __init__(self):
        # Not under pytest's folder, which another user cannot enter.
        self.folder = Path(tempfile.mkdtemp(prefix=f"askdb-{self.engine}-"))
        self.port = free_port()
        self.process = None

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
