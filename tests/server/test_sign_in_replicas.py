"""Sign-in across two servers that share PostgreSQL and Redis."""

from tests.server.test_sign_in_provider import begin, user_at
from tests.support.oidc import ScriptedProvider, provider_env
from tests.support.redis import Redis
from tests.support.serving import Served
from tests.support.stores import use_store
from tests.support.team import ANA, ask_for_code, team_env

ME = "/api/v1/me"


def test_each_step_may_reach_another_replica(askdb, model, request):
    use_store("postgres", request)
    with Redis() as redis, ScriptedProvider() as provider:
        env = team_env() | provider_env(provider.origin) | {"REDIS_URL": redis.url}
        with Served(askdb, env=env) as one, Served(askdb, env=env) as other:
            body = {"email": ANA, "otp": ask_for_code(one, ANA)}
            first = other.post("/api/v1/auth/signin", body).json
            assert one.post("/api/v1/auth/signin", body).status == 401
            second = one.post("/api/v1/auth/refresh", first).json
            assert other.get(ME, token=second["access_token"]).json["user"] == ANA
            other.post("/api/v1/auth/refresh", first).assert_problem(401, "used before")
            one.get(ME, token=second["access_token"]).assert_problem(401, "has ended")

            browser, back = begin(one, provider)
            browser.origins += (other.origin,)
            end = browser.step(back.replace(one.origin, other.origin))[0]
            assert user_at(one, end)["user"] == ANA

            redis.stop()
            assert one.get(ME, token=second["access_token"]).status == 503
            assert one.post("/api/v1/auth/send-otp", body).status == 503
