"""Code chooses the chart, and the real Vega-Lite draws it."""

import json
import os
import subprocess

import pytest

from tests.support.model import Model, runs, says
from tests.support.program import ENDLESS, ROOT, Program
from tests.support.values import values

VEGA = ROOT / "tests/vega"
STATUSES = "SELECT status, count(*) AS orders FROM orders GROUP BY 1 ORDER BY 2 DESC"
MONTHS = "SELECT strftime('%Y-%m', ordered_at) AS month, sum(total) AS {} FROM orders GROUP BY 1"
BY_CHANNEL = """SELECT strftime('%Y-%m', ordered_at) AS month, channel, count(*) AS n FROM orders
    GROUP BY 1, 2"""
SPIKE = f"""{ENDLESS} SELECT datetime('2025-01-01', i || ' hours') AS at,
    iif(i = 7777, 500, i % 24) AS load FROM n LIMIT 10000"""
TWO = [("a", 1), ("b", 2)]

# The question, the statement, and the type.
CASES = {
    "names": ("Orders by status?", STATUSES, "bar"),
    "long names": ("Prices?", "SELECT name, price FROM products", "bar"),
    "many names": ("Ids?", "SELECT name, length(email) AS size FROM customers", "bar"),
    "namesakes": ("Who?", values(["name", "n"], ("Sam", 5), ("Sam", 4), (None, 3)), "bar"),
    "two names": (
        "Orders?",
        "SELECT status, channel, count(*) AS n FROM orders GROUP BY 1, 2",
        "grouped_bar",
    ),
    "two measures": ("What?", values(["k", "x", "x"], ("a", 1, 2), ("b", 3, 4)), "grouped_bar"),
    "months": ("Sales?", MONTHS.format("sales"), "line"),
    "best months": ("Best?", MONTHS.format("sales") + " ORDER BY 2 DESC LIMIT 5", "bar"),
    "years": ("Sales?", values(["year", "n"], (2026, 3), (2024, 1), (2025, 2)), "line"),
    "year and month": (
        "Sales?",
        values(["year", "month", "n"], (2024, 12, 1), (2025, 1, 2), (2025, 12, 3)),
        "line",
    ),
    "series": ("Orders?", BY_CHANNEL, "line"),
    "spike": ("Load?", SPIKE, "line"),
    "cumulative": ("Sales?", MONTHS.format("running_total"), "area"),
    "shares": ("What share has each status?", STATUSES, "pie"),
    "numbers": ("Costs?", "SELECT price, cost FROM products", "scatter"),
    "one number": ("Totals?", "SELECT total FROM orders", "histogram"),
    "one row": ("How many?", "SELECT count(*), sum(total) FROM orders", None),
    "no measure": ("Who?", "SELECT id, name FROM customers", None),
    "listing": ("Which orders?", "SELECT * FROM orders", None),
    "nulls": ("As a pie chart", values(["a", "b"], (None, None), (None, None)), None),
    "asked pie": ("Prices as a pie chart", "SELECT name, price FROM products", "pie"),
    "asked bars": ("Draw a bar graph of sales", MONTHS.format("sales"), "bar"),
    "asked line": ("用折线图显示", STATUSES, "line"),
    "asked area": ("Not a pie chart but an area chart", BY_CHANNEL, "area"),
    "asked histogram": ("A histogram of prices", "SELECT name, price FROM products", "histogram"),
    "asked of one row": ("As a bar chart", "SELECT 1 AS won, 2 AS lost", "bar"),
    "asked for none": ("Orders by status, without a chart", STATUSES, None),
    "not asked": ("Orders by product line and sales area", STATUSES, "bar"),
    "negative pie": ("A pie chart", values(["k", "n"], ("a", -1), ("b", 2)), "bar"),
    "infinite": ("What?", values(["k", "n"], ("a", float("inf")), *TWO), "bar"),
    "path": ("What?", values(["a.b[0]", "sum(t.x)"], *TWO), "bar"),
    "quotes": ("What?", values(['it\'s "x"', "back\\slash\n"], *TWO), "bar"),
    "twins": ("What?", values(["x", "x"], *TWO), "bar"),
    "members": ("What?", values(["constructor", "__proto__"], *TWO), "bar"),
    "member values": ("As a pie", values(["", "n"], ("constructor", 1), ("__proto__", 2)), "pie"),
}


@pytest.fixture(scope="module")
def charts(build, tmp_path_factory):
    askdb = Program(build / "askdb", tmp_path_factory.mktemp("charts"))
    with Model() as model:
        flags = ["--db=demo", f"--base-url={model.url}", "--model=scripted", "--max-rows=10000"]

        def chart(question, sql):
            model.script(runs(sql), says("Here."))
            answer = askdb("ask", "--json", *flags, question).json
            assert answer["status"] == "answered", answer["error"]
            return answer["chart"]

        return {name: chart(question, sql) for name, (question, sql, _) in CASES.items()}


def check_choices(charts):
    types = {name: chart and chart["usermeta"]["type"] for name, chart in charts.items()}
    assert types == {name: kind for name, (*_, kind) in CASES.items()}


def check_data(charts):
    def column(name, field):
        return [point[field] for point in charts[name]["data"]["values"]]

    assert column("namesakes", "name") == ["Sam", "Sam (2)", "NULL"]
    assert column("year and month", "month") == ["2024-12", "2025-01", "2025-12"]
    assert sum(column("one number", "rows")) == 2028
    assert sum(column("asked pie", "price")) == pytest.approx(642.15)
    assert charts["many names"]["title"] == "Showing 30 of 400 values."
    assert len(column("spike", "load")) <= 1000
    assert max(column("spike", "load")) == 500


def check_drawings(charts):
    if not (VEGA / "node_modules").exists():
        pytest.skip("Vega-Lite is not installed: run npm ci in tests/vega")
    specs = {name: chart for name, chart in charts.items() if chart}
    output = subprocess.check_output(
        ["node", VEGA / "render.js"],
        input=json.dumps(list(specs.values())).encode(),
        env=os.environ | {"TZ": "America/Los_Angeles"},
    )
    drawings = dict(zip(specs, json.loads(output), strict=True))
    assert {name: d["complaints"] for name, d in drawings.items() if d["complaints"]} == {}
    for name, drawing in drawings.items():
        points = [point for point in specs[name]["data"]["values"] if None not in point.values()]
        assert drawing["marks"] >= len(points) > 0, name
        assert "NaN" not in drawing["svg"], name
    assert drawings["years"]["labels"][:3] == ["2024", "2025", "2026"]
    assert "Nov 2024" not in drawings["months"]["svg"]


# One test, so that parallel runs ask each question once.
def test_charts_are_chosen_filled_and_drawn(charts):
    check_choices(charts)
    check_data(charts)
    check_drawings(charts)


def test_a_chart_is_not_carried_over(askdb, model):
    model.script(runs(STATUSES), says("Here."), runs("SELECT 1 AS n"), says("Here."))
    outcome = askdb("chat", "--json", stdin="Orders as a pie chart?\nHow many shops are there?\n")
    assert [answer["chart"] is not None for answer in outcome.lines] == [True, False]
