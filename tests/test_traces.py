"""Traces, `askdb replay`, `--rerun`, and what `--verbose` ends with."""

import json
import sqlite3
import stat
from contextlib import closing

import pytest

from tests.support.model import answers_after, runs, says
from tests.support.program import make_database

COUNT = "SELECT count(*) AS n FROM products"
THEIRS = [
    {"type": "ThinkEvent", "text": "Count them.", "unknown": 1},
    {"type": "ToolCallEvent", "tool_name": "run", "arguments": {"sql": "SELECT 1"}},
    {"type": "ObservationEvent", "content": "bad \x1b[2J column", "is_error": True},
    {"type": "RetryEvent", "reason": "bad column", "attempt": 1},
    {"type": "UsageEvent", "input_tokens": 70, "cached_input_tokens": 7, "latency_ms": 12.5},
    {"type": "AnswerEvent", "text": "共 3 个"},
]


@pytest.fixture
def traces(askdb, model):
    model.script(answers_after(COUNT, "There are some."))
    return askdb.folder / "home/.local/state/askdb/traces"


def write_lines(path, lines):
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


def test_a_question_leaves_a_private_trace(askdb, traces):
    askdb("ask", "Count the products", env={"ASKDB_API_KEY": "sk-never-written"})
    (path,) = traces.iterdir()
    lines = [json.loads(line) for line in path.read_text().splitlines()]
    assert (lines[0]["text"], lines[0]["database"]) == ("Count the products", "demo")
    assert [line["input_tokens"] for line in lines if line["type"] == "usage"] == [100, 100]
    times = [line["elapsed_ms"] for line in lines[1:]]
    assert times == sorted(times)
    assert "never-written" not in path.read_text()
    assert [stat.S_IMODE(p.stat().st_mode) for p in (traces, path)] == [0o700, 0o600]


def test_no_trace(askdb, traces):
    assert askdb("ask", "--no-trace", "Count the products").status == 0
    assert not traces.exists()


def test_only_old_traces_of_askdb_s_are_pruned(askdb, traces):
    traces.mkdir(parents=True)
    (traces / "askdb-20200101T000000.000000Z-a-b.jsonl").touch()
    (traces / "mine.jsonl").touch()
    for number in range(3):
        askdb("ask", f"Count {number}", env={"ASKDB_MAX_TRACES": "2"})
    kept = [path.read_text()[:60] for path in sorted(traces.iterdir())]
    assert ["Count 1" in kept[0], "Count 2" in kept[1], kept[2:]] == [True, True, [""]]


def test_a_folder_that_cannot_be_written_costs_only_a_note(askdb, traces):
    outcome = askdb("ask", "Count the products", env={"ASKDB_TRACE_DIR": "/dev/null/traces"})
    assert outcome.status == 0
    assert "Could not write a trace" in outcome.err


def test_replay_shows_it_again_without_a_model(askdb, model, traces):
    model.script(runs("SELECT nope"), runs(COUNT), says("There are some."))
    live = askdb("ask", "--json", "--conversation", "c", "Count the products").json
    askdb("ask", "Another")
    model.requests.clear()
    shown = askdb("replay", "c")
    assert all(part in shown.out for part in ("> Count the products", COUNT, "There are some."))
    assert all(part in shown.err for part in ("ACT", "OBSERVE", "RETRY", "3 model calls"))
    assert askdb("replay", "--json", min(traces.iterdir())).json == live
    assert "> Another" in askdb("replay").out
    assert model.requests == []


def test_a_broken_line_is_skipped_with_a_warning(askdb, traces):
    askdb("ask", "Count the products")
    (path,) = traces.iterdir()
    first, *rest, last = path.read_bytes().splitlines()
    path.write_bytes(b"\r\n".join([b"\xef\xbb\xbf" + first, b"{\xff", b"", *rest, last]))
    outcome = askdb("replay", path)
    assert (outcome.status, outcome.err.count("is broken")) == (0, 1)
    assert "Line 2 " in outcome.err
    assert "There are some." in outcome.out
    path.write_bytes(b"\n".join([first, *rest, last[:50]]))
    assert COUNT in askdb("replay", path).out


def test_fields_of_any_type_do_no_harm(askdb, traces, tmp_path):
    askdb("ask", "Count the products")
    lines = [json.loads(line) for line in next(traces.iterdir()).read_text().splitlines()] + THEIRS
    odd = [None, -(2**63), 1e300, "x", [[1]], {"columns": [1], "rows": [[{}], 2], "queries": [3]}]
    mangled = [line | {key: value} for line in lines for key in line for value in odd]
    path = write_lines(tmp_path / "odd.jsonl", mangled)
    assert askdb("replay", path).status == 0
    assert askdb("replay", "--events", path).lines


def test_queryagent_s_traces(askdb, tmp_path):
    outcome = askdb("replay", write_lines(tmp_path / "theirs.jsonl", THEIRS))
    assert outcome.out == "共 3 个\n"
    for part in (
        "THINK   Count them.",
        'run {"sql":"SELECT 1"}',
        "RETRY   bad",
        "7 of them cached",
    ):
        assert part in outcome.err
    assert "\x1b" not in outcome.err
    asks = {"type": "ClarifyEvent", "question": "Which?", "conflicting_metrics": ["a", "b"]}
    assert "Which?\n  1. a" in askdb("replay", write_lines(tmp_path / "asks.jsonl", [asks])).out
    fails = {"type": "ErrorEvent", "error_type": "Timeout", "message": "too slow"}
    assert "Timeout: too slow" in askdb("replay", write_lines(tmp_path / "f.jsonl", [fails])).err


def test_what_is_no_trace(askdb, tmp_path):
    askdb("replay").assert_fails(2, "no trace")
    askdb("replay", "missing.jsonl").assert_fails(2, "neither a file nor a conversation")
    (tmp_path / "notes.txt").write_text("hello\n")
    askdb("replay", "notes.txt").assert_fails(2, "holds no event")


def test_rerun_shows_what_has_changed(askdb, model, tmp_path):
    rows = "('a', 1.5), ('b', 2), ('c', 9007199254740993)"
    path = make_database(tmp_path / "d.db", f"CREATE TABLE t (k, v); INSERT INTO t VALUES {rows}")
    model.script(answers_after("SELECT k, v FROM t", "Done."))
    askdb("ask", "--db", path, "List them")
    del askdb.env["ASKDB_DB"]
    assert "Nothing has changed" in askdb("replay", "--rerun").out
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("UPDATE t SET v = 7 WHERE k = 'a'")
        connection.execute("UPDATE t SET k = 'd' WHERE k = 'b'")
    (rerun,) = askdb("replay", "--rerun", "--json").json["reruns"]
    assert rerun["changes"]["rows"] == [
        ["was", "a", 1.5], ["now", "a", 7], ["added", "d", 2], ["removed", "b", 2]
    ]  # fmt: skip
    assert len(model.requests) == 2
    askdb("replay", "--rerun", env={"ASKDB_HIDE_COLUMNS": "v"}).assert_fails(1, "hidden")


def test_verbose_ends_with_tokens_time_and_cost(askdb, traces):
    last = askdb("ask", "-v", "Count the products").err.splitlines()[-1]
    assert "2 model calls; 200 input tokens, 80 of them cached; 20 output tokens" in last
    assert "cost" not in last
    prices = {"ASKDB_PRICE_INPUT": "3", "ASKDB_PRICE_CACHED": "0.5", "ASKDB_PRICE_OUTPUT": "15"}
    assert askdb("ask", "-v", "Count the products", env=prices).err.endswith("cost 0.000700\n")
