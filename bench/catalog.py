"""What a large schema adds to the first statement, and to each later one.

askdb reads the catalog once, and before every statement compares its fingerprint.

Usage: .venv/bin/python -m bench.catalog [--engine NAME...] [--tables N]
"""

import argparse
import statistics
import subprocess
import sys
import time

from bench.common import PROGRAM, own_folders
from tests.support.dialogue import Dialogue
from tests.support.engines import server_class

TABLES_A_SCRIPT = 200  # PostgreSQL holds a lock for each until the script ends
TEXT_COLUMNS = ", ".join(f"c{number} varchar(40)" for number in range(10))
STATEMENTS = 50


def table(number: int) -> str:
    key = f"FOREIGN KEY (parent) REFERENCES t{number // 2} (id)"
    return (
        f"CREATE TABLE t{number} (id integer PRIMARY KEY, parent integer, {TEXT_COLUMNS}, {key});"
    )


def report(title: str, url: str) -> None:
    command = [str(PROGRAM), "chat", "--json", "--db", url]
    pipe = subprocess.PIPE
    moments = [time.perf_counter()]
    with Dialogue(subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe)) as chat:
        for _ in range(1 + STATEMENTS):
            if error := chat("/sql SELECT count(*) FROM t0")["error"]:
                sys.exit(error["message"])
            moments.append(time.perf_counter())
    first, *later = ((b - a) * 1000 for a, b in zip(moments, moments[1:], strict=False))
    print(f"{title}: first statement {first:.0f} ms, later ones {statistics.median(later):.2f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    engines = ["sqlite", "postgres", "mysql"]
    parser.add_argument("--engine", nargs="+", choices=engines, default=engines[:2])
    parser.add_argument("--tables", type=int, default=2000)
    arguments = parser.parse_args()
    for engine in arguments.engine:
        with server_class(engine)() as server:
            database = server.create(table(0))
            report(f"{engine}, 1 table", database.url)
            for start in range(1, arguments.tables, TABLES_A_SCRIPT):
                numbers = range(start, min(start + TABLES_A_SCRIPT, arguments.tables))
                database.admin(f"BEGIN; {' '.join(map(table, numbers))} COMMIT")
            report(f"{engine}, {arguments.tables} tables", database.url)


if __name__ == "__main__":
    with own_folders("XDG_CACHE_HOME", "XDG_STATE_HOME"):
        main()
