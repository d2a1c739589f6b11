"""What one request to the server, or one message to MCP, may hold."""

import json
import re
import socket
import threading
from collections import defaultdict
from contextlib import ExitStack, closing

import pytest

from tests.limits.caps import CappedProgram
from tests.limits.figures import limit
from tests.server.test_mcp import cancel, request, tool
from tests.support.dialogue import Dialogue
from tests.support.model import Model, says, stream
from tests.support.program import ENDLESS, wait_until
from tests.support.serving import Served
from tests.support.team import team_env

SQL = "/api/v1/sql"
FITTING = defaultdict(
    lambda: "x", boolean=True, array=[], object={"columns": [], "rows": []}, integer=1
)
ONE = b'{"sql": "SELECT 1"}'


@pytest.fixture(scope="module")
def served(build, tmp_path_factory):
    askdb = CappedProgram(build / "askdb", tmp_path_factory.mktemp("requests"))
    askdb.megabytes, askdb.seconds = 500, 20
    with Model() as model:
        model.script(says("Hello."))
        with Served(askdb, "--db", "demo", "--base-url", model.url, env=team_env()) as server:
            yield server


def test_a_body(served):
    most = limit("a body")
    assert served.post(SQL, ONE.ljust(most)).status == 200
    served.post(SQL, ONE.ljust(most + 1)).assert_problem(413, f"larger than {most}")
    claim = {"Content-Length": str(10**12)}
    served.post(SQL, b"", headers=claim).assert_problem(413, f"larger than {most}")


def test_a_body_without_sign_in(served):
    most, route = limit("a body without sign-in"), "/api/v1/auth/send-otp"
    body = b'{"email": "a@other.test"}'
    assert served.post(route, body.ljust(most), token=None).status == 200
    served.post(route, body.ljust(most + 1), token=None).assert_problem(413, f"than {most}")


def test_objects_and_nesting(served):
    def post(more):
        return served.post(SQL, ONE[:-1] + b', "more": %s}' % more)

    most = limit("objects and lists in a body")
    assert post(b"[%s0]" % (b"{}," * (most - 2))).status == 200
    post(b"[%s0]" % (b"{}," * (most - 1))).assert_problem(413, f"{most} objects and lists")
    assert post(b'"\\"%s"' % (b"[" * most)).status == 200
    most = limit("nesting in JSON")
    assert post(b"[" * (most - 1) + b"]" * (most - 1)).status == 200
    post(b"[" * most + b"]" * most).assert_problem(422, "nested")


def test_headers(served):
    def status(path, size):
        with closing(served.open("GET", path, headers={"X-Long": "x" * size})) as connection:
            return connection.getresponse().status

    most = limit("a request's line and headers")
    assert status("/health", most * 97 // 100) == 200
    assert status("/health", most * 103 // 100) == 431
    assert status("/health?" + "x" * (most * 103 // 100), 1) == 414


@pytest.mark.plain_build
def test_bodies_that_are_still_arriving(served):
    size = limit("a body") // 2
    start = b"POST /api/v1/sql HTTP/1.1\r\nContent-Length: %d\r\n\r\n" % (size + 1) + b" " * size
    large = ONE.ljust(100_000)

    def stall(count):
        for _ in range(count):
            stack.enter_context(socket.create_connection(("127.0.0.1", served.port))).sendall(start)

    with ExitStack() as stack:
        stall(limit("all bodies that are still arriving") // size - 1)
        assert served.post(SQL, large).status == 200
        stall(2)
        wait_until(lambda: served.post(SQL, large).status == 503)
        assert served.post(SQL, ONE).status == 200
    wait_until(lambda: served.post(SQL, large).status == 200)


def bounded_fields(document):
    """Each text at the top of a body that has a longest length, and what else is required."""

    def resolve(schema):
        name = schema.get("$ref", "").split("/")[-1]
        return document["components"]["schemas"][name] if name else schema

    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            content = operation.get("requestBody", {}).get("content", {})
            body = resolve(content.get("application/json", {}).get("schema", {}))
            fields = {name: resolve(each) for name, each in body.get("properties", {}).items()}
            rest = {name: FITTING[str(fields[name]["type"])] for name in body.get("required", [])}
            for name, field in fields.items():
                if "maxLength" in field:
                    yield method.upper(), re.sub(r"\{\w+\}", "1", path), rest, name, field


@pytest.mark.plain_build
def test_every_field_s_length(served):
    fields = list(bounded_fields(served.document))
    assert len(fields) > 20
    for method, path, rest, name, field in fields:
        most = field["maxLength"]
        cause = f"longer than {most} characters"
        assert cause.encode() not in served(method, path, rest | {name: "x" * most}).body
        served(method, path, rest | {name: "x" * (most + 1)}).assert_problem(422, cause)


@pytest.mark.plain_build
def test_data_on_other_tools_routes(served):
    def post(columns, rows):
        data = [{f"c{n}": 1 for n in range(columns)}] + [{}] * (rows - 1)
        return served.post("/api/agents/analyst", {"data": data})

    columns, cells = (
        limit("columns of `data` on other tools' routes"),
        limit("cells of that `data`"),
    )
    assert post(columns, cells // columns).status == 200
    post(columns + 1, 1).assert_problem(422, f"{columns} columns")
    post(columns, cells // columns + 1).assert_problem(422, f"{cells} cells")


def test_a_long_name_is_not_paid_for_in_every_row(served):
    def key_for(size):
        sql = f"{ENDLESS} SELECT i AS {'x' * size} FROM n"
        (key,) = served.post("/api/agents/execute", {"sql": sql}).json["output"]["data"][-1]
        return key

    most = limit("a column's name, as a key of the rows on those routes")
    assert key_for(most) == "x" * most
    assert key_for(most + 1) == key_for(900_000) == "x" * most + "…"
    data = [{"x" * 1_000_000: 1}] + [{}] * 90_000
    assert served.post("/api/agents/analyst", {"data": data}).status == 200


def test_every_argument_of_mcp_s_tools(askdb, model):
    def reply(each, field, schema, excess):
        value = "x" * (schema["maxLength"] + excess) if "maxLength" in schema else None
        rest = dict.fromkeys(each["inputSchema"].get("required", []), "x")
        message = tool(each["name"], **rest | {field: value or schema["maximum"] + excess})
        return json.dumps(dialogue(json.dumps(message)))

    model.script(says("Hello."))
    with Dialogue(askdb.start("mcp")) as dialogue:
        tools = dialogue(json.dumps(request("tools/list")))["result"]["tools"]
        assert len(tools) > 4
        for each in tools:
            for field, schema in each["inputSchema"]["properties"].items():
                cause = re.compile(rf'"{field}\\+" (is longer than|must be an integer from)')
                assert not cause.search(reply(each, field, schema, 0))
                assert cause.search(reply(each, field, schema, 1))


def test_a_line_to_mcp(askdb):
    most = limit("a line to `askdb mcp`")
    ping = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {}})
    with Dialogue(askdb.start("mcp")) as dialogue:
        assert f"more than {most} bytes" in dialogue(ping.ljust(most + 1))["error"]["message"]
        assert dialogue(ping.ljust(most))["id"] == 1


def test_calls_in_hand_of_mcp_which_cancelling_frees(askdb, model):
    most = limit("calls in hand in `askdb mcp`")
    never = threading.Event()
    model.script(stream(never))
    with Dialogue(askdb.start("mcp")) as dialogue:
        for number in range(most):
            dialogue.send(json.dumps(tool("ask", number, question="Go on")))
        refusal = dialogue(json.dumps(tool("list_metrics", "over")))
        assert (refusal["id"], f"{most} calls" in refusal["error"]["message"]) == ("over", True)
        for number in reversed(range(most)):
            dialogue.send(json.dumps(cancel(number)))
        wait_until(lambda: "result" in dialogue(json.dumps(tool("list_metrics", "after"))))
    never.set()
