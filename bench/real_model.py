"""Put ten fixed questions on Chinook to the real local model, and compare the rows.

Usage: python3 -m bench.real_model [CHINOOK]
"""

import json
import sqlite3
import subprocess
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from bench.common import PROGRAM, chinook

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


def main() -> None:
    database = chinook()
    verdicts: Counter[str] = Counter()
    command = [str(PROGRAM), "ask", "--json", f"--db={database}", "--provider=local"]
    command += ["--model", MODEL]
    for case in json.loads(Path(__file__).with_name("chinook_questions.json").read_text()):
        with closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True)) as connection:
            expected = connection.execute(case["sql"]).fetchall()
        process = subprocess.run([*command, case["question"]], stdout=subprocess.PIPE, check=False)
        answer = json.loads(process.stdout)
        verdict = answer["status"]
        if verdict == "answered":
            verdict = "right" if holds(answer["queries"][-1]["rows"], expected) else "wrong"
        verdicts[verdict] += 1
        print(f"{verdict}: {case['question']} ({answer['usage']['model_calls']} calls)")
        for query in answer["queries"]:
            print("   ", " ".join(query["sql"].split()))
        print("   ", answer["answer"] or answer["error"]["message"], flush=True)
    print(", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common()))


if __name__ == "__main__":
    main()
