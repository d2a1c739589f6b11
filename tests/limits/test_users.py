"""What a team's user may take by default. Replicas count in server/test_limits.py, and the limits
on signing in and on sessions are tried beside their other tests, under the same caps."""

import socket
from contextlib import ExitStack, closing

import pytest

from tests.limits.figures import limit
from tests.server.holding import ask, count_products, in_hand
from tests.support.model import DONE, delta, event, raw
from tests.support.oidc import (
    CALLBACK,
    LOGIN,
    Browser,
    ScriptedProvider,
    id_token,
    provider_env,
    query_of,
)
from tests.support.serving import Served
from tests.support.team import ANA, ask_for_code, team_env, two_users

CONNECT = "/api/v1/database/connect"


@pytest.fixture
def team(askdb, model):
    askdb.megabytes = 600
    with ExitStack() as stack:
        yield lambda **env: stack.enter_context(Served(askdb, env=team_env() | env))


def statuses(served, count, path, token):
    """Over one connection, which is several times as quick."""
    with closing(served.open("GET", path, token=token)) as connection:
        for number in range(count):
            if number > 0:
                connection.request("GET", path, headers={"Authorization": f"Bearer {token}"})
            with connection.getresponse() as response:
                response.read()
                yield response.status


def test_requests_a_minute(team):
    served, most = team(), limit("a user's requests a minute")
    ana, ben = two_users(served)
    assert set(statuses(served, most, "/api/v1/me", ana)) == {200}
    served.get("/api/v1/me", token=ana).assert_problem(429, f"a minute, which is {most}")
    assert served.get("/api/v1/me", token=ben).status == 200


def test_questions_at_once_bind_only_a_team_s_users(team, model):
    served, most, gate = team(), limit("a user's questions at once"), count_products(model)
    ana, _ = two_users(served)
    with ExitStack() as stack:
        stack.callback(gate.set)
        for number in range(most):
            stack.enter_context(in_hand(served, f"c{number}", token=ana))
            stack.enter_context(in_hand(served, f"c{number}"))
        ask(served, token=ana).assert_problem(429, f"questions at once, which is {most}")
        assert ask(served).status == 200


def test_tokens_a_day(team, model):
    def spends(tokens):
        usage = event({"choices": [], "usage": {"prompt_tokens": tokens, "completion_tokens": 0}})
        return raw(delta("stop", content="Hello.") + usage + DONE)

    served, most = team(), limit("a user's tokens a day")
    ana, _ = two_users(served)
    model.script(spends(most - 1), spends(1))
    assert [ask(served, token=ana).status for _ in range(2)] == [200, 200]
    ask(served, token=ana).assert_problem(429, f"tokens a day, which is {most}")


def test_databases_at_work_and_hosts_in_a_url(team):
    most, hosts = limit("a user's databases at work, on a replica"), limit("hosts in a user's URL")
    with socket.create_server(("127.0.0.1", 0), backlog=64) as silent, ExitStack() as stack:
        place = f"127.0.0.1:{silent.getsockname()[1]}"
        served = team(ASKDB_ALLOW_DB_HOSTS=place)
        ana, _ = two_users(served)

        def body(count, name):
            url = f"postgresql://u:p@{','.join([place] * count)}/d?connect_timeout=30"
            return {"database_url": url, "name": name}

        served.post(CONNECT, body(hosts + 1, "a"), token=ana).assert_problem(400, f"{hosts} hosts")
        silent.settimeout(30)
        for number in range(most):
            connection = served.open("POST", CONNECT, body(hosts, str(number)), token=ana)
            stack.enter_context(silent.accept()[0])
            stack.enter_context(closing(connection))
        served.post(CONNECT, body(1, "b"), token=ana).assert_problem(429, f"{most} databases")


def test_a_mail_address(team):
    served, most = team(), limit("a mail address")
    for size, status in [(most, 200), (most + 1, 422)]:
        body = {"email": "@other.test".rjust(size, "a")}
        assert served.post("/api/v1/auth/send-otp", body).status == status


@pytest.mark.plain_build
def test_visits_to_the_provider(team):
    most = limit("visits to the provider from a network address, in 10 minutes")
    with ScriptedProvider() as provider:
        provider.discovery_cache = "max-age=600"
        served = team(**provider_env(provider.origin))
        assert set(statuses(served, most, LOGIN, None)) == {302}
        served.get(LOGIN).assert_problem(429, "too many sign-ins")


def test_hops(team):
    served, most = team(), limit("hops of `X-Forwarded-For` that are followed")
    for proxies in (most - 1, most):
        chain = {"X-Forwarded-For": "192.0.2.1" + ", 127.0.0.9" * proxies}
        body = {"email": ANA, "otp": ask_for_code(served, ANA)}
        served.post("/api/v1/auth/signin", body, headers=chain)
    seen = [line["client"] for line in served.log if line["event"] == "signed_in"]
    assert seen == ["192.0.2.1", "127.0.0.9"]


def test_a_token_of_the_provider(team):
    def is_let_in(size):
        browser = Browser(served.origin)
        asked = query_of(browser.step(served.origin + LOGIN)[0])
        claims = {"iss": provider.origin, "sub": "1", "email": ANA, "nonce": asked["nonce"]}
        # Three bytes of a claim take four in the token.
        room = size - len(id_token(claims | {"more": ""}))
        provider.token = id_token(claims | {"more": "x" * (room * 3 // 4)})
        back = f"{served.origin}{CALLBACK}?code=c&state={asked['state']}"
        return "sign_in_error" not in browser.step(back)[0]

    most = limit("a token, from a client or the provider")
    with ScriptedProvider() as provider:
        served = team(**provider_env(provider.origin))
        assert (is_let_in(most - 1), is_let_in(most + 3)) == (True, False)


@pytest.mark.plain_build
def test_mails_that_wait(team):
    def dropped_after(numbers):
        for n in numbers:
            client = {"X-Forwarded-For": f"192.0.2.{n % 200}"}
            body = {"email": f"user{n}@example.test"}
            assert served.post("/api/v1/auth/send-otp", body, headers=client).status == 200
        return sum("too many messages" in str(line) for line in served.log)

    most = limit("mails that wait to be sent")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        served = team(MAIL_PORT=str(silent.getsockname()[1]))
        dropped_after([0])
        with silent.accept()[0]:
            assert dropped_after(range(1, most + 1)) == 0
            assert dropped_after(range(most + 1, most + 10)) > 0
