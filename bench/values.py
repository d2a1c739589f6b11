"""How often the stored values that a question needs are found, and how often others are.

A value is needed when Spider's gold query compares with it, and it is in the database.

Usage: .venv/bin/python -m bench.values [--half tuning|test] [--verbose]
"""

import argparse
import json
import re
import sqlite3
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

from bench.common import PROGRAM
from tests.support.data import DATA
from tests.support.lookups import match_values
from tests.support.model import Model
from tests.support.program import Program

SPLIT = Path(__file__).with_name("spider_split.json")
QUESTIONS_A_PROCESS = 10


def stored_texts(path: Path) -> set[str]:
    with closing(sqlite3.connect(f"file:{path}?immutable=1", uri=True)) as connection:
        connection.text_factory = lambda text: text.decode(errors="replace")
        tables = connection.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")
        rows = [
            row for (t,) in tables.fetchall() for row in connection.execute(f'SELECT * FROM "{t}"')
        ]
    return {value.strip().lower() for row in rows for value in row if isinstance(value, str)}


def score(case: dict[str, str], stored: set[str], found: set[str], verbose: bool) -> Counter[str]:
    literals = {text.strip().lower() for _, text in re.findall(r"""(['"])(.*?)\1""", case["query"])}
    needed = literals & stored
    if verbose and found != needed:
        print(f"{case['question']}\n  missed {needed - found}, extra {found - needed}")
    return Counter(
        questions=1,
        needed=len(needed),
        found=len(needed & found),
        misled=bool(found - literals),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--half", choices=["tuning", "test"], default="test")
    parser.add_argument("--verbose", action="store_true", help="print each difference")
    arguments = parser.parse_args()
    dev = json.loads((DATA / "spider/dev.json").read_text())
    totals: Counter[str] = Counter()
    with Model() as model, tempfile.TemporaryDirectory() as folder:
        askdb = Program(PROGRAM, Path(folder))
        askdb.env |= {"ASKDB_BASE_URL": model.url, "ASKDB_MODEL": "scripted"}
        for name in json.loads(SPLIT.read_text())[arguments.half]:
            path = DATA / f"spider/database/{name}/{name}.sqlite"
            if not path.exists():
                continue
            askdb.env["ASKDB_DB"] = str(path)
            stored, cases = stored_texts(path), [case for case in dev if case["db_id"] == name]
            for start in range(0, len(cases), QUESTIONS_A_PROCESS):
                batch = cases[start : start + QUESTIONS_A_PROCESS]
                matches = match_values(askdb, model, *(case["question"] for case in batch))
                for case, pairs in zip(batch, matches, strict=True):
                    found = {value.strip().lower() for _, value in pairs}
                    totals += score(case, stored, found, arguments.verbose)
    print(f"found {totals['found']} of {totals['needed']} needed values")
    print(f"{totals['misled']} of {totals['questions']} questions got a value that is not needed")


if __name__ == "__main__":
    main()
