"""What the checks flag among models' predictions for Spider, and among gold queries.

Spider's test half is only ever counted: --show lists queries of the tuning half and of BIRD alone.
"""

import argparse
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from bench.common import PROGRAM
from tests.support.data import DATA

SPLIT = json.loads(Path(__file__).with_name("spider_split.json").read_text())
LABELS = Path(__file__).with_name("checks_labels.json")
MAX_UNTRUE_SHARE = 0.03
# These two state a fact about the data, and ask for no repair.
NOTICES = {"empty_result", "limit_cuts_tie", "checks_skipped"}


@dataclass
class Query:
    id: str
    part: str  # "tuning", "test" or "bird"
    database: Path
    question: str
    sql: str
    is_right: bool = True
    warnings: list[dict[str, str]] = field(default_factory=list)

    @property
    def codes(self) -> set[str]:
        return {warning["code"] for warning in self.warnings} - {"hidden_column"}


def rows_of(database: Path, sql: str) -> Counter[tuple[object, ...]] | None:
    with closing(sqlite3.connect(f"file:{database}?immutable=1", uri=True)) as connection:
        connection.text_factory = bytes
        try:
            return Counter(connection.execute(sql))
        except (sqlite3.Error, sqlite3.Warning):
            return None


def spider_gold() -> list[Query]:
    return [
        Query(
            f"spider-{number}",
            "tuning" if entry["db_id"] in SPLIT["tuning"] else "test",
            DATA / f"spider/database/{entry['db_id']}/{entry['db_id']}.sqlite",
            entry["question"],
            entry["query"],
        )
        for number, entry in enumerate(json.loads((DATA / "spider/dev.json").read_text()))
    ]


def bird_gold() -> list[Query]:
    return [
        Query(
            f"bird-{entry['question_id']}",
            "bird",
            DATA / f"bird/dev_databases/{entry['db_id']}/{entry['db_id']}.sqlite",
            entry["question"],
            entry["SQL"],
        )
        for entry in json.loads((DATA / "bird/mini_dev_sqlite.json").read_text())
    ]


def predictions() -> list[Query]:
    """Those that run. One is right if it gives the gold query's rows, in any order."""
    files = {path.stem: path.read_text().splitlines() for path in DATA.glob("predictions/*.txt")}
    queries = []
    for number, gold in enumerate(spider_gold()):
        expected = rows_of(gold.database, gold.sql) if gold.database.exists() else None
        for name, lines in sorted(files.items()) if expected is not None else []:
            sql = lines[number]
            if (rows := rows_of(gold.database, sql)) is not None:
                id = f"{name}-{number}"
                queries.append(
                    Query(id, gold.part, gold.database, gold.question, sql, rows == expected)
                )
    return queries


def check(queries: list[Query]) -> list[Query]:
    """Fills in their warnings, and leaves out those that askdb does not run."""
    by_database = defaultdict(list)
    for query in queries:
        by_database[query.database].append(query)
    checked = []
    for database, group in by_database.items():
        with tempfile.TemporaryDirectory() as home:
            outcome = subprocess.run(
                [PROGRAM, "chat", "--json", "--db", database],
                input="".join(f"/sql {query.sql}".replace("\n", " ") + "\n" for query in group),
                capture_output=True,
                text=True,
                cwd=home,
                # So that a busy machine changes no count.
                env={"HOME": home, "PATH": os.defpath, "ASKDB_PROBE_SECONDS": "60"},
            )
        for query, line in zip(group, outcome.stdout.split("\n")[:-1], strict=True):
            if result := json.loads(line)["query"]:
                query.warnings = result["warnings"]
                checked.append(query)
    return checked


def show(queries: list[Query], codes: list[str]) -> None:
    for query in queries:
        if query.part != "test" and (query.codes & set(codes) if codes else query.codes):
            print(f"\n{query.id} ({'right' if query.is_right else 'wrong'}): {query.question}")
            print(f"  {query.sql}")
            for warning in query.warnings:
                print(f"  {warning['code']}: {warning['message']}")


def print_counts(queries: list[Query]) -> None:
    def print_row(title: str, chosen: list[Query]) -> None:
        counts = Counter((query.part, query.is_right) for query in chosen)
        cells = [counts[part, right] for part in ("tuning", "test") for right in (False, True)]
        print(f"| {title} | " + " | ".join(map(str, cells)) + " |")

    print("| | Tuning, wrong | Tuning, right | Test, wrong | Test, right |\n|---|---|---|---|---|")
    for code in sorted({code for query in queries for code in query.codes}):
        print_row(f"`{code}`", [query for query in queries if code in query.codes])
    print_row("any that asks for a repair", [query for query in queries if query.codes - NOTICES])
    print_row("any", [query for query in queries if query.codes])
    print_row("all that run", queries)


def print_shared(queries: list[Query], gold: list[Query]) -> None:
    """A prediction that repeats its gold query's fault is scored as right."""
    faults = {query.id.rpartition("-")[2]: query.codes - NOTICES for query in gold}
    print()
    for part in ("tuning", "test"):
        flagged = [q for q in queries if q.part == part and q.is_right and q.codes - NOTICES]
        shared = sum(bool(q.codes & faults.get(q.id.rpartition("-")[2], set())) for q in flagged)
        print(f"Right but flagged, {part}: for {shared} of {len(flagged)}, so is the gold query")


def judge_gold(queries: list[Query]) -> bool:
    """A warning without a label counts as untrue."""
    labels = json.loads(LABELS.read_text())["labels"]
    is_met = True
    for part in ("tuning", "bird"):
        own = [query for query in queries if query.part == part]
        untrue = [
            query.id
            for query in own
            if not all(labels.get(f"{query.id} {code}", {}).get("true") for code in query.codes)
        ]
        counts = Counter(code for query in own for code in query.codes)
        print(f"\nGold, {part}: {sum(bool(query.codes) for query in own)} of {len(own)} flagged")
        print(f"  {dict(counts.most_common())}")
        print(f"  not true on reading: {len(untrue)} ({len(untrue) / len(own):.1%})", *untrue)
        is_met &= len(untrue) <= MAX_UNTRUE_SHARE * len(own)
    return is_met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--show", choices=["gold", "predictions"], help="list flagged queries")
    parser.add_argument("codes", nargs="*", help="with --show, only these")
    arguments = parser.parse_args()
    if not (DATA / "predictions").exists():
        sys.exit(f"Skipped: {DATA} has no predictions.")
    gold = check([query for query in spider_gold() + bird_gold() if query.database.exists()])
    if arguments.show:
        show(gold if arguments.show == "gold" else check(predictions()), arguments.codes)
        return
    predicted = check(predictions())
    print_counts(predicted)
    print_shared(predicted, [query for query in gold if query.part != "bird"])
    sys.exit(0 if judge_gold(gold) else 1)


if __name__ == "__main__":
    main()
