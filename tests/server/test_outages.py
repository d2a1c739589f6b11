"""When Redis, the store or the model goes away, requests fail clearly, and then work again."""

from contextlib import ExitStack

import pytest

from tests.server.holding import ask, count_products, final_answer, in_hand, last_prompt
from tests.support import redis as redis_support
from tests.support.connecting import certify
from tests.support.engines.base import PASSWORD
from tests.support.model import refuses
from tests.support.program import free_port, wait_until
from tests.support.redis import Redis
from tests.support.relay import Relay
from tests.support.serving import Served
from tests.support.team import team_env, two_users


@pytest.fixture
def gate(model):
    gate = count_products(model)
    yield gate
    gate.set()


def assert_away(reply, cause):
    reply.assert_problem(503, cause)
    assert int(reply.headers["Retry-After"]) >= 1


def assert_recovers(served, conversation):
    wait_until(lambda: served.get("/health").status == 200)
    answer = ask(served, conversation).json
    assert (answer["status"], answer["warnings"]) == ("answered", [])
    assert PASSWORD not in served.log_text
    assert redis_support.PASSWORD not in served.log_text


def test_redis_crashes(askdb, model, gate):
    with Redis() as redis, Served(askdb, env=team_env() | {"REDIS_URL": redis.url}) as served:
        ana, _ = two_users(served)
        ask(served, "c", "How many zebra products?")
        with in_hand(served, "c") as response:
            redis.stop()
            assert_away(ask(served), "Redis")
            assert_away(ask(served, token=ana), "")
            assert_away(served.get("/health"), "shared state")
            assert_away(served.post("/api/v1/conversations/elsewhere/cancel"), "Redis")
            gate.set()
            assert final_answer(response)["status"] == "answered"
        redis.start()
        assert_recovers(served, "c")
        assert "zebra" in last_prompt(model)
        redis.stop()
        redis.start()
        assert ask(served).status == 200, "a connection that was closed while idle is not used"


def test_redis_stalls_or_refuses_writes(askdb, gate):
    with Redis() as redis, Relay(redis.port) as relay:
        askdb.env["REDIS_URL"] = relay.url(redis.url) + "?socket_timeout=1"
        with Served(askdb) as served:
            relay.is_silent = True
            assert_away(ask(served, "c"), "no answer in time")
            relay.is_silent = False
            assert_recovers(served, "c")
            redis("CONFIG", "SET", "min-replicas-to-write", 1)
            assert_away(ask(served, "c"), "NOREPLICAS")
            redis("CONFIG", "SET", "min-replicas-to-write", 0)
            assert_recovers(served, "c")


def test_the_forms_of_redis_url(askdb, gate):
    with Redis() as redis:
        secret = redis_support.PASSWORD
        for url, cause in [
            (redis.url.replace("redis:", "rediss:") + "?socket_timeout=0.2", "TLS"),
            (redis.url + "?ssl_cert_reqs=none", "cannot read REDIS_URL"),
            (redis.url.replace(secret, secret + "x"), "WRONGPASS"),
            (redis.url.replace(f":{secret}@", ""), "NOAUTH"),
            (redis.url.replace(f":{redis.port}/", f":{free_port()}/"), "could not reach Redis"),
            (redis.url + "99", "out of range"),
            (redis.url + "x", "cannot read REDIS_URL"),
            (redis.url + "?socket_timeout=soon", "cannot read REDIS_URL"),
            (redis.url.removeprefix("redis://"), "cannot read REDIS_URL"),
        ]:
            outcome = askdb("serve", "--port", 0, env={"REDIS_URL": url})
            assert outcome.status != 0
            assert all(words in outcome.err for words in (cause, "hint: ")), outcome.err
            assert secret not in outcome.err
        redis("ACL", "SETUSER", "app", "on", ">p@ss/1", "~askdb:*", "+@all")
        url = f"unix://app:p%40ss%2F1@{redis.socket_path}?db={redis_support.DATABASE}"
        with Served(askdb, env={"REDIS_URL": url}) as served:
            assert ask(served).status == 200
        assert redis("KEYS", "askdb:value:recent*")


def test_redis_over_tls(askdb, model, gate):
    folder, port = askdb.folder, free_port()
    signed = ("-CA", "authority.crt", "-CAkey", "authority.key")
    certify(folder, "authority")
    certify(folder, "badge", *signed)
    certify(folder, "server", *signed, "-addext", "subjectAltName=DNS:localhost")
    options = ["--tls-port", str(port), "--tls-ca-cert-file", folder / "authority.crt"]
    options += ["--tls-cert-file", folder / "server.crt", "--tls-key-file", folder / "server.key"]
    place = f"rediss://:{redis_support.PASSWORD}@localhost:{port}/{redis_support.DATABASE}"
    url = place + "?ssl_certfile=badge.crt&ssl_keyfile=badge.key"
    verified = url + "&ssl_ca_certs=authority.crt"
    with Redis(*options) as redis:
        for wrong, cause in [
            (url, "certificate"),
            (verified.replace("localhost", "127.0.0.1"), "subject name"),
            (place + "?ssl_ca_certs=authority.crt", "could not reach Redis"),
        ]:
            askdb("serve", "--port", 0, env={"REDIS_URL": wrong}).assert_fails(75, cause)
        with Served(askdb, env={"REDIS_URL": url + "&ssl_cert_reqs=none"}) as served:
            # Longer than one record of TLS.
            ask(served, "c", "How many zebra products? " + "Do tell. " * 2200)
        with Served(askdb, "--store", "off", env={"REDIS_URL": verified}) as served:
            assert_recovers(served, "c")
            assert "zebra" in last_prompt(model)
            redis.stop()
            redis.start()
            assert ask(served).status == 200


def test_the_store_goes_away_and_stalls(askdb, model, gate, postgres):
    database = postgres.create()
    allow = f"ALTER DATABASE {database.name} ALLOW_CONNECTIONS "
    with ExitStack() as stack:
        relay = stack.enter_context(Relay(postgres.port))
        store = relay.url(database.url) + "?socketTimeout=2&connect_timeout=2"
        served = stack.enter_context(Served(askdb, "--store", store))
        ask(served, "c", "How many zebra products?")
        with in_hand(served, "c") as response:
            postgres.admin(allow + "false")
            postgres.admin(
                "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity "
                f"WHERE datname = '{database.name}'"
            )
            failed = ask(served).json
            assert (failed["status"], failed["error"]["code"]) == ("failed", "connection")
            assert "store" in failed["error"]["message"]
            assert PASSWORD not in str(failed)
            assert_away(served.get("/api/v1/conversations"), "store")
            assert_away(served.get("/health"), "store")
            gate.set()
            assert [w["code"] for w in final_answer(response)["warnings"]] == ["not_stored"]
        postgres.admin(allow + "true")
        assert_recovers(served, "c")
        assert "zebra" in last_prompt(model)
        relay.is_silent = True
        assert_away(served.get("/api/v1/conversations"), "no answer in time")
        relay.is_silent = False
        assert_recovers(served, "c")


def test_a_server_does_not_start_without_its_store(askdb, database):
    askdb("serve", "--port", 0, "--store", database).assert_fails(2, "holds other tables")


def test_the_model_goes_away(askdb, model):
    model.script(refuses(503, "overloaded", Retry_After="0"))
    with Served(askdb, env={"ASKDB_USER_QUESTIONS_AT_ONCE": "1"}) as served:
        failed = ask(served, "c").json
        assert (failed["status"], failed["error"]["code"]) == ("failed", "provider")
        assert failed["error"]["hint"]
        count_products(model)
        assert_recovers(served, "c")
