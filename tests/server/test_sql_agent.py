"""SQL Agent's /api/chat, as its own client reads it."""

import threading

from tests.server.conftest import COUNT
from tests.support.model import calls, delta, refuses, runs, says, stream
from tests.support.serving import next_event

START = {"type": "start", "data": "Workflow started"}
END = {"type": "end", "data": "Workflow finished"}
GENRES = "SELECT 'Jazz' AS name, 6 AS sales, 'x' AS name UNION ALL SELECT 'Pop', 3, 'x'"
UP_TO_SQL = ["query_router", "query_rewriter", "table_selector", "sql_generator", "sql_validator"]


def chat(served, message, **fields):
    """The nodes in order, what they carried, the text, and the last event."""
    first, *events, last = served.post("/api/chat", {"message": message, **fields}).events
    assert first == START
    updates = [event for event in events if event["type"] == "node_update"]
    state = {key: value for update in updates for key, value in update.items()}
    text = "".join(event["content"] for event in events if event["type"] == "token")
    assert text == state.get("response", "")
    return [update["node"] for update in updates], state, last


def test_an_answer_visits_every_node_and_its_thread_remembers(served, model):
    model.script(runs(GENRES), says("Jazz sold 6. ", "Pop sold 3."))
    nodes, state, last = chat(served, "Sales by genre", thread_id="t1")
    drawing = ["visualization_planner", "visualization_generator"]
    assert (nodes, last) == ([*UP_TO_SQL, "sql_executor", "response_synthesizer", *drawing], END)
    assert (state["sql"], state["response"]) == (GENRES, "Jazz sold 6. Pop sold 3.")
    assert state["data"][0] == {"name": "Jazz", "sales": 6, "name_2": "x"}
    assert state["visualization"]["data"]["values"][1] == {"name": "Pop", "sales": 3}

    model.script(runs("SELECT nme FROM products"), runs(COUNT), says("There are some."))
    nodes, state, _ = chat(served, "And how many products?", thread_id="t1")
    assert nodes[5:] == [*UP_TO_SQL[3:], "sql_executor", "response_synthesizer", drawing[0]]
    assert "Jazz" in model.requests[-1].body.decode()
    chat(served, "And how many products?")
    assert "Jazz" not in model.requests[-1].body.decode()


def test_replies_without_rows(served, model):
    for step, response in [
        (says("Hello."), "Hello."),
        (calls("ask_clarification", {"question": "Which?", "options": ["A"]}), "Which?\n1. A"),
    ]:
        model.script(step)
        nodes, state, last = chat(served, "Hi")
        assert (nodes, state["response"], last) == (
            ["query_router", "general_agent"],
            response,
            END,
        )

    model.script(runs("DELETE FROM orders"), says("Done."))
    nodes, state, last = chat(served, "Delete the orders")
    assert (nodes, last) == ([*UP_TO_SQL, "response_synthesizer"], END)
    assert "Nothing was changed" in state["response"]

    model.script(refuses(401, "bad key"))
    nodes, _, last = chat(served, "How many products?")
    assert (nodes, last["type"]) == ([], "error")
    assert "key" in last["error"]


def test_tokens_come_while_the_model_writes(served, model):
    gate = threading.Event()
    model.script(
        runs(GENRES), stream(delta(content="Jazz sold 6. Pop"), gate, delta(content=" did too."))
    )
    response = served.open("POST", "/api/chat", {"message": "Sales by genre"}).getresponse()
    while (event := next_event(response))["type"] != "token":
        pass
    gate.set()
    assert event["content"] == "Jazz sold 6."
    assert list(iter(lambda: next_event(response), None))[-1] == END
