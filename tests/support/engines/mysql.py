import getpass

import pymysql
from pymysql.constants import CLIENT

from tests.support.engines.base import PASSWORD, DatabaseServer, find_program


class MariaDB(DatabaseServer):
    engine = "mysql"
    user = "admin"

    def options(self):
        return ["--no-defaults", f"--user={getpass.getuser()}", f"--datadir={self.folder}/data"]

    def initialize(self):
        (self.folder / "accounts.sql").write_text(
            f"CREATE USER IF NOT EXISTS {self.user}@'127.0.0.1' IDENTIFIED BY '{PASSWORD}';\n"
            f"GRANT ALL ON *.* TO {self.user}@'127.0.0.1' WITH GRANT OPTION;\n"
        )
        command = [find_program("mariadb-install-db"), *self.options(), "--skip-test-db"]
        command += ["--innodb-log-file-size=8M"]
        assert self.spawn(command).wait() == 0, (self.folder / "log").read_text()

    def launch(self):
        command = [find_program("mariadbd"), *self.options(), f"--port={self.port}"]
        command += ["--bind-address=127.0.0.1", f"--socket={self.folder}/socket"]
        command += [f"--init-file={self.folder}/accounts.sql", "--skip-name-resolve"]
        command += ["--character-set-server=utf8mb4", "--innodb-log-file-size=8M"]
        return self.spawn([*command, "--innodb-flush-log-at-trx-commit=2"])

    def admin(self, sql, database=None):
        with pymysql.connect(
            host="127.0.0.1",
            port=self.port,
            user=self.user,
            password=PASSWORD,
            database=database,
            autocommit=True,
            client_flag=CLIENT.MULTI_STATEMENTS,
        ) as connection:
            cursor = connection.cursor()
            cursor.execute(sql)
            rows = cursor.fetchall()
            while cursor.nextset():
                rows = cursor.fetchall()
            return [list(row) for row in rows]
