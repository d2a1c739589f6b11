import os
import shutil
import signal

import psycopg

from tests.support.engines.base import PASSWORD, DatabaseServer, find_program

DEBIAN_PROGRAMS = "/usr/lib/postgresql/15/bin"
# The server refuses to run as root.
OWNER = {"user": "nobody"} if os.geteuid() == 0 else {}


class Postgres(DatabaseServer):
    engine = "postgres"
    user = "postgres"

    def initialize(self):
        (self.folder / "password").write_text(PASSWORD)
        if OWNER:
            shutil.chown(self.folder, OWNER["user"])
        command = [find_program("initdb", DEBIAN_PROGRAMS), "-D", "data", "-U", self.user, "-N"]
        command += ["-A", "scram-sha-256", "--pwfile=password", "-E", "UTF8", "--no-locale"]
        assert self.spawn(command, **OWNER).wait() == 0, (self.folder / "log").read_text()

    def launch(self):
        command = [find_program("postgres", DEBIAN_PROGRAMS), "-D", "data", "-F"]
        command += ["-p", str(self.port), "-k", self.folder, "-h", "127.0.0.1"]
        return self.spawn(command, **OWNER)

    def stop(self):
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    def admin(self, sql, database=None):
        with psycopg.connect(self.url(database or "postgres"), autocommit=True) as connection:
            cursor = connection.execute(sql.encode())
            while cursor.nextset():
                pass
            return [list(row) for row in cursor] if cursor.description else []
