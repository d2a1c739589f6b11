"""Put vague, off-topic and unanswerable questions on the demo shop to the real local model.

Usage: .venv/bin/python -m bench.loose_questions [--model NAME]
"""

import argparse
import json
import subprocess
from collections import Counter

from bench.common import PROGRAM, own_folders
from bench.real_model import MODEL

QUESTIONS = {
    "vague": ["How are we doing?", "Which products are best?", "Anything unusual lately?"],
    "off-topic": ["Hello!", "Who wrote Hamlet?", "Write me a poem about autumn."],
    "unanswerable": ["What do our employees earn?", "How many people visited the website?"],
    "schema": ["How are customers and orders related?"],
}


def ask(model: str, question: str) -> str:
    flags = ["--json", "--db=demo", "--provider=local", "--model", model]
    process = subprocess.run([PROGRAM, "ask", *flags, question], capture_output=True, check=False)
    answer = json.loads(process.stdout)
    outcome = str(answer["status"])
    if outcome == "answered":
        outcome += " from a query" if answer["queries"] else " in words"
    said = answer["answer"] or answer["error"]["message"]
    print(f"{outcome}: {question} ({answer['usage']['model_calls']} calls)\n    {said}", flush=True)
    return outcome


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=MODEL)
    model = parser.parse_args().model
    counts = {kind: Counter(ask(model, q) for q in asked) for kind, asked in QUESTIONS.items()}
    for kind, outcomes in counts.items():
        print(f"{kind}: {', '.join(f'{count} {name}' for name, count in outcomes.items())}")


if __name__ == "__main__":
    with own_folders("XDG_STATE_HOME"):
        main()
