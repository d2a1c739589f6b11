"""More questions in hand than there are connections, parsers or threads to keep."""

import json
import threading
from contextlib import ExitStack, closing

from tests.server.holding import PROMPT
from tests.support.model import delta, runs, stream
from tests.support.program import wait_until
from tests.support.serving import Served

CROWD = 70
RANKING = (
    "SELECT category, count(*) / 7 FROM products GROUP BY category ORDER BY sum(price) DESC LIMIT 2"
)


def test_a_crowd_shares_one_connection_and_gets_the_same_answer(askdb, model):
    gate = threading.Event()

    def reply(request):
        has_rows = request.json["messages"][-1]["role"] == "tool"
        return stream(gate, delta(content="These two.")) if has_rows else runs(RANKING)

    model.script(reply)
    env = {"ASKDB_MAX_CONNECTIONS": "1", "ASKDB_PROBE_SECONDS": "60"}
    with Served(askdb, env=env) as served, ExitStack() as stack:
        alone = served.post("/api/v1/sql", {"sql": RANKING}).json["query"]
        waiting = [
            stack.enter_context(closing(served.open("POST", PROMPT, {"question": "Which lead?"})))
            for _ in range(CROWD)
        ]
        wait_until(lambda: len(model.requests) == 2 * CROWD, seconds=120)
        gate.set()
        queries = [json.load(each.getresponse())["queries"][0] for each in waiting]
    assert "gives" in alone["warnings"][0]["message"], "a probe has run"
    for query in queries:
        assert (query["rows"], query["warnings"]) == (alone["rows"], alone["warnings"])
