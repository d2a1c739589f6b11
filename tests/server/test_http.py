"""What holds for every route: the gate, bad bodies, load, clients that leave, and stopping."""

import re
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from openapi_spec_validator import validate

from tests.server.conftest import COUNT
from tests.support.model import delta, runs, stream
from tests.support.program import wait_until
from tests.support.serving import Served, next_event

PROMPT = "/api/v1/prompt"
QUESTION = {"question": "How many products?"}


def hold_prose(model):
    gate = threading.Event()
    model.script(runs(COUNT), stream(gate, delta(content="There are some.")))
    return gate


def questions_in_hand(served):
    return int(re.search(rb"\naskdb_questions_in_hand (\d+)", served.get("/metrics").body)[1])


def test_the_document_is_valid_and_every_closed_route_wants_sign_in(served):
    validate(served.document)
    open_paths = set()
    for path, operations in served.document["paths"].items():
        for method, operation in operations.items():
            if operation.get("security") == []:
                open_paths.add(path)
                continue
            for token in (None, "wrong"):
                served(method.upper(), re.sub(r"\{\w+\}", "x", path), token=token).assert_problem(
                    401, ""
                )
    allowed = r"/|/health|/openapi\.json|/docs.*|/assets/.*|/c/.*|/api/v1/auth/.*"
    assert [path for path in open_paths if not re.fullmatch(allowed, path)] == []


def test_a_question_is_answered_logged_and_audited(served):
    reply = served.post(PROMPT, QUESTION | {"unknown": 1})
    assert (reply.json["status"], reply.json["queries"][0]["sql"]) == ("answered", COUNT)
    lines = [line for line in served.log if line.get("request_id") == reply.headers["X-Request-Id"]]
    assert [(line["event"], line.get("sql") or line.get("statement")) for line in lines] == [
        ("sql_started", COUNT),
        ("sql", COUNT),
        ("request", None),
    ]
    assert served.token not in served.log_text
    assert b'askdb_questions_total{status="answered"} 1\n' in served.get("/metrics").body
    assert served.get("/health", token=None).json == {"status": "ok"}


def test_events_arrive_as_they_happen(served, model):
    gate = hold_prose(model)
    response = served.open("POST", PROMPT, QUESTION | {"stream": True}).getresponse()
    while next_event(response)["type"] != "rows":
        pass
    gate.set()
    assert list(iter(lambda: next_event(response), None))[-1]["answer"]["status"] == "answered"


@pytest.mark.parametrize(
    ("body", "place"),
    [({}, ["body", "question"]), ({"question": 5}, ["body", "question"]),
     ({"question": " "}, ["body", "question"]), ({"question": "x" * 20001}, ["body", "question"]),
     (QUESTION | {"stream": "yes"}, ["body", "stream"]), ([], ["body"]), (b"{\xff", ["body"]),
     (b"[" * 100000, ["body"])],
    ids=range(8),
)  # fmt: skip
def test_a_bad_body_names_its_field(served, body, place):
    reply = served.post(PROMPT, body)
    assert (reply.status, reply.json["detail"][0]["loc"]) == (422, place)


def test_a_body_that_cannot_be_read_says_why(served):
    for text, cause in [(b'"\\u0000"', "u0000"), (b"1" * 30, "too large"), (b'"\xe9"', "UTF-8")]:
        served.post(PROMPT, b'{"question": %s}' % text).assert_problem(422, cause)


def test_a_body_may_start_with_a_byte_order_mark(served):
    assert served.post("/api/v1/sql", '{"sql": "SELECT 1"}'.encode("utf-8-sig")).status == 200


def test_null_stands_for_a_field_that_is_left_out(served):
    body = {"sql": "SELECT 1 AS n", "session_id": None, "format": None}
    assert served.post("/api/v1/export", body).body.split() == [b"n", b"1"]
    served.post("/api/v1/export", {"sql": None}).assert_problem(422, "sql")


def test_a_body_too_large_and_a_route_that_is_none(served):
    served.post(PROMPT, b" " * 2_000_001).assert_problem(413, "larger than")
    served.post("/api/v1/auth/signin", [{}] * 5000, token=None).assert_problem(413, "16000")
    served.post("/mcp", [{}] * 100_000).assert_problem(413, "objects and lists")
    quoted = {"sql": "SELECT length('\"" + "[" * 100_001 + "')"}
    assert served.post("/api/v1/sql", quoted).json["query"]["rows"] == [[100_002]]
    claim = {"Content-Length": str(10**12)}
    served.post(PROMPT, b"", headers=claim).assert_problem(413, "larger than")
    served.get("/api/v1/nothing").assert_problem(404, "no such route")
    assert served.get(PROMPT).headers["Allow"] == "POST"


def test_host_and_origin(askdb, served):
    served.get("/health", headers={"Host": "rebound.example"}).assert_problem(403, "Host")
    assert served.get("/health", headers={"Host": f"localhost:{served.port}"}).status == 200
    assert served.get("/health", headers={"Origin": served.origin}).status == 200
    for origin in ("https://app.example", "null", "http://127.0.0.1:1"):
        served.post(PROMPT, QUESTION, headers={"Origin": origin}).assert_problem(403, "Origin")
    with Served(askdb, env={"ASKDB_CORS_ORIGINS": "https://app.example/"}) as other:
        wanted = "authorization,cache-control"
        asking = {"Origin": "https://app.example", "Access-Control-Request-Headers": wanted}
        reply = other("OPTIONS", PROMPT, token=None, headers=asking)
        assert reply.headers["Access-Control-Allow-Headers"] == wanted
        assert (reply.status, reply.headers["Access-Control-Allow-Origin"]) == (
            204,
            "https://app.example",
        )


@pytest.mark.parametrize("streams", [False, True])
def test_a_client_that_leaves_cancels_its_question(served, model, streams):
    gate = hold_prose(model)
    connection = served.open("POST", PROMPT, QUESTION | {"stream": streams})
    wait_until(lambda: len(model.requests) == 2)
    connection.close()
    wait_until(lambda: questions_in_hand(served) == 0)
    assert b'askdb_questions_total{status="failed"} 1\n' in served.get("/metrics").body
    gate.set()


def test_stalled_clients_starve_no_one(askdb, model):
    model.script(runs(COUNT), stream(delta(content="Some.")))
    with Served(askdb, env={"ASKDB_MAX_REQUESTS": "4"}) as served:
        stalled = [socket.create_connection(("127.0.0.1", served.port)) for _ in range(200)]
        for index, each in enumerate(stalled):
            each.sendall(
                f"POST {PROMPT} HTTP/1.1\r\nContent-Length: 99\r\n\r\n{{".encode()[: 9 + index]
            )
        assert served.post(PROMPT, QUESTION).status == 200
        for each in stalled:
            each.close()


def test_overload_and_a_busy_conversation(askdb, model):
    gate = threading.Event()
    model.script(stream(gate, delta(content="Hello.")))
    with Served(askdb, env={"ASKDB_MAX_REQUESTS": "2"}) as served:
        first = served.open("POST", PROMPT, QUESTION | {"conversation": "c"})
        wait_until(lambda: len(model.requests) == 1)
        wait_until(lambda: served.post(PROMPT, QUESTION | {"conversation": "c"}).status == 409)
        waiting = [first]
        while len(model.requests) < 2:
            waiting.append(served.open("POST", PROMPT, QUESTION))
            gate.wait(0.2)
        refused = served.post(PROMPT, QUESTION)
        assert (refused.status, refused.headers["Retry-After"]) == (503, "2")
        gate.set()
        assert first.getresponse().status == 200


def test_many_questions_at_once(served):
    with ThreadPoolExecutor(16) as pool:
        replies = list(
            pool.map(lambda n: served.post(PROMPT, QUESTION | {"stream": n % 2 == 0}), range(48))
        )
    answers = [r.events[-1]["answer"] if r.events else r.json for r in replies]
    assert {(answer["answer"], len(answer["warnings"])) for answer in answers} == {
        ("There are some.", 0)
    }


def test_sigterm_lets_a_question_finish(served, model):
    gate = hold_prose(model)
    connection = served.open("POST", PROMPT, QUESTION)
    wait_until(lambda: len(model.requests) == 2)
    served.process.terminate()
    wait_until(lambda: "stopping" in served.log_text)
    gate.set()
    assert b"There are some." in connection.getresponse().read()
    assert served.process.wait(30) == 0


def test_a_port_in_use(askdb, served):
    askdb("serve", "--port", served.port).assert_fails(2, "could not listen")
