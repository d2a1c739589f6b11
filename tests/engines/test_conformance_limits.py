"""How every engine must cap rows, stop statements and weigh plans."""

import signal
import uuid

import pytest

from tests.support.dialogue import Dialogue
from tests.support.engines import SERVER_ENGINES
from tests.support.program import finish, wait_until

ANY_COST = {"ASKDB_MAX_COST": "1000000000000000000"}
on_servers = pytest.mark.parametrize("engine", SERVER_ENGINES)


def marked(statement):
    marker = uuid.uuid4().hex
    return statement.replace(" ", f" /* {marker} */ ", 1), marker


@pytest.mark.parametrize(("cap", "is_cut"), [(3, True), (4, False)])
def test_the_cut_is_stated_only_when_rows_were_lost(sql, cap, is_cut):
    query = sql("SELECT id FROM orders", "--max-rows", cap).json["query"]
    assert (len(query["rows"]), query["truncated"]) == (cap, is_cut)


def test_the_cap_comes_after_aggregation(sql):
    assert sql("SELECT count(*) FROM orders", "--max-rows", 1).json["query"]["rows"] == [[4]]


def test_bytes_are_capped(sql, server):
    query = sql(server.many_rows, env={"ASKDB_MAX_RESULT_BYTES": "10000"}).json["query"]
    assert query["truncated"]
    assert 0 < len(query["rows"]) < 1000


@pytest.mark.plain_build
def test_ten_million_rows_take_no_more_memory_than_a_few(askdb, server, shop):
    def peak_kilobytes(statement):
        with Dialogue(askdb.start("chat", "--json", "--db", shop.url)) as chat:
            assert chat(f"/sql {statement}")["query"]["rows"]
            with open(f"/proc/{chat.process.pid}/status") as status:
                return int(status.read().partition("VmHWM:")[2].split()[0])

    assert peak_kilobytes(server.many_rows) < peak_kilobytes("SELECT 1") + 8000


@on_servers
@pytest.mark.threads
def test_the_cap_stops_the_statement_on_the_server(askdb, server, shop):
    statement, marker = marked(server.endless_rows)
    with Dialogue(askdb.start("chat", "--json", "--db", shop.url, env=ANY_COST)) as chat:
        query = chat(f"/sql {statement}")["query"]
        assert (len(query["rows"]), query["truncated"]) == (1000, True)
        wait_until(lambda: server.running(marker) == 0, 10)
        assert chat("/sql SELECT count(*) FROM orders")["query"]["rows"] == [[4]]


@pytest.mark.threads
def test_the_time_limit_stops_the_statement(askdb, engine, server, shop):
    statement, marker = marked(server.slow)
    command = ("chat", "--json", "--db", shop.url, "--timeout", "0.5")
    with Dialogue(askdb.start(*command, env=ANY_COST)) as chat:
        error = chat(f"/sql {statement}")["error"]
        assert (error["code"], "time limit of 0.5 s" in error["message"]) == ("timeout", True)
        wait_until(lambda: engine not in SERVER_ENGINES or server.running(marker) == 0, 10)
        assert chat("/sql SELECT count(*) FROM orders")["query"]["rows"] == [[4]]


@on_servers
@pytest.mark.threads
def test_ctrl_c_stops_the_statement_on_the_server(askdb, server, shop):
    statement, marker = marked(server.slow)
    process = askdb.start(
        "sql", "--json", "--db", shop.url, "--timeout", 600, statement, env=ANY_COST
    )
    try:
        wait_until(lambda: server.running(marker) > 0)
    finally:
        process.send_signal(signal.SIGINT)
        outcome = finish(process, timeout=20)
    assert (outcome.status, outcome.json["error"]["code"]) == (130, "cancelled")
    wait_until(lambda: server.running(marker) == 0, 10)


def test_the_cost_gate(askdb, server):
    if server.cross_join is None:
        pytest.skip(f"this {server.title} has no plans")
    database = server.create(server.numbers.format(name="numbers", count=3000))

    def run(statement, **env):
        return askdb("sql", "--json", "--db", database.url, statement, env=env)

    refused = run(server.cross_join)
    refused.assert_fails(1, "cannot run a plan")
    assert refused.json["error"]["code"] == "cost"
    on_keys = "SELECT count(*) FROM numbers a JOIN numbers b ON a.i = b.i"
    assert run(on_keys).json["query"]["rows"] == [[3000]]
    assert run(on_keys, ASKDB_MAX_COST="100").json["error"]["code"] == "cost"
