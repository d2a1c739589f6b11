"""Which metrics a question names, and which of their readings."""

import pytest

from bench.clarify import MIN_RIGHT, QUESTIONS, find_misses
from tests.support.model import says
from tests.support.program import ROOT

CASES = ROOT / "tests/readings"
NAMES = """\
metrics:
  - {name: revenue, definition: x}
  - {name: net_revenue, display_name: 净收入, definition: x}
  - {name: income, aliases: 收入, definition: x}
  - {name: conversion, aliases: [Taux de réussite], definition: x}
  - {name: activeUsers, aliases: [DAU, 活跃用户], definition: x}
  - {name: best sellers, definition: x}
  - {name: churn, definition: x}
"""


def ask(askdb, question, *flags):
    return askdb("ask", "--json", *flags, question).json


@pytest.mark.plain_build
def test_it_asks_when_it_should_and_only_then(build, tmp_path):
    misses = find_misses(build / "askdb", tmp_path)
    assert len(QUESTIONS) - len(misses) >= MIN_RIGHT, misses


@pytest.mark.parametrize(
    ("question", "metrics"),
    [
        ("Who CHURNED, and their revenues?", ["churn", "revenue"]),
        ("Net-revenue by month", ["net_revenue"]),
        ("Net revenue beside revenue", ["net_revenue", "revenue"]),
        ("Is it net? Revenue, I mean", ["revenue"]),
        ("Conversations of inactive users, or activated users", []),
        ("DAUs, bestsellers and taux de reussite", ["activeUsers", "best sellers", "conversion"]),
        ("上月净收入和ＤＡＵ是多少", ["net_revenue", "activeUsers"]),
        ("活跃的用户带来多少收入", ["activeUsers", "income"]),
    ],
)
def test_a_metric_is_named_by_whole_words(askdb, model, question, metrics):
    (askdb.folder / "metrics.yaml").write_text(NAMES)
    model.script(says("Hello."))
    assert ask(askdb, question)["metrics"] == metrics


@pytest.mark.plain_build
def test_readings_come_from_the_words_of_a_caution(askdb, model):
    askdb.env["ASKDB_METRICS"] = str(CASES / "cautions.yaml")
    model.script(says("Hello."))
    lines = (CASES / "questions.txt").read_text().splitlines()[1:]
    expected = dict(line.split(" => ") for line in lines)
    options, found = {}, {}
    for question in expected:
        answer = ask(askdb, question)
        [metric] = answer["metrics"]
        if metric not in options:
            options[metric] = ask(askdb, metric)["clarification"]["options"]
        stated = "".join(answer["assumptions"])
        numbers = [str(n) for n, label in enumerate(options[metric], 1) if label in stated]
        found[question] = "none" if answer["status"] == "clarify" else " ".join(numbers)
    assert found == expected
    assert options["deliveries"] == [
        "Parcels, by the date of dispatch.",
        "Support goes by arrival date",
        "Billing goes by invoice date.",
    ]
    assert options["headcount"] == ["Employees on the payroll.", "Teams disagree. Ask first."]
