"""The one question that the speed benchmarks ask, its database, and the check of a reply's rows."""

import random
import re
import sqlite3
import threading
import time
from contextlib import closing
from pathlib import Path
from statistics import mean

QUESTION = "Which 5 artists earned the most revenue?"
SQL = (
    "SELECT ar.Name, SUM(il.UnitPrice * il.Quantity) AS revenue FROM InvoiceLine il "
    "JOIN Track t ON t.TrackId = il.TrackId JOIN Album al ON al.AlbumId = t.AlbumId "
    "JOIN Artist ar ON ar.ArtistId = al.ArtistId GROUP BY ar.ArtistId ORDER BY revenue DESC LIMIT 5"
)
SAMPLE_SECONDS = 0.02

# The question's four tables, named as in Chinook.
STORE_SCHEMA = """
CREATE TABLE Artist (ArtistId INTEGER PRIMARY KEY, Name TEXT NOT NULL);
CREATE TABLE Album (AlbumId INTEGER PRIMARY KEY, Title TEXT NOT NULL,
    ArtistId INTEGER NOT NULL REFERENCES Artist (ArtistId));
CREATE TABLE Track (TrackId INTEGER PRIMARY KEY, Name TEXT NOT NULL,
    AlbumId INTEGER NOT NULL REFERENCES Album (AlbumId));
CREATE TABLE InvoiceLine (InvoiceLineId INTEGER PRIMARY KEY, UnitPrice REAL NOT NULL,
    Quantity INTEGER NOT NULL, TrackId INTEGER NOT NULL REFERENCES Track (TrackId));
"""
STORE_TABLES = 4
CHINOOK_ROWS = (275, 347, 3503, 2240)
STORE_ROWS = sum(CHINOOK_ROWS)
OTHER_ROWS = 10


class Subject:
    """A database, a statement that gives names with figures, and what a right reply holds."""

    def __init__(self, path: Path, sql: str = SQL) -> None:
        self.path = path.resolve()
        self.sql = sql
        with self.connect() as db:
            self.rows: list[tuple[str, float]] = db.execute(sql).fetchall()
        (first, most), (second, next_most) = self.rows[:2]
        self.prose = (
            f"{first} earned the most, {most:.2f}, followed by {second} with {next_most:.2f}."
        )
        self.patterns = [
            (re.compile(re.escape(name) + r"\D{1,40}(\d[\d,]*(?:\.\d+)?)"), figure)
            for name, figure in self.rows
        ]

    def connect(self) -> closing[sqlite3.Connection]:
        uri = f"{self.path.as_uri()}?mode=ro"
        return closing(sqlite3.connect(uri, uri=True, cached_statements=0))

    def check(self, reply: str) -> None:
        """In any layout, it must have the model's sentence and, apart from that, every row."""
        if self.prose not in reply:
            raise SystemExit(f"A reply lacks the model's sentence:\n{reply[:2000]}")
        rest, position = reply.replace(self.prose, ""), 0
        for pattern, figure in self.patterns:
            found = pattern.search(rest, position)
            if found is None or abs(float(found[1].replace(",", "")) - figure) > 0.006:
                raise SystemExit(f"A reply has the wrong rows:\n{reply[:2000]}")
            position = found.end()

    def time_statement(self, db: sqlite3.Connection) -> float:
        """The processor's milliseconds, when SQLite alone prepares and runs it."""
        start = time.thread_time()
        db.execute(self.sql).fetchall()
        return (time.thread_time() - start) * 1000

    def statement_milliseconds(self, stop: threading.Event) -> float:
        """The mean of one run after another until `stop`, with warm pages."""
        with self.connect() as db:
            self.time_statement(db)
            times = [self.time_statement(db)]
            while not stop.wait(SAMPLE_SECONDS):
                times.append(self.time_statement(db))
        return mean(times)


def make_store(path: Path, rows: int = STORE_ROWS, tables: int = STORE_TABLES) -> Path:
    """A music store of made-up names, with about `rows` in the question's tables."""
    artists, albums, tracks, lines = (count * rows // STORE_ROWS for count in CHINOOK_ROWS)
    chance = random.Random(1)

    def word() -> str:
        syllables = (chance.choice("bdfgklmnprstvz") + chance.choice("aeiou") for _ in range(4))
        return "".join(syllables).title()

    def name() -> str:
        return f"{word()} {word()}"

    def key(count: int) -> int:
        return chance.randint(1, count)

    with closing(sqlite3.connect(path)) as db, db:
        db.executescript(STORE_SCHEMA + "BEGIN;")
        for _ in range(artists):
            db.execute("INSERT INTO Artist VALUES (NULL, ?)", [name()])
        for _ in range(albums):
            db.execute("INSERT INTO Album VALUES (NULL, ?, ?)", [name(), key(artists)])
        for _ in range(tracks):
            db.execute("INSERT INTO Track VALUES (NULL, ?, ?)", [name(), key(albums)])
        for _ in range(lines):
            price = chance.randint(50, 199) / 100
            db.execute("INSERT INTO InvoiceLine VALUES (NULL, ?, 1, ?)", [price, key(tracks)])
        others = [f"{word()}{number}" for number in range(tables - STORE_TABLES)]
        for number, table in enumerate(others):
            texts = ", ".join(f"{word()} TEXT" for _ in range(4))
            figures = ", ".join(f"{word()} REAL" for _ in range(4))
            db.execute(
                f"CREATE TABLE {table} (Id INTEGER PRIMARY KEY,"
                f" ParentId INTEGER REFERENCES {others[number // 2]} (Id), {texts}, {figures})"
            )
            for _ in range(OTHER_ROWS):
                row = [word() for _ in range(4)] + [chance.random() for _ in range(4)]
                db.execute(f"INSERT INTO {table} VALUES (NULL, 1{', ?' * len(row)})", row)
    return path
