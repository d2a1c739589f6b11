"""What one user may take, counted in one process and in Redis."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest

from tests.server.holding import SLOW, ask, count_products, final_answer, in_hand
from tests.support.model import DONE, delta, raw, stream
from tests.support.program import wait_until
from tests.support.redis import Redis
from tests.support.serving import Served
from tests.support.stores import use_store
from tests.support.team import team_env, two_users

TOKENS_A_QUESTION = 220


@pytest.fixture
def gate(model):
    gate = count_products(model)
    yield gate
    gate.set()


@pytest.fixture(params=["alone", "redis"])
def team(request, askdb, gate):
    """Starts two replicas with Redis, or one server that stands for both, with those limits."""
    with ExitStack() as stack:
        shared = {"REDIS_URL": stack.enter_context(Redis()).url} if request.param == "redis" else {}

        def start(**limits):
            env = team_env() | shared | {f"ASKDB_USER_{k.upper()}": v for k, v in limits.items()}
            one = stack.enter_context(Served(askdb, env=env, token=None))
            return one, stack.enter_context(Served(askdb, env=env, token=None)) if shared else one

        yield start


def assert_limited(reply, what, longest):
    reply.assert_problem(429, what)
    assert 1 <= int(reply.headers["Retry-After"]) <= longest


def test_requests_a_minute(team):
    servers = team(requests_a_minute="5")
    ana, ben = two_users(servers[0])
    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda n: servers[n % 2].get("/api/v1/me", token=ana), range(12)))
    assert sorted(reply.status for reply in replies) == [200] * 5 + [429] * 7
    assert_limited(ask(servers[0], token=ana), "requests a minute", 60)
    assert ask(servers[1], token=ben).status == 200


def test_questions_at_once_and_tokens_a_day(team, gate, model):
    one, other = team(questions_at_once="2", tokens_a_day=str(3 * TOKENS_A_QUESTION))
    ana, ben = two_users(one)
    with in_hand(one, "a", token=ana) as first, in_hand(other, "b", token=ana) as second:
        assert_limited(ask(one, token=ana), "questions at once", 10)
        assert ask(one, token=ben).status == 200
        gate.set()
        assert final_answer(first)["status"] == final_answer(second)["status"] == "answered"
    assert ask(other, token=ana).status == 200
    calls = len(model.requests)
    assert_limited(ask(one, token=ana), "tokens a day", 86400)
    assert len(model.requests) == calls
    assert ask(one, token=ben).status == 200


def test_a_call_without_the_provider_s_count_is_estimated(askdb, model):
    stalled = threading.Event()
    uncounted = raw(delta("stop", content="Hello.") + DONE)
    model.script(lambda request: stream(stalled) if SLOW in request.body.decode() else uncounted)
    env = team_env() | {"ASKDB_USER_TOKENS_A_DAY": "500"}
    with Served(askdb, env=env, token=None) as served:
        ana, ben = two_users(served)
        with in_hand(served, "a", until="start", token=ana) as response:
            wait_until(lambda: model.requests)
            assert served.post("/api/v1/conversations/a/cancel", token=ana).status == 204
            assert final_answer(response)["usage"]["input_tokens"] == 0
        stalled.set()
        assert_limited(ask(served, token=ana), "tokens a day", 86400)
        assert ask(served, token=ben).json["usage"]["input_tokens"] == 0
        assert_limited(ask(served, token=ben), "tokens a day", 86400)


def test_a_restart_gives_no_tokens_back_and_sweeps_what_has_expired(askdb, gate, request):
    store = use_store("sqlite", request)
    askdb.env["ASKDB_USER_TOKENS_A_DAY"] = "1"
    with Served(askdb) as served:
        assert ask(served).status == 200
    store.admin("INSERT INTO askdb_state VALUES ('stale', NULL, '', 1)")
    with Served(askdb) as served:
        assert_limited(ask(served), "tokens a day", 86400)
    assert store.admin("SELECT value FROM askdb_state") == [[str(TOKENS_A_QUESTION)]]


def test_one_user_s_statements_leave_connections_for_the_others(askdb, model, postgres):
    def run(token, sql):
        return served.open("POST", "/api/v1/sql", {"sql": sql}, token=token)

    slow = postgres.slow.replace(" ", " /* greedy */ ", 1)
    env = {"ASKDB_DB": postgres.create(postgres.shop).url, "ASKDB_MAX_CONNECTIONS": "2"}
    env |= {"ASKDB_MAX_COST": "1000000000000000000", "ASKDB_TIMEOUT": "600"}
    with Served(askdb, env=team_env() | env, token=None) as served:
        ana, ben = two_users(served)
        greedy = [run(ana, slow) for _ in range(3)]
        wait_until(lambda: postgres.running("greedy") > 0)
        with closing(run(ana, "SELECT 1")) as patient:
            assert served.post("/api/v1/sql", {"sql": "SELECT 2"}, token=ben).json["error"] is None
            assert (served.get("/health").status, postgres.running("greedy")) == (200, 1)
            for connection in greedy:
                connection.close()
            assert json.load(patient.getresponse())["query"]["rows"] == [[1]]
