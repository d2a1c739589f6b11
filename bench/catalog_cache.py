"""What the catalog cache saves, and what looking up stored values costs.

First MusicBrainz in PostgreSQL, whose own log tells what a cold and a warm question read. Then a
SQLite file with more and more values. Times are askdb's processor time.

Usage: .venv/bin/python -m bench.catalog_cache
"""

import random
import re
import resource
import sqlite3
import statistics
import sys
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

from bench.common import PROGRAM
from tests.support.data import DATA
from tests.support.engines import server_class
from tests.support.model import Model, answers_after
from tests.support.program import Program

MUSICBRAINZ = ["Collations", "Types", "Tables", "PrimaryKeys", "FKConstraints"]
COUNT = "SELECT count(*) FROM artist"
# The first that a statement holds gives its kind.
KINDS = {
    "xmin": "fingerprint",
    **dict.fromkeys(["BEGIN ISO", "SET LOCAL", "set_config", "ROLLBACK", "unlock_all"], "session"),
    "AS t(type, modifier)": "question",  # names the types of its result
    COUNT: "question",
    " LIMIT 1000": "sample",
    "": "catalog",
}
WARM_RUNS = 9
ROWS = 100_000


def processor_seconds() -> float:
    """Of the children that have ended, so not of the server."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed_question(askdb: Program, url: str) -> float:
    start = processor_seconds()
    outcome = askdb("ask", "--db", url, "How many artists are named Motley Crue?")
    if outcome.status != 0:
        sys.exit(outcome.err)
    return (processor_seconds() - start) * 1000


def warm_milliseconds(askdb: Program, url: str) -> float:
    return statistics.median(timed_question(askdb, url) for _ in range(WARM_RUNS))


def count_statements(log: str) -> Counter[str]:
    entries = re.findall(r"LOG:  (?:statement|execute [^:]*): (.*(?:\n\t.*)*)", log)
    return Counter(next(KINDS[mark] for mark in KINDS if mark in entry) for entry in entries)


def on_musicbrainz(askdb: Program, model: Model) -> None:
    with server_class("postgres")() as server:
        database = server.create("CREATE SCHEMA musicbrainz; CREATE EXTENSION cube")
        server.admin(f"ALTER DATABASE {database.name} SET search_path = musicbrainz, public")
        for part in MUSICBRAINZ:
            script = (DATA / f"schemas/musicbrainz/Create{part}.sql").read_text()
            database.admin(re.sub(r"(?m)^\\.*", "", script))
        server.admin(f"ALTER DATABASE {database.name} SET log_statement = 'all'")
        log = server.folder / "log"
        for title in ("cold", "warm"):
            start = log.stat().st_size
            milliseconds = timed_question(askdb, database.url)
            counts = count_statements(log.read_bytes()[start:].decode())
            print(f"MusicBrainz, {title}: {milliseconds:.0f} ms, statements {dict(counts)}")
        print(f"  median warm: {warm_milliseconds(askdb, database.url):.0f} ms")
        system = model.requests[-1].json["messages"][0]["content"]
        print(f"  system prompt: {len(system.encode())} bytes")
        if counts["catalog"] or counts["sample"]:
            sys.exit("A warm question read the catalog or a sample.")


def on_many_values(askdb: Program, tables: int) -> None:
    generator = random.Random(1)
    syllables = [a + b for a in "bdfgklmnprstvz" for b in "aeiou"]
    path = askdb.folder / f"values{tables}.db"
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("CREATE TABLE artist (name TEXT)")
        for number in range(tables):
            rows = (["".join(generator.choices(syllables, k=6))] for _ in range(ROWS))
            connection.execute(f"CREATE TABLE t{number} (name TEXT)")
            connection.executemany(f"INSERT INTO t{number} VALUES (?)", rows)
    cold = timed_question(askdb, str(path))
    warm = warm_milliseconds(askdb, str(path))
    print(f"{tables * ROWS} values: cold {cold:.0f} ms, warm {warm:.0f} ms")


def main() -> None:
    with Model() as model, tempfile.TemporaryDirectory() as folder:
        askdb = Program(PROGRAM, Path(folder))
        askdb.env |= {"ASKDB_BASE_URL": model.url, "ASKDB_MODEL": "scripted"}
        askdb.env["ASKDB_PROFILE_SECONDS"] = "120"  # so that a cold question does all the work
        model.script(answers_after(COUNT, "There are none."))
        on_musicbrainz(askdb, model)
        for tables in (0, 1, 10):
            on_many_values(askdb, tables)


if __name__ == "__main__":
    main()
