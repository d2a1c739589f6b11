"""The released surface. A line of tests/surface/ is never changed or removed.

What is new passes unpinned. To pin it for a release, run this file with PIN_SURFACE=1, which only
adds lines.
"""

import os

import pytest

from tests.support import surface
from tests.support.model import calls, delta, refuses, runs, says, stream
from tests.support.program import ROOT
from tests.support.serving import Served

pytestmark = pytest.mark.plain_build

BY_STATUS = "SELECT status, count(*) AS orders FROM orders GROUP BY 1 ORDER BY 2 DESC"
DOUBTED = "SELECT count(*) FROM orders WHERE status = 'Cancelled'"
METRICS = ("--metrics", ROOT / "examples/metrics.yaml")


def assert_kept(name, facts):
    path = ROOT / f"tests/surface/{name}.txt"
    released = set(path.read_text().splitlines())
    assert sorted(released - facts) == []
    if os.environ.get("PIN_SURFACE"):
        implied = {fact[:end] for fact in facts for end, sign in enumerate(fact) if sign in ".[:"}
        path.write_text("".join(f"{fact}\n" for fact in sorted(released | (facts - implied))))
    else:
        assert released


def test_the_library(build):
    header = (ROOT / "include/askdb.h").read_text()
    assert_kept("library", surface.library(build / "libaskdb.so", header))


def test_commands_and_flags(askdb):
    assert_kept("command_line", surface.command_line(askdb))


def test_routes_and_their_fields(askdb, model):
    with Served(askdb) as served:
        assert_kept("routes", surface.routes(served.document))


def asking(askdb, model):
    """Yields what each kind of ending prints."""
    thinking = stream(delta(reasoning_content="Hm."), delta(content="Delivered leads."))
    for steps in [
        (runs("SELECT nothing"), runs(BY_STATUS), thinking),
        (runs(DOUBTED), says("There are 99.")),
        (calls("ask_clarification", {"question": "Which?", "options": ["All"]}),),
        (calls("decline", {"reason": "No."}),),
        (refuses(401, "bad key"),),
    ]:
        model.script(*steps)
        for event in askdb("ask", "--events", "--conversation", "c", "Orders by status?").lines:
            # Each is pinned once, under its own name.
            inner = {key: None for key in ("answer", "query", "error") if key in event}
            yield f"event {event['type']}", event | inner
        model.script(*steps)
        # Vega-Lite's fields are not askdb's to keep.
        yield "ask", askdb("ask", "--json", "Orders by status?").json | {"chart": None}


def other_commands(askdb, model):
    (askdb.folder / "broken.yaml").write_text("metrics: [{name: a, definition: b, tables: [c]}]")
    model.script(runs(BY_STATUS), says("Delivered leads."))
    for reply in ("How many new customers did we get?", "1"):
        askdb("ask", *METRICS, "--conversation", "last", reply)
    for name, *arguments in [
        ("sql", "sql", DOUBTED),
        ("sql", "sql", "SELECT nothing"),
        ("tables", "tables"),
        ("doctor", "doctor"),
        ("check", "check", "--metrics", "broken.yaml"),
        ("history", "history"),
        ("history readings", "history", "readings"),
        ("replay --rerun", "replay", "--rerun"),
        ("init", "init"),
    ]:
        yield name, askdb("--json", *arguments).json
    turn = askdb("history", "--json", "show", "last").json["turns"][0]
    yield "history show", {"turns": [turn | {"answer": None}]}


def evaluating(askdb, model):
    cases = ("eval", "--json", *METRICS, "--cases", ROOT / "examples/cases.yaml")
    cases += ("--only", "cancelled,order_value", "--sample", "2")
    askdb(*cases, "--dry-run", "--output", "before.json")
    scores = '{"accuracy": 1, "faithfulness": 1, "clarity": 1, "completeness": 1, "refusal": 1}'
    model.script(runs(DOUBTED), says("None."), says(scores))
    report = askdb(*cases, "--judge", "--compare", "before.json").json
    report["summary"]["by_tag"] = {}
    report["summary"]["by_kind"] = {"NAME": report["summary"]["by_kind"]["simple"]}
    report["run"] = {
        key: report["run"][key]
        for key in ("version", "source", "scoring", "file", "provider", "model", "sample", "seed")
    }
    yield "eval", report


def test_the_json_of_the_commands(askdb, model):
    printed = [*asking(askdb, model), *other_commands(askdb, model), *evaluating(askdb, model)]
    facts = set().union(*(surface.fields(value, name) for name, value in printed))
    assert_kept("json", facts)
