"""What a model may spend and send."""

import string
import subprocess
import sys

import pytest

from tests.limits.caps import cap
from tests.limits.figures import limit
from tests.support.model import DONE, call, calls, delta, raw, runs, says, stream
from tests.support.program import finish

GOOD = runs("SELECT 7 AS n")
ANSWER = says("Here it is.")


def ask(askdb, model, *steps, **env):
    model.script(*steps)
    return askdb("ask", "--json", "Go on", env=env)


def look_ups(count):
    return [calls("search_schema", {"query": f"orders {n}"}) for n in range(count)]


@pytest.mark.parametrize(
    ("most", "setting", "steps"),
    [
        (
            limit("results a question"),
            "max_queries",
            lambda count: [runs(*(f"SELECT {n} AS n" for n in range(count)))],
        ),
        (
            limit("repairs a result"),
            "max_repairs",
            lambda count: [*(runs(f"SELECT nope{n}") for n in range(count)), GOOD],
        ),
        (
            limit("tool calls a result"),
            "max_calls_per_query",
            lambda count: [*look_ups(count - 1), GOOD],
        ),
        (limit("tool calls a question"), "max_tool_calls", lambda count: look_ups(count)),
    ],
)
def test_budgets(askdb, model, most, setting, steps):
    env = {"ASKDB_MAX_CALLS_PER_QUERY": "1000"} if setting == "max_tool_calls" else {}
    assert ask(askdb, model, *steps(most), ANSWER, **env).status == 0
    spent = ask(askdb, model, *steps(most + 1), ANSWER, **env)
    spent.assert_fails(1, f"({most})")
    assert (spent.json["error"]["code"], setting in spent.err) == ("budget", True)


def test_the_same_call(askdb, model):
    most = limit("the same tool call")
    assert ask(askdb, model, *[GOOD] * most, ANSWER).status == 0
    ask(askdb, model, *[GOOD] * (most + 1), ANSWER).assert_fails(1, "repeating the same call")


def test_options(askdb, model):
    most = limit("options of a clarifying question")
    options = [letter * 3 for letter in string.ascii_letters[: most + 1]]
    asks = calls("ask_clarification", {"question": "Which?", "options": options})
    assert ask(askdb, model, asks).json["clarification"]["options"] == options[:most]


@pytest.mark.plain_build
def test_a_reply(askdb, model):
    most = limit("a reply")
    half = "So it goes.".ljust(1000) * (most // 2000)
    assert ask(askdb, model, says(half, half)).status == 0
    ask(askdb, model, says(half, half, ".")).assert_fails(1, f"longer than {most} bytes")


@pytest.mark.plain_build
def test_a_sentence_that_never_ends_is_not_read_again_for_each_piece(askdb, model):
    askdb.seconds = 2
    assert ask(askdb, model, GOOD, says(*["word " * 10] * 10_000)).status == 0


def test_tool_calls_in_a_reply(askdb, model):
    def code_after(count):
        parts = b"".join(call("execute_sql", {"sql": f"SELECT {n}"}, n) for n in range(count))
        return ask(askdb, model, stream(parts, finish="tool_calls")).json["error"]

    most = limit("tool calls in a reply")
    assert code_after(most)["code"] == "budget"
    assert f"{most} tool calls" in code_after(most + 1)["message"]


def test_a_message_of_a_stream(askdb, model):
    def reply(size):
        line = delta("stop", content="Hello.").rstrip().ljust(size)
        return ask(askdb, model, raw(line + b"\n\n" + DONE))

    most = limit("a message of a stream")
    assert reply(most).status == 0
    reply(most + 1).assert_fails(1, f"more than {most} bytes")


@pytest.mark.plain_build
def test_tools(askdb, model, site):
    script = """import askdb, sys
with askdb.connect("demo") as db:
    for names in (["x" * (int(sys.argv[1]) + 1)], [f"own{n}" for n in range(1000)]):
        try:
            for name in names:
                db.add_tool(lambda: 1, name=name.ljust(int(sys.argv[1]), "x"), description="One.")
        except askdb.Error as error:
            print(error)
    db.ask("Go on")
"""
    model.script(ANSWER)
    env = askdb.env | {"PYTHONPATH": str(site)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    command = [sys.executable, "-c", script, str(limit("a tool's name"))]
    process = subprocess.Popen(command, env=env, cwd=askdb.folder, **pipes)
    outcome, most = finish(cap(process)), limit("tools")
    assert f"more than {most} tools" in outcome.out, outcome.err
    assert outcome.out.count("cannot name a tool") == 1
    names = [tool["function"]["name"].rstrip("x") for tool in model.requests[0].json["tools"]]
    assert names.index("own0") + most - 3 <= len(names) < names.index("own0") + most
