"""Whether askdb asks which reading is meant when it should, and only then.

The model is scripted and never asks by itself, so every question back is askdb's own.

Usage: python3 -m bench.clarify
"""

import json
import sys
import tempfile
from pathlib import Path

from bench.common import PROGRAM
from tests.support.model import Model, answers_after
from tests.support.program import ROOT, Program

QUESTIONS = json.loads((ROOT / "bench/clarify_questions.json").read_text())["questions"]
MIN_RIGHT = 38


def find_misses(program: Path, folder: Path) -> list[str]:
    """A question is right if it is asked about before any model call, or else is answered.

    Either way, the answer must cite the metric that the question names, and no other.
    """
    askdb = Program(program, folder)
    misses = []
    with Model() as model:
        model.script(answers_after("SELECT COUNT(*) FROM orders", "Here it is."))
        flags = ["--db", "demo", "--metrics", ROOT / "examples/metrics.yaml", "--json"]
        flags += ["--base-url", model.url, "--model", "scripted"]
        for case in QUESTIONS:
            calls_before = len(model.requests)
            answer = askdb("ask", *flags, case["question"]).json
            found = (answer["status"], len(model.requests) > calls_before, answer["metrics"])
            wanted = (
                "clarify" if case["asks"] else "answered",
                not case["asks"],
                [case["metric"]] if case["metric"] else [],
            )
            if found != wanted:
                misses.append(f"{case['question']}: {found}, not {wanted}")
    return misses


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        misses = find_misses(PROGRAM, Path(folder))
    right = len(QUESTIONS) - len(misses)
    print(*misses, f"{right} of {len(QUESTIONS)} right; the target is {MIN_RIGHT}", sep="\n")
    sys.exit(right < MIN_RIGHT)


if __name__ == "__main__":
    main()
