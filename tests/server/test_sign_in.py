from tests.support.serving import Served
from tests.support.team import ANA, BEN, team_env, two_users


def test_two_users_are_told_apart(askdb, model):
    with Served(askdb, env=team_env(), token=None) as served:
        seen = [served.get("/api/v1/me", token=token).json for token in two_users(served)]
    assert [(me["user"], me["may_verify"]) for me in seen] == [(ANA, True), (BEN, False)]
