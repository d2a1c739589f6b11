"""The checks' processor time and probes on gold queries, and how the time grows with rows."""

import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean, quantiles

from bench.checks import bird_gold, spider_gold
from bench.common import PROGRAM
from tests.support.data import DATA
from tests.support.program import make_database

MAX_MICROSECONDS = 300
ROW_COUNTS = (100, 1_000, 10_000)
# Each row is read: for a value of the list, for a number among the texts, and for an integer.
WORST_CASE = "SELECT word, n / 2 FROM t WHERE word IN ('w', 'x') OR n > 0 ORDER BY word LIMIT {}"

Measure = dict[str, float]


def measure(database: Path, statements: list[str], max_rows: int = 1000) -> list[Measure]:
    with tempfile.TemporaryDirectory() as home:
        output = subprocess.check_output(
            [PROGRAM.parent / "bench/checks_bench", database, str(max_rows)],
            input="\n".join(sql.replace("\n", " ") for sql in statements),
            text=True,
            env={"HOME": home},
        )
    return [json.loads(line) for line in output.splitlines()]


def report_gold() -> float:
    by_database = defaultdict(list)
    for query in spider_gold() + bird_gold():
        if query.part != "test" and query.database.exists():
            by_database[query.database].append(query.sql)
    measures = [each for item in by_database.items() for each in measure(*item)]
    for is_profiled in (False, True):
        own = [m for m in measures if m["is_profiled"] == is_profiled and not m["warnings"]]
        print(f"{len(own)} gold queries without a warning, {'' if is_profiled else 'un'}profiled:")
        for name in ("statement", "unprobed", "probed"):
            cuts = quantiles([m[name] for m in own], n=100)
            print(f"  {name}: median {cuts[49]:.0f} µs, 99th percentile {cuts[98]:.0f} µs")
        probes = [m["probes"] for m in own]
        share = probes.count(0) / len(probes)
        print(
            f"  probes: none for {share:.0%}, {mean(probes):.2f} on average, {max(probes)} at most"
        )
    return quantiles([m["unprobed"] for m in measures], n=100)[98]


def report_growth() -> None:
    most = max(ROW_COUNTS)
    with tempfile.TemporaryDirectory() as folder:
        database = make_database(
            Path(folder) / "rows.db",
            f"""CREATE TABLE t (word text, n numeric);
            WITH RECURSIVE r(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM r WHERE i < {most})
            INSERT INTO t SELECT 'word ' || i, i + 0.5 FROM r""",
        )
        measures = measure(database, [WORST_CASE.format(count) for count in ROW_COUNTS], most)
    for each in measures[: len(ROW_COUNTS)]:
        print(f"{each['rows']} rows: {each['unprobed']} µs; the statement {each['statement']} µs")


def main() -> None:
    report_growth()
    if not (DATA / "spider").exists():
        sys.exit(f"Skipped: {DATA} has no gold queries.")
    sys.exit(report_gold() > MAX_MICROSECONDS)


if __name__ == "__main__":
    main()
