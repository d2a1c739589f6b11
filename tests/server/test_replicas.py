"""Two servers as one, through a store on PostgreSQL or through Redis; and writes in groups."""

import select
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.server.holding import PROMPT, ask, count_products, final_answer, in_hand, last_prompt
from tests.support.program import wait_until
from tests.support.redis import Redis
from tests.support.serving import Served
from tests.support.stores import STORE_KINDS, use_store
from tests.support.team import team_env, two_users

CONVERSATIONS = "/api/v1/conversations"
SESSIONS = "/api/v1/database/sessions"


@pytest.fixture
def gate(model):
    gate = count_products(model)
    yield gate
    gate.set()


@pytest.fixture
def redis(askdb):
    with Redis() as server:
        askdb.env["REDIS_URL"] = server.url
        yield server


@pytest.fixture
def replicas(askdb, gate):
    """Starts two at the same moment, each with a file of its own unless there is a store."""
    with ExitStack() as stack, ThreadPoolExecutor(2) as pool:

        def start_one(name, env):
            own = {"ASKDB_STORE": askdb.env.get("ASKDB_STORE", f"{name}.db")}
            return stack.enter_context(Served(askdb, env=own | env))

        yield lambda env=None: list(pool.map(start_one, ["one", "other"], [env or {}] * 2))


@pytest.mark.parametrize("shared", ["postgres", "redis", "postgres redis"])
def test_turn_about_and_a_kill_loses_no_finished_answer(request, replicas, model, shared):
    if "postgres" in shared:
        use_store("postgres", request)
    if "redis" in shared:
        request.getfixturevalue("redis")
    one, other = replicas(team_env())
    ana, ben = two_users(one)
    animals = ["zebra", "yak", "okapi", "newt", "lemur"]
    for server, animal in zip([one, other, one, other, one], animals, strict=True):
        answer = ask(server, "c", f"How many {animal} products?", token=ana).json
        assert (answer["status"], answer["warnings"]) == ("answered", [])
    one.process.kill()
    one.process.wait()
    ask(other, "c", token=ana)
    assert [word for word in last_prompt(model).split() if word in animals] == animals
    if "postgres" in shared:
        assert len(other.get(f"{CONVERSATIONS}/c", token=ana).json["turns"]) == 6
    ask(other, "c", token=ben)
    assert "zebra" not in last_prompt(model)


@pytest.mark.parametrize("shared", ["postgres", "redis"])
def test_a_connection_is_known_to_both(request, replicas, database, shared):
    if shared == "postgres":
        use_store("postgres", request)
    else:
        request.getfixturevalue("redis")
    one, other = replicas()
    reply = one.post("/api/v1/database/connect", {"database_url": str(database)})
    session = reply.json["session_id"]

    def is_listed(server):
        return session in [each["session_id"] for each in server.get(SESSIONS).json["sessions"]]

    statement = {"sql": "SELECT 1", "session_id": session}
    assert is_listed(other)
    assert other.post("/api/v1/sql", statement).json["query"]["rows"] == [[1]]
    assert other("DELETE", f"{SESSIONS}/{session}").status < 300
    assert not is_listed(one)
    assert one.post("/api/v1/sql", statement).status == 404


def test_shared_memory_expires_and_is_deleted_with_its_conversation(redis, replicas, model):
    one, other = replicas(team_env())
    ana, _ = two_users(one)
    for name in ("a", "b", "c"):
        ask(one, name, "How many zebra products?", token=ana)
    keys = redis("KEYS", "*")
    assert keys
    assert all(key.startswith("askdb:") and redis("PTTL", key) != -1 for key in keys)
    assert one("DELETE", f"{CONVERSATIONS}/a", token=ana).status == 204
    for name, is_kept in [("a", False), ("b", True)]:
        ask(other, name, token=ana)
        assert ("zebra" in last_prompt(model)) == is_kept
    assert one("DELETE", CONVERSATIONS, token=ana).status == 204
    ask(other, "c", token=ana)
    assert "zebra" not in last_prompt(model)


def test_one_question_a_conversation_and_cancel_from_the_other(redis, replicas):
    one, other = replicas(team_env())
    ana, ben = two_users(one)
    with in_hand(one, "c", token=ana) as response:
        ask(other, "c", token=ana).assert_problem(409, "question in hand")
        other("DELETE", f"{CONVERSATIONS}/c", token=ana).assert_problem(409, "question in hand")
        assert other.post(f"{CONVERSATIONS}/c/cancel", token=ben).status == 409
        assert other.post(f"{CONVERSATIONS}/c/cancel", token=ana).status == 204
        assert final_answer(response)["error"]["code"] == "cancelled"
    assert other.post(f"{CONVERSATIONS}/c/cancel", token=ana).status == 409
    assert ask(other, "c", token=ana).json["status"] == "answered"


def test_an_approval_is_taken_once_from_either(redis, replicas, gate):
    one, other = replicas({"ASKDB_APPROVE": "true"})
    path = f"{CONVERSATIONS}/c/approval"
    edit = "SELECT count(*) AS \"größe\" FROM orders WHERE status <> 'a/\\b'"
    with in_hand(one, "c", until="approval") as response:
        assert other.post(path, {"approved": False}).status == 204
        assert one.post(path, {"approved": True}).status == 409
        assert final_answer(response)["error"]["code"] == "unapproved"
    gate.set()
    for server in (other, one):
        with in_hand(one, "c", until="approval") as response:
            assert server.post(path, {"approved": True, "sql": edit}).status == 204
            assert final_answer(response)["queries"][0]["sql"] == edit


def test_a_claim_is_renewed_until_its_replica_is_killed(redis, replicas):
    one, other = replicas({"ASKDB_USER_QUESTIONS_AT_ONCE": "1"})
    with in_hand(one, "c"):
        (claim,) = redis("KEYS", "askdb:claim:*")
        redis("PEXPIRE", claim, 7000)
        wait_until(lambda: redis("PTTL", claim) > 7000)
        one.process.kill()
        one.process.wait()
    assert (ask(other, "c").status, ask(other, "d").status) == (409, 429)
    # In place of waiting for it.
    assert 0 < redis("PTTL", claim) <= 10_000
    redis("PEXPIRE", claim, 1)
    assert ask(other, "c").json["status"] == "answered"


@pytest.mark.parametrize("kind", STORE_KINDS)
def test_writes_share_a_transaction_and_fail_alone(askdb, model, gate, request, kind):
    store = use_store(kind, request)

    def ask_at_once(served, names):
        calls = len(model.requests) + 2 * len(names)
        with store.holding_writes():
            body = {"question": "How many products?"}
            waiting = [served.open("POST", PROMPT, body | {"conversation": n}) for n in names]
            wait_until(lambda: len(model.requests) == calls)
            assert served.get(CONVERSATIONS).status == 200, "a read waits for no write"
            replied, _, _ = select.select([each.sock for each in waiting], [], [], 0.2)
            assert replied == [], "a reply came before its answer was stored"
        return [b"not_stored" in each.getresponse().read() for each in waiting]

    with Served(askdb) as served:
        store.refuse_turns_of("b3")
        assert ask_at_once(served, [f"a{n}" for n in range(8)]) == [False] * 8
        if kind == "postgres":
            assert store.admin("SELECT count(DISTINCT xmin::text) FROM askdb_turns")[0][0] < 8
        assert ask_at_once(served, [f"b{n}" for n in range(8)]) == [n == 3 for n in range(8)]
    for table in ("askdb_turns", "askdb_conversations"):
        assert store.admin(f"SELECT count(*) FROM {table}") == [[15]]
