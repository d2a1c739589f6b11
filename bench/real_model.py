"""Put ten fixed questions on Chinook to the real local model, and compare the rows.

Usage: .venv/bin/python -m bench.real_model [CHINOOK] [--engine NAME...] [--first N]
       [--model NAME]
"""

import json
import sqlite3
import subprocess
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from bench.common import PROGRAM, existing, own_folders, parser_with_chinook
from tests.support import chinook

ENGINES = ["sqlite", "postgres", "mysql", "clickhouse"]
MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
Rows = Sequence[Sequence[object]]


def columns(rows: Rows) -> list[Counter[object]]:
    return [
        Counter(round(value, 2) if isinstance(value, float) else value for value in column)
        for column in zip(*rows, strict=True)
    ]


def holds(found: Rows, expected: Rows) -> bool:
    """Every expected column is there. Order, and further columns, do not matter."""
    return all(column in columns(found) for column in columns(expected))


@contextmanager
def served(engine: str, original: Path) -> Iterator[str]:
    """Chinook's URL, on a server that lasts for the block."""
    if engine == "sqlite":
        yield str(original)
        return
    # Not at the top: only the servers need the packages in .venv.
    from tests.support.engines import server_class

    existing(chinook.source(engine, original))
    with server_class(engine)() as server:
        yield chinook.load(server, original).url


def judge(url: str, model: str, question: str, expected: Rows) -> str:
    command = [str(PROGRAM), "ask", "--json", f"--db={url}", "--provider=local", "--model", model]
    process = subprocess.run([*command, question], stdout=subprocess.PIPE, check=False)
    answer = json.loads(process.stdout)
    verdict = str(answer["status"])
    if verdict == "answered":
        is_right = answer["queries"] and holds(answer["queries"][-1]["rows"], expected)
        verdict = "right" if is_right else "wrong"
    print(f"{verdict}: {question} ({answer['usage']['model_calls']} calls)")
    for query in answer["queries"]:
        print("   ", " ".join(query["sql"].split()))
    said = answer["error"] or answer["clarification"] or {}
    print("   ", answer["answer"] or said.get("message") or said.get("question"), flush=True)
    return verdict


def main() -> None:
    parser = parser_with_chinook(__doc__)
    parser.add_argument("--engine", nargs="+", choices=ENGINES, default=ENGINES[:1])
    parser.add_argument("--first", type=int, metavar="N", help="ask only so many questions")
    parser.add_argument("--model", default=MODEL)
    arguments = parser.parse_args()
    original = existing(arguments.chinook)
    cases = json.loads(Path(__file__).with_name("chinook_questions.json").read_text())
    with closing(sqlite3.connect(f"{original.as_uri()}?mode=ro", uri=True)) as connection:
        expected = {
            case["question"]: connection.execute(case["sql"]).fetchall()
            for case in cases[: arguments.first]
        }
    totals = []
    for engine in arguments.engine:
        print(f"== {engine}", flush=True)
        with served(engine, original) as url:
            verdicts = Counter(
                judge(url, arguments.model, question, rows) for question, rows in expected.items()
            )
        counts = (f"{count} {verdict}" for verdict, count in verdicts.most_common())
        totals.append(f"{engine}: {', '.join(counts)}")
    print("\n".join(totals))


if __name__ == "__main__":
    with own_folders("XDG_STATE_HOME"):
        main()
