"""More questions in hand than there are connections, parsers or threads to keep."""

import json
import threading
from contextlib import ExitStack, closing, suppress
from pathlib import Path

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


def is_asleep(served):
    threads = Path(f"/proc/{served.process.pid}/task").glob("*/stat")
    with suppress(OSError):  # a thread has ended meanwhile
        return all(each.read_text().rpartition(") ")[2][0] == "S" for each in threads)


def test_a_full_pool_is_healthy_and_serves_in_order_of_arrival(askdb, postgres):
    def send(sql):
        connection = stack.enter_context(closing(served.open("POST", "/api/v1/sql", {"sql": sql})))
        wait_until(lambda: any(line.get("statement") == sql for line in served.log))
        wait_until(lambda: is_asleep(served))
        return connection

    env = {"ASKDB_DB": postgres.create(postgres.shop).url, "ASKDB_MAX_CONNECTIONS": "1"}
    env |= {"ASKDB_MAX_COST": "1000000000000000000", "ASKDB_TIMEOUT": "600"}
    with Served(askdb, env=env) as served, ExitStack() as stack:
        slow = send(postgres.slow.replace(" ", " /* hogging */ ", 1))
        wait_until(lambda: postgres.running("hogging") > 0)
        line = [send(f"SELECT extract(epoch FROM clock_timestamp()), {n}") for n in range(8)]
        assert served.get("/health").status == 200
        audited = [each["event"] for each in served.log if "database" in each]
        assert audited == ["sql_started"] * 9, "a kill now would keep none out of the log"
        slow.close()
        moments = [float(json.load(each.getresponse())["query"]["rows"][0][0]) for each in line]
    assert moments == sorted(moments)
