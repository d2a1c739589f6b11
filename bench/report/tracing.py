"""Have a scripted model say each sentence of sentences.txt, and count those that are withheld.

Usage: .venv/bin/python -m bench.report.tracing [--show tuning|held-out] [--program PATH]
"""

import argparse
import json
import random
import re
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from bench.common import PROGRAM
from bench.report.cases import FOLDER, Case, read_cases
from tests.support.model import Model, runs, says

CHOICE = re.compile(r"\{(.*?)\|(.*?)\}")
HALVES = ["tuning", "held-out"]


@dataclass(frozen=True)
class Sentence:
    case: Case
    half: str
    text: str
    is_true: bool
    is_local_model_s: bool


def read_sentences() -> Iterator[Sentence]:
    cases = read_cases()
    for section in (FOLDER / "sentences.txt").read_text().split("\n== ")[1:]:
        name, *lines = section.strip().split("\n")
        case, half = cases[name], HALVES[list(cases).index(name) % 2]
        for line in lines:
            if line[0] in "+-":
                yield Sentence(case, half, line[2:], line[0] == "+", True)
            else:
                yield Sentence(case, half, CHOICE.sub(r"\1", line), True, False)
                yield Sentence(case, half, CHOICE.sub(r"\2", line), False, False)


def with_a_digit_changed(sentences: list[Sentence]) -> Iterator[Sentence]:
    """No writer chose these errors. A few are true by chance, or only change a name."""
    generator = random.Random(1)
    for sentence in sentences:
        places = [digit.start() for digit in re.finditer("[0-9]", sentence.text)]
        if sentence.is_true and places:
            text, place = sentence.text, generator.choice(places)
            digit = generator.choice("123456789".replace(text[place], ""))
            yield replace(sentence, text=text[:place] + digit + text[place + 1 :], is_true=False)


def is_withheld(program: Path, model: Model, sentence: Sentence, home: str) -> bool:
    case = sentence.case
    first, *others = case.statements
    model.script(runs(first, *others) if others else says(first), says(sentence.text))
    flags = [f"--db={case.database}", f"--base-url={model.url}", "--model=scripted", "--json"]
    command = [str(program), "ask", f"--mode={'tools' if others else 'direct'}", *flags]
    output = subprocess.check_output([*command, case.question], env={"HOME": home})
    answer = json.loads(output)
    return any(warning["code"] == "untraced_figure" for warning in answer["warnings"])


def describe(verdicts: dict[Sentence, bool]) -> str:
    parts = []
    for is_true in (False, True):
        found = [held for sentence, held in verdicts.items() if sentence.is_true == is_true]
        share = sum(found) / max(len(found), 1)
        parts.append(f"{sum(found)} of {len(found)} {str(is_true).lower()} ({share:.1%})")
    return "withheld " + " and ".join(parts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--show", choices=HALVES, help="list the mistakes in this half")
    parser.add_argument("--program", type=Path, default=PROGRAM)
    arguments = parser.parse_args()
    everything = list(read_sentences())
    sentences = [sentence for sentence in everything if sentence.case.is_available]
    if len(sentences) < len(everything):
        print(f"Skipped {len(everything) - len(sentences)} sentences, whose databases are absent.")
    with Model() as model, tempfile.TemporaryDirectory() as home:
        verdicts = {s: is_withheld(arguments.program, model, s, home) for s in sentences}
        changed = {
            s: is_withheld(arguments.program, model, s, home)
            for s in with_a_digit_changed(sentences)
        }
    for sentence, held in (verdicts | changed).items():
        if sentence.half == arguments.show and held == sentence.is_true:
            print(f"{'withheld' if held else 'shown'} [{sentence.case.name}] {sentence.text}")
    for half in HALVES:
        print(f"{half}: {describe({s: v for s, v in verdicts.items() if s.half == half})}")
    print(f"local model's: {describe({s: v for s, v in verdicts.items() if s.is_local_model_s})}")
    print(f"all: {describe(verdicts)}")
    print(f"one digit changed at random: withheld {sum(changed.values())} of {len(changed)}")


if __name__ == "__main__":
    main()
