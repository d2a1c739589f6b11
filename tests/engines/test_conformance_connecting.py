"""What every engine with a server must do about accounts, and servers that fail."""

import signal

import pytest

from tests.support.dialogue import Dialogue
from tests.support.engines import SERVER_ENGINES
from tests.support.engines.base import PASSWORD
from tests.support.program import finish, free_port, wait_until
from tests.support.relay import Relay

pytestmark = pytest.mark.parametrize("engine", SERVER_ENGINES)
ANY_COST = {"ASKDB_MAX_COST": "1000000000000000000"}


@pytest.fixture
def relay(server):
    with Relay(server.port) as running:
        yield running


@pytest.mark.parametrize(
    ("right", "wrong", "status", "cause"),
    [
        pytest.param(PASSWORD, "SECRET-w#r@o%ng", 2, "password", id="password"),
        pytest.param("/{name}", "/nowhere", 2, "nowhere", id="database"),
        pytest.param(":{port}/", ":{free}/", 75, "{free}", id="port"),
        pytest.param(":{port}/", ":port/", 2, "port", id="malformed port"),
        # The empty label keeps the look-up on this machine.
        pytest.param("127.0.0.1", "no..where", 75, "no..where", id="host"),
        pytest.param("/{name}", "/{name}?colour=SECRET", 2, "colour", id="option"),
    ],
)
def test_a_wrong_url_names_its_cause(askdb, server, shop, right, wrong, status, cause):
    parts = {"name": shop.name, "port": server.port, "free": free_port()}
    url = shop.url.replace(right.format(**parts), wrong.format(**parts))
    outcome = askdb("tables", "--json", "--db", url)
    outcome.assert_fails(status, "")
    assert cause.format(**parts) in outcome.err
    assert "SECRET" not in outcome.out + outcome.err


def test_a_connection_that_breaks_in_mid_result(askdb, server, shop, relay):
    relay.byte_limit = 2_000_000
    command = ("sql", "--json", "--db", relay.url(shop.url), "--max-rows", 1_000_000)
    outcome = askdb(*command, server.endless_rows, env=ANY_COST)
    outcome.assert_fails(75, "")
    assert (outcome.json["query"], outcome.json["error"]["code"]) == (None, "connection")


@pytest.mark.threads
def test_ctrl_c_while_connecting(askdb, shop, relay):
    relay.is_silent = True
    process = askdb.start("tables", "--db", relay.url(shop.url))
    wait_until(lambda: relay.sockets)
    process.send_signal(signal.SIGINT)
    assert finish(process, timeout=8).status == 130


@pytest.mark.threads
def test_a_server_that_falls_silent_is_given_up(askdb, server, shop, relay):
    command = ("sql", "--json", "--db", relay.url(shop.url), "--timeout", 2)
    process = askdb.start(*command, server.slow.replace(" ", " /* silence */ ", 1), env=ANY_COST)
    wait_until(lambda: server.running("silence") > 0)
    relay.is_silent = True
    assert finish(process, timeout=25).json["error"]["code"] in ("timeout", "connection")
    # No request to stop got through, so the server's own limit must end it.
    wait_until(lambda: server.running("silence") == 0, 15)


def test_a_server_that_dies_and_comes_back(askdb, server, shop):
    count = "/sql SELECT count(*) FROM orders"
    with Dialogue(askdb.start("chat", "--json", "--db", shop.url, env=ANY_COST)) as chat:
        chat.send("/sql " + server.slow.replace(" ", " /* doomed */ ", 1))
        wait_until(lambda: server.running("doomed") > 0)
        server.stop()
        try:
            assert chat.receive()["error"]["code"] == "connection"
            assert chat(count)["error"]["code"] == "connection"
        finally:
            server.start()
        assert chat(count)["query"]["rows"] == [[4]]
        server.stop()
        server.start()
        assert chat(count)["query"]["rows"] == [[4]]
    assert PASSWORD not in chat.outcome.err


def test_the_printed_grants_make_an_account_that_only_reads(driver, server):
    database = server.create(server.shop)
    access = driver(database.url)("access")
    assert server.user in access["account"]
    assert access["write_right"]
    assert PASSWORD not in access["grants"]
    if server.reader is None:
        pytest.skip(f"this {server.title} keeps its accounts in a file")
    url = server.apply_grants(access["grants"], database)
    reader = driver(url)
    assert reader("SELECT count(*) FROM big_orders")["rows"] == [[2]]
    assert len(reader("schema")["tables"]) == 4
    assert reader("access")["write_right"] is None
    server.run_as(url, "SELECT id FROM orders")
    for write in ("INSERT INTO customers VALUES (4, 'Cy')", "DROP TABLE big_orders"):
        with pytest.raises(Exception, match=r"(?i)denied|read.?only|privileges"):
            server.run_as(url, write)
