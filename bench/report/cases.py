"""The questions of results.json, each with its database and statements."""

import json
from dataclasses import dataclass
from pathlib import Path

from tests.support.chinook import SQLITE_FILE
from tests.support.data import DATA

FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class Case:
    name: str
    database: str
    question: str
    statements: tuple[str, ...]

    @property
    def is_available(self) -> bool:
        return self.database == "demo" or Path(self.database).exists()


def locate(name: str) -> str:
    spider = DATA / f"spider/database/{name}/{name}.sqlite"
    return str({"demo": "demo", "chinook": SQLITE_FILE}.get(name, spider))


def read_cases() -> dict[str, Case]:
    entries = json.loads((FOLDER / "results.json").read_text())
    return {
        name: Case(name, locate(database), question, tuple(statements))
        for name, (database, question, *statements) in entries.items()
    }
