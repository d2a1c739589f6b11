"""Score askdb and a plain call to the same model on one sample of Spider.

Usage: python3 -m bench.accuracy --model NAME [--ollama URL] [--half test|tuning] [--sample N]
       [--seed N] [--concurrency N] [--steps NAME...] [--output FOLDER]

NAME is as `ollama list` shows it. askdb's own import of SmolLM2 starts with "askdb/".
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from bench.common import PROGRAM
from bench.plain_call import write_sql

SPIDER = Path(__file__).resolve().parents[2] / "shared/data/spider"
DATABASES = SPIDER / "database"
# Each adds to the one before.
STEPS = {
    "bare": {"ASKDB_MODEL_SEES": "schema", "ASKDB_MEND": "false", "ASKDB_COACH": "false"},
    "values": {"ASKDB_MEND": "false", "ASKDB_COACH": "false"},
    "mend": {"ASKDB_COACH": "false"},
    "askdb": {},
    "votes": {"ASKDB_VOTES": "3"},
}
COUNTS = ["measured", "right", "silently_wrong", "wrong_with_warning", "failed"]
Case = dict[str, str]


def database_of(case: Case) -> Path:
    return (DATABASES / case["db_id"] / f"{case['db_id']}.sqlite").resolve()


def draw(half: str, size: int, seed: int) -> list[Case]:
    """In the file's order, which keeps a database's questions together."""
    if not SPIDER.is_dir():
        sys.exit(f"Skipped: {SPIDER} is absent.")
    names = json.loads(Path(__file__).with_name("spider_split.json").read_text())[half]
    cases = json.loads((SPIDER / "dev.json").read_text())
    cases = [case for case in cases if case["db_id"] in names and database_of(case).exists()]
    places = random.Random(seed).sample(range(len(cases)), min(size, len(cases)))
    return [cases[place] for place in sorted(places)]


def evaluate(cases: Path, flags: list[str], settings: dict[str, str]) -> Any:
    command = [str(PROGRAM), "eval", "--json", f"--public={cases}", f"--db-dir={DATABASES}"]
    process = subprocess.run(
        [*command, *flags], stdout=subprocess.PIPE, env=os.environ | settings, check=False
    )
    if process.returncode not in (0, 3):
        sys.exit(process.returncode)
    return json.loads(process.stdout)


def run_step(step: str, arguments: argparse.Namespace, cases: list[Case], folder: Path) -> Any:
    if step != "plain":
        flags = [f"--base-url={arguments.ollama}", f"--model={arguments.model}"]
        flags += ["--provider=ollama", f"--concurrency={arguments.concurrency}"]
        return evaluate(folder / "cases.json", flags, STEPS[step])

    def call(case: Case) -> str:
        return write_sql(arguments.ollama, arguments.model, database_of(case), case["question"])

    with ThreadPoolExecutor(arguments.concurrency) as pool:
        (folder / "plain.sql").write_text("\n".join(pool.map(call, cases)) + "\n")
    return evaluate(folder / "cases.json", [f"--predictions={folder / 'plain.sql'}"], {})


def describe(step: str, summary: Any) -> str:
    """Nothing warns the user of a plain call, and it is one call."""
    if step == "plain":
        wrong = summary["silently_wrong"] + summary["wrong_with_warning"]
        summary |= {"silently_wrong": wrong, "wrong_with_warning": 0, "right_with_warning": 0}
        summary |= {"model_calls_a_case": 1}
    counts = ", ".join(f"{summary[name]} {name}" for name in [*COUNTS, "right_with_warning"])
    accuracy = "{rate:.1%} ({low:.0%} to {high:.0%})".format(**summary["accuracy"])
    return f"{step}: {accuracy}; {counts}; {summary['model_calls_a_case']:.2f} calls"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", required=True)
    parser.add_argument("--ollama", default="http://127.0.0.1:11434")
    parser.add_argument("--half", choices=["test", "tuning"], default="test")
    parser.add_argument("--sample", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--concurrency", type=int, default=1)
    parser.add_argument("--steps", nargs="+", choices=["plain", *STEPS], default=["plain", "askdb"])
    parser.add_argument("--output", type=Path, help="keep each step's report in this folder")
    arguments = parser.parse_args()
    cases = draw(arguments.half, arguments.sample, arguments.seed)
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.output or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "cases.json").write_text(json.dumps(cases))
        for step in arguments.steps:
            report = run_step(step, arguments, cases, folder)
            (folder / f"{step}.json").write_text(json.dumps(report))
            print(describe(step, report["summary"]), flush=True)


if __name__ == "__main__":
    main()
