"""How often all the tables of a question are among the best that askdb finds.

Each pool is created in PostgreSQL, a schema for each of its databases and its labels as comments,
and searched through the library. Choose weights on `tuning` alone: the others are the test.

Usage: .venv/bin/python -m bench.retrieval [tuning] [spider] [bird] [--embedding-model NAME]
"""

import argparse
import ctypes
import json
import re
import signal
import sys
from collections.abc import Iterator
from contextlib import closing
from ctypes import c_bool, c_char_p, c_size_t, c_void_p
from typing import Any

from bench.common import PROGRAM
from tests.support.data import DATA
from tests.support.engines import server_class

FOLDER = DATA / "retrieval"
POOLS = {
    "tuning": ("spider_tables", "spider_tuning"),
    "spider": ("spider_tables", "spider_questions"),
    "bird": ("bird_tables", "bird_questions"),
}
CUTS = (3, 5, 10, 15)
HANDLER = ctypes.CFUNCTYPE(None, c_void_p, c_void_p)
SIGNATURES: dict[str, tuple[Any, ...]] = {
    "config_new": (c_void_p,),
    "config_set": (c_bool, c_void_p, c_char_p, c_char_p, c_void_p),
    "config_free": (None, c_void_p),
    "cancel_new": (c_void_p,),
    "cancel_request": (None, c_void_p),
    "open": (c_void_p, c_void_p, c_void_p, c_void_p),
    "close": (None, c_void_p),
    "error_message": (c_char_p, c_void_p),
    "event_text": (c_char_p, c_void_p),
    "search_tables_with_events": (c_void_p, c_void_p, c_char_p, c_size_t, HANDLER, *[c_void_p] * 3),
    "tables_count": (c_size_t, c_void_p),
    "tables_schema": (c_char_p, c_void_p, c_size_t),
    "tables_name": (c_char_p, c_void_p, c_size_t),
    "tables_free": (None, c_void_p),
}


class Searcher:
    """One handle, so that the catalog is read once and not for each question."""

    def __init__(self, settings: dict[str, str]) -> None:
        self.library = ctypes.CDLL(str(PROGRAM.with_name("libaskdb.so")))
        for name, (result, *arguments) in SIGNATURES.items():
            function = getattr(self.library, "askdb_" + name)
            function.restype, function.argtypes = result, arguments
        self.said: list[bytes] = []
        self.handler = HANDLER(
            lambda event, _: self.said.append(self.library.askdb_event_text(event) or b"")
        )
        # ctypes would swallow a KeyboardInterrupt that is raised inside the handler.
        self.cancel = self.library.askdb_cancel_new()
        self.before = signal.signal(
            signal.SIGINT, lambda *_: self.library.askdb_cancel_request(self.cancel)
        )
        config = self.library.askdb_config_new()
        for name, value in settings.items():
            self.call("config_set", config, name.encode(), value.encode())
        self.handle = self.call("open", config, None)
        self.library.askdb_config_free(config)

    def call(self, name: str, *arguments: object) -> Any:
        error = c_void_p()
        result = getattr(self.library, "askdb_" + name)(*arguments, ctypes.byref(error))
        return result or sys.exit(self.library.askdb_error_message(error).decode())

    def search(self, text: str) -> list[str]:
        arguments = (self.handle, text.encode(), max(CUTS), self.handler, None, self.cancel)
        tables = self.call("search_tables_with_events", *arguments)
        # A search that fell back must not be counted as one with embeddings.
        if fallbacks := [said for said in self.said if b"by words alone" in said]:
            sys.exit(fallbacks[0].decode())
        parts = (self.library.askdb_tables_schema, self.library.askdb_tables_name)
        names = [
            b".".join(part(tables, place) for part in parts).decode().lower()
            for place in range(self.library.askdb_tables_count(tables))
        ]
        self.library.askdb_tables_free(tables)
        return names

    def close(self) -> None:
        signal.signal(signal.SIGINT, self.before)
        self.library.askdb_close(self.handle)


def read(name: str) -> list[Any]:
    return [json.loads(line) for line in (FOLDER / f"{name}.jsonl").read_text().splitlines()]


def quote(*names: str) -> str:
    return ".".join('"' + name.replace('"', '""') + '"' for name in names)


def comment(kind: str, label: str, *names: str) -> Iterator[str]:
    """Nothing for a label that only repeats the name."""
    if re.sub(r"[\W_]", "", label).lower() != re.sub(r"[\W_]", "", names[-1]).lower():
        yield f"COMMENT ON {kind} {quote(*names)} IS $label${label}$label$"


def create(tables: list[Any], has_comments: bool) -> Iterator[str]:
    """The statements for the tables of one schema."""
    schema = tables[0]["schema"]
    yield f"CREATE SCHEMA {quote(schema)}"
    for table in tables:
        columns = ", ".join(f"{quote(column['name'])} text" for column in table["columns"])
        yield f"CREATE TABLE {quote(schema, table['table'])} ({columns})"
        if has_comments:
            yield from comment("TABLE", table["label"], schema, table["table"])
            for column in table["columns"]:
                yield from comment(
                    "COLUMN", column["label"], schema, table["table"], column["name"]
                )
    keys = [(table["table"], key) for table in tables for key in table["foreign_keys"]]
    for target, column in sorted({(key["table"], key["to"]) for _, key in keys}):
        yield f"ALTER TABLE {quote(schema, target)} ADD UNIQUE ({quote(column)})"
    for name, key in keys:
        yield (
            f"ALTER TABLE {quote(schema, name)} ADD FOREIGN KEY ({quote(key['column'])}) "
            f"REFERENCES {quote(schema, key['table'])} ({quote(key['to'])})"
        )


def load(server: Any, tables: list[Any], has_comments: bool) -> str:
    database = server.create()
    for schema in dict.fromkeys(table["schema"] for table in tables):
        own = [table for table in tables if table["schema"] == schema]
        database.admin("; ".join(create(own, has_comments)))
    return str(database.url)


def report(title: str, settings: dict[str, str], questions: list[Any]) -> None:
    found = dict.fromkeys(CUTS, 0)
    with closing(Searcher(settings)) as searcher:
        for question in questions:
            best = searcher.search(question["question"])
            for cut in CUTS:
                found[cut] += {name.lower() for name in question["tables"]} <= set(best[:cut])
    shares = (f"best {cut}: {count / len(questions):.1%} ({count})" for cut, count in found.items())
    print(f"{title}, {len(questions)} questions:", ", ".join(shares), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pools", nargs="*", default=["tuning"], metavar="|".join(POOLS))
    parser.add_argument("--embedding-model", help="also measure with it, such as local")
    parser.add_argument("--no-comments", action="store_true", help="leave the labels out")
    arguments = parser.parse_args()
    if unknown := set(arguments.pools) - set(POOLS):
        parser.error(f"unknown pool {min(unknown)}; choose from {', '.join(POOLS)}")
    if not FOLDER.is_dir():
        sys.exit("Skipped: retrieval is not in ../shared/data.")
    with server_class("postgres")() as server:
        for pool in arguments.pools:
            tables, questions = map(read, POOLS[pool])
            settings = {"db": load(server, tables, not arguments.no_comments)}
            report(f"{pool}, words and keys", settings, questions)
            if arguments.embedding_model:
                settings["embedding_model"] = arguments.embedding_model
                report(f"{pool}, with embeddings", settings, questions)


if __name__ == "__main__":
    main()
