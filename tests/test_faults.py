"""A fault in mid-question, from the command line and in the server.

Each time the error is clear, no statement is left running, no finished answer is lost, the store
opens, and the next question works. tests/server/test_outages.py takes Redis and a store on
PostgreSQL from the server, and test_replicas.py kills one of two.
"""

import json
import resource
import shutil
import sqlite3
import threading
from contextlib import ExitStack, closing

import pytest

from tests.support.engines import SERVER_ENGINES
from tests.support.engines.base import PASSWORD
from tests.support.model import answers_after, call, delta, raw, runs, stream
from tests.support.program import ROOT, finish, make_database, wait_until
from tests.support.redis import Redis
from tests.support.server import Response
from tests.support.serving import Served
from tests.support.stores import StoreFile

COUNT = "SELECT count(*) AS n FROM orders"
WELL = answers_after(COUNT, "There are some.")
ANY_COST = {"ASKDB_MAX_COST": "1000000000000000000"}
NO_WAIT = {"Retry-After": "0"}
WORTH_RETRYING = 75


class CommandLine:
    """Each question is a process. The conversation has the name of the class."""

    def __init__(self, askdb):
        self.askdb = askdb
        self.conversation = type(self).__name__
        self.start()

    def start(self):
        pass

    def begin(self, question="How many orders now?"):
        self.process = self.askdb.start("--json", "--conversation", self.conversation, question)

    def end(self):
        outcome = finish(self.process)
        assert (outcome.status == 0) == (outcome.json["status"] == "answered"), outcome
        self.exit_status = outcome.status
        assert PASSWORD not in outcome.out + outcome.err
        return outcome.json

    def ask(self, *question):
        self.begin(*question)
        return self.end()

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def close(self):
        self.kill()


class Server(CommandLine):
    def start(self):
        self.served = Served(self.askdb)
        self.process = self.served.process

    def begin(self, question="How many orders now?"):
        body = {"question": question, "conversation": self.conversation}
        self.connection = self.served.open("POST", "/api/v1/prompt", body)

    def end(self):
        with closing(self.connection):
            text = self.connection.getresponse().read().decode()
        assert PASSWORD not in text + self.served.log_text
        return json.loads(text)

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.connection.close()
        self.close()

    def close(self):
        self.served.__exit__()


@pytest.fixture
def store(askdb):
    askdb.env["ASKDB_STORE"] = str(askdb.folder / "state/store.db")
    return StoreFile(askdb.env["ASKDB_STORE"])


@pytest.fixture
def start(askdb, model, store):
    """Gives a way to ask, which has one finished answer."""
    with ExitStack() as stack:

        def start(kind):
            front = stack.enter_context(closing(kind(askdb)))
            model.script(WELL)
            assert front.ask("How many zebra orders?")["status"] == "answered"
            return front

        yield start


@pytest.fixture(params=[CommandLine, Server])
def kind(request):
    return request.param


def assert_failed(answer, code, cause):
    assert (answer["status"], answer["error"]["code"]) == ("failed", code), answer
    assert cause in answer["error"]["message"]
    assert answer["error"]["hint"]


def assert_recovers(front, model, earlier="zebra"):
    model.script(WELL)
    answer = front.ask("How many orders at last?")
    assert (answer["status"], answer["warnings"]) == ("answered", []), answer
    assert earlier in json.dumps(model.requests[-1].json["messages"])
    assert earlier in front.askdb("history", "show", front.conversation).out


def begin_slow_statement(front, model, server):
    marker = f"fault_of_{front.conversation}"
    model.script(runs(server.slow.replace(" ", f" /* {marker} */ ", 1)))
    front.begin()
    wait_until(lambda: server.running(marker) > 0)


def hold_prose(front, model):
    """Begins a question, which has its rows and waits for the event that this gives."""
    gate = threading.Event()
    asked = len(model.requests)
    model.script(runs(COUNT), stream(gate, delta(content="There are some.")))
    front.begin()
    wait_until(lambda: len(model.requests) == asked + 2)
    return gate


@pytest.mark.parametrize("engine", SERVER_ENGINES)
def test_the_database_restarts(askdb, model, start, servers, engine):
    server = servers(engine)
    askdb.env |= ANY_COST | {"ASKDB_DB": server.create(server.shop).url}
    fronts = [start(CommandLine), start(Server)]
    for front in fronts:
        begin_slow_statement(front, model, server)
    server.stop()
    try:
        for front in fronts:
            # Over HTTP, libcurl tries a fresh connection when a kept one dies before any reply.
            assert_failed(
                front.end(), "connection", "connect" if engine == "clickhouse" else "lost"
            )
        assert fronts[0].exit_status == WORTH_RETRYING
        fronts[1].served.get("/health").assert_problem(503, "database")
    finally:
        server.start()
    assert fronts[1].served.get("/health").status == 200
    for front in fronts:
        assert_recovers(front, model)
    assert server.running("fault_of") == 0


@pytest.mark.plain_build
@pytest.mark.parametrize("engine", SERVER_ENGINES)
def test_askdb_is_killed(askdb, model, start, store, servers, engine):
    """PostgreSQL notices that its client is gone. The others were given the time limit."""
    server = servers(engine)
    askdb.env |= ANY_COST | {"ASKDB_DB": server.create(server.shop).url}
    askdb.env["ASKDB_TIMEOUT"] = "600" if engine == "postgres" else "3"
    fronts = [start(CommandLine), start(Server)]
    for front in fronts:
        begin_slow_statement(front, model, server)
        front.kill()
    for front in fronts:
        front.start()
        assert_recovers(front, model)
    assert store.admin("PRAGMA integrity_check") == [["ok"]]
    wait_until(lambda: server.running("fault_of") == 0)


def test_askdb_is_killed_while_the_model_writes(model, start, store, kind):
    front = start(kind)
    gate = hold_prose(front, model)
    front.kill()
    gate.set()
    front.start()
    assert_recovers(front, model)
    assert store.admin("PRAGMA integrity_check") == [["ok"]]


def test_the_model_stalls_sends_rubbish_or_cuts_its_stream(askdb, model, start, kind):
    askdb.env["ASKDB_MODEL_TIMEOUT"] = "1.5"
    front = start(kind)
    events = {"Content-Type": "text/event-stream"} | NO_WAIT
    begun = delta(content="There are ") + call("execute_sql", {"sql": "SELECT 7"})
    for fault, cause in [
        (raw(begun, threading.Event()), "within 1.5 s"),
        (Response([begun], headers=events), "cut off"),
        (Response([begun + b'data: {"choices": [{"del'], headers=events), "not valid JSON"),
        (
            Response([begun + b"data: \xff\x00{]\n\n" + bytes(range(256))], headers=events),
            "not valid JSON",
        ),
        (Response([b"<html>\x1b[2J Sign in to the Wi-Fi"], headers=NO_WAIT), "the reply from"),
    ]:
        model.script(runs(COUNT), fault)
        answer = front.ask()
        assert_failed(answer, "provider", cause)
        assert ([query["sql"] for query in answer["queries"]], answer["answer"]) == ([COUNT], "")
        assert kind is Server or cause != "cut off" or front.exit_status == WORTH_RETRYING
    assert_recovers(front, model)


def test_the_disk_fills(model, start, store, kind):
    """A limit on the size of files fails the same writes, and needs no privileges."""
    front = start(kind)
    gate = hold_prose(front, model)
    process = front.process
    room = resource.prlimit(process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (0, room[1]))
    gate.set()
    answer = front.end()
    assert (answer["status"], answer["answer"]) == ("answered", "There are some.")
    (warning,) = answer["warnings"]
    assert (warning["code"], "free space" in warning["message"]) == ("not_stored", True)
    if kind is Server:
        model.script(WELL)
        assert [each["code"] for each in front.ask()["warnings"]] == ["not_stored"]
        front.served("DELETE", "/api/v1/conversations/Server").assert_problem(503, "store")
        assert b"askdb_lost_log_lines_total" in front.served.get("/metrics").body
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, room)
    assert_recovers(front, model)
    assert store.admin("PRAGMA integrity_check") == [["ok"]]


def test_the_store_s_folder_is_deleted(askdb, model, start, kind):
    front = start(kind)
    gate = hold_prose(front, model)
    shutil.rmtree(askdb.folder / "state")
    gate.set()
    assert front.end()["warnings"] == []
    assert_recovers(front, model, "orders now")
    assert "orders now" in askdb("history").out


@pytest.mark.plain_build
def test_a_restored_store_that_another_program_reads_is_not_waited_for_without_end(askdb, store):
    """A backup has SQLite's plain journal, which askdb can change only when it is alone."""
    (askdb.folder / "state").mkdir()
    store.restore((ROOT / "tests/stores/format_2.sql").read_text())
    with closing(sqlite3.connect(store.url)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM askdb_turns")
        askdb("history").assert_fails(WORTH_RETRYING, "is locked")
    assert askdb("history", "--json").json["conversations"]


def test_a_store_on_a_server_goes_away_from_the_command_line(askdb, model, start, postgres):
    database = postgres.create()
    askdb.env["ASKDB_STORE"] = database.url
    front = start(CommandLine)
    gate = hold_prose(front, model)
    postgres.admin(f"ALTER DATABASE {database.name} ALLOW_CONNECTIONS false")
    postgres.admin(
        "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity "
        f"WHERE datname = '{database.name}'"
    )
    gate.set()
    answer = front.end()
    assert (answer["status"], answer["warnings"][0]["code"]) == ("answered", "not_stored")
    assert "store" in front.ask()["error"]["message"]
    postgres.admin(f"ALTER DATABASE {database.name} ALLOW_CONNECTIONS true")
    assert_recovers(front, model)


def test_the_command_line_does_without_redis(askdb, model, start):
    with Redis() as redis:
        askdb.env["REDIS_URL"] = redis.url
        front = start(CommandLine)
        gate = hold_prose(front, model)
        redis.stop()
        gate.set()
        assert front.end()["warnings"] == []
        assert_recovers(front, model)


def test_a_database_file_is_replaced(askdb, model, start, kind):
    def export(columns, count):
        script = f"CREATE TABLE orders ({columns});" + "INSERT INTO orders DEFAULT VALUES;" * count
        make_database(askdb.folder / "new.db", script).rename(askdb.folder / "shop.db")

    export("id", 1)
    askdb.env["ASKDB_DB"] = "shop.db"
    front = start(kind)
    gate = hold_prose(front, model)
    export("id, password", 2)
    gate.set()
    assert front.end()["queries"][0]["rows"] == [[1]]
    model.script(answers_after("SELECT * FROM orders", "There they are."))
    assert front.ask()["queries"][0]["rows"] == [[None], [None]]
