"""On askdb's own API, a second user reaches nothing of the first's."""

import json

from tests.server.test_api import API, FRAGMENT, SALES, Asking, ask, listed, shop_server
from tests.support.model import answers_after
from tests.support.team import ANA, BEN, team_env, two_users

OWN = f"{API}/conversations/{{conversation}}"
TURN = f"{OWN}/turns/{{turn}}"
# Each with a body that Ana could send, and the status that Ben gets.
ABOUT_A_CONVERSATION = [
    ("GET", OWN, None, 404),
    ("PATCH", OWN, {"title": "Ben's"}, 404),
    ("DELETE", OWN, None, 404),
    ("POST", f"{OWN}/reply", {"option": 1}, 409),
    ("POST", f"{OWN}/approval", {"approved": True}, 409),
    ("POST", f"{OWN}/cancel", None, 409),
    ("POST", f"{OWN}/verify", None, 404),
    ("POST", f"{TURN}/verify", None, 404),
    ("POST", f"{TURN}/rerun", None, 404),
    ("GET", f"{TURN}/export", None, 404),
    ("GET", f"{TURN}/chart", None, 404),
    ("GET", f"{TURN}/trace", None, 404),
]
ABOUT_A_SESSION = [
    ("POST", f"{API}/prompt", {"question": "Sales?"}),
    ("POST", f"{OWN}/reply", {"option": 1}),
    ("POST", f"{TURN}/rerun", {}),
    ("POST", f"{API}/sql", {"sql": "SELECT 1"}),
    ("POST", f"{API}/export", {"sql": "SELECT 1"}),
    ("GET", f"{API}/schema", None),
    ("GET", f"{API}/metrics", None),
    ("GET", f"{API}/suggestions", None),
]
ABOUT_THE_USER = [
    (method, f"{API}/{name}")
    for method in ("GET", "DELETE")
    for name in ("conversations", "readings")
]
ABOUT_NOBODY = [("POST", f"{API}/chart"), ("GET", f"{API}/settings")]


def test_no_route_is_left_out():
    paths = FRAGMENT["paths"]
    routes = {(method.upper(), path) for path in paths for method in paths[path]}
    cases = ABOUT_A_CONVERSATION + ABOUT_A_SESSION + ABOUT_THE_USER + ABOUT_NOBODY
    assert routes == {case[:2] for case in cases}


def test_conversations_traces_and_readings(askdb, model):
    env = team_env() | {"ASKDB_ALLOW_VERIFY": f"{ANA},{BEN}"}
    with shop_server(askdb, model, "--approve", env=env, token=None) as served:
        ana, ben = two_users(served)
        assert Asking(served, "open", "Revenue?", token=ana).until("end")["status"] == "clarify"
        Asking(served, "done", "Revenue?", token=ana).until("end")
        for conversation, question in [("done", "2"), ("waiting", "Sales in Zurich?")]:
            asking = Asking(served, conversation, question, token=ana)
            asking.until("approval")
            if conversation == "done":
                served.post(f"{API}/conversations/done/approval", {"approved": True}, token=ana)
                assert asking.until("end")["status"] == "answered"

        def seen_by_ana():
            paths = [
                "conversations",
                "conversations/done",
                "conversations/done/turns/2/trace",
                "readings",
            ]
            return [served.get(f"{API}/{path}", token=ana).json for path in paths]

        before = seen_by_ana()
        assert before[2]["events"]
        assert before[3]["readings"]
        for method, route, body, status in ABOUT_A_CONVERSATION:
            for conversation, turn in [("open", 1), ("done", 2), ("waiting", 1)]:
                path = route.format(conversation=conversation, turn=turn)
                assert served(method, path, body, token=ben).status == status, (method, path)
        assert listed(served, token=ben) == listed(served, "?search=revenue", token=ben) == []
        assert served.get(f"{API}/readings", token=ben).json == {"readings": []}
        assert served("DELETE", f"{API}/readings?metric=revenue", token=ben).status == 404

        # The same id names a conversation of Ben's own, which knows nothing of hers.
        assert Asking(served, "done", "Revenue?", token=ben).until("end")["status"] == "clarify"
        asking_too = Asking(served, "open", "Anything?", token=ben)
        asking_too.until("approval")
        assert "Revenue" not in json.dumps(model.requests[-1].json["messages"][1:])
        served.post(f"{API}/conversations/open/cancel", token=ben)
        asking_too.until("end")
        assert (
            served("PATCH", f"{API}/conversations/done", {"title": "Ben's"}, token=ben).status
            == 204
        )
        assert listed(served, "?search=ben's", token=ana) == []
        for path in ("conversations/done", "conversations", "readings"):
            assert served("DELETE", f"{API}/{path}", token=ben).status == 204
        assert seen_by_ana() == before

        served.post(f"{API}/conversations/waiting/approval", {"approved": True}, token=ana)
        assert asking.until("end")["answer"]["queries"][0]["sql"] == SALES


def test_sessions_and_verifying(askdb, model):
    with shop_server(askdb, model, env=team_env(), token=None) as served:
        ana, ben = two_users(served)
        connected = served.post(f"{API}/database/connect", {"database_url": "demo"}, token=ana)
        session = connected.json["session_id"]
        ask(served, "Sales by region?", "c", token=ben)
        for method, route, body in ABOUT_A_SESSION:
            path = route.format(conversation="c", turn=1) + f"?session_id={session}"
            sent = None if body is None else body | {"session_id": session}
            served(method, path, sent, token=ben).assert_problem(404, "session")
        hers = served.get(f"{API}/schema?session_id={session}", token=ana).json["tables"]
        assert "products" in [table["name"] for table in hers]

        verify = f"{API}/conversations/c/verify"
        served.post(verify, token=ben).assert_problem(403, "may not")
        model.script(answers_after("SELECT 1", "It is 1."))
        body = {"question": "One?", "conversation": "c", "session_id": session}
        assert served.post(f"{API}/prompt", body, token=ana).json["status"] == "answered"
        served.post(verify, token=ana).assert_problem(409, "another database")
        assert "verified_queries" not in (askdb.folder / "metrics.yaml").read_text()
        ask(served, "What is one?", "c", token=ana)
        assert served.post(verify, token=ana).status == 204
