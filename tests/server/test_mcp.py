"""MCP on both transports and in both generations: with the official client, then on the wire."""

import asyncio
import base64
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.oauth import BearerAuth

from tests.server.conftest import COUNT
from tests.support.dialogue import Dialogue
from tests.support.model import answers_after, calls, runs, says, stream
from tests.support.program import ENDLESS, ROOT, wait_until
from tests.support.serving import Served

NEW, OLD = "2026-07-28", "2025-11-25"
VERSION = "io.modelcontextprotocol/protocolVersion"
CAPABILITIES = "io.modelcontextprotocol/clientCapabilities"
META = {VERSION: NEW, CAPABILITIES: {}}
METRICS = str(ROOT / "examples/metrics.yaml")
FOREVER = ENDLESS + "SELECT count(*) FROM n"


def request(method, number=1, meta=META, **params):
    params |= {"_meta": meta} if meta else {}
    return {"jsonrpc": "2.0", "id": number, "method": method, "params": params}


def tool(name, number=1, meta=META, **arguments):
    return request("tools/call", number, meta, name=name, arguments=arguments)


def cancel(number):
    return {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": number}}


def failure(result):
    assert result["isError"]
    error = json.loads(result["content"][0]["text"])["error"]
    assert error["hint"]
    return error


@contextmanager
def piped(askdb, *arguments, **options):
    with Dialogue(askdb.start("mcp", *arguments, **options)) as dialogue:
        yield dialogue
    assert (dialogue.outcome.status, dialogue.outcome.out) == (0, "")


def use(dialogue, name, **arguments):
    return dialogue(json.dumps(tool(name, **arguments)))["result"]


async def tour(client, version):
    async def call(name, **arguments):
        result = await client.call_tool(name, arguments)
        assert not result.is_error, result
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    assert client.protocol_version == version
    tools = (await client.list_tools()).tools
    names = ["ask", "execute_sql", "search_schema", "describe_table", "list_metrics"]
    assert [listed.name for listed in tools] == names
    assert all(t.annotations.read_only_hint and not t.annotations.destructive_hint for t in tools)

    found = await call("search_schema", query="refund reasons", limit=1)
    assert ([table["name"] for table in found["tables"]], found["dialect"]) == (
        ["refunds"],
        "SQLite",
    )
    assert len((await call("search_schema"))["tables"]) == found["table_count"]
    stored = {"table": "orders", "column": "status", "value": "cancelled"}
    assert stored in (await call("search_schema", query="Cancelled"))["values"]

    orders = await call("describe_table", table="ORDERS")
    assert "REFERENCES customers" in orders["definition"]
    assert "'delivered'" in orders["definition"]
    assert orders["referenced_by"] == ["order_items", "refunds"]

    everything, named = await call("list_metrics"), await call("list_metrics", query="turnover")
    assert len(everything["metrics"]) == everything["metric_count"] > 1
    assert [(m["name"], len(m["readings"])) for m in named["metrics"]] == [("revenue", 2)]

    rows = await call("execute_sql", sql="SELECT 19.9 AS a, 9007199254740993 AS a, NULL AS b")
    assert [column["name"] for column in rows["columns"]] == ["a", "a", "b"]
    assert rows["rows"] == [[19.9, "9007199254740993", None]]
    assert (rows["row_count"], rows["truncated"]) == (1, False)
    cut = await call("execute_sql", sql=ENDLESS + "SELECT i FROM n")
    assert (cut["row_count"], cut["truncated"]) == (1000, True)
    assert "max_rows" in cut["warnings"][-1]["message"]

    refusal = await client.call_tool("execute_sql", {"sql": "DELETE FROM orders"})
    assert refusal.is_error
    assert '"refused"' in refusal.content[0].text
    with pytest.raises(MCPError) as unknown:
        await client.call_tool("drop_table", {})
    assert unknown.value.code == -32602

    asked = await call("ask", question="What is our revenue?")
    assert asked["status"] == "clarify"
    answer = await call("ask", question="1", conversation=asked["conversation"])
    assert (answer["status"], answer["metrics"]) == ("answered", ["revenue"])
    assert answer["queries"][0]["sql"] == COUNT


async def connect_and_tour(server, mode, version, **options):
    async with Client(server, mode=mode, read_timeout_seconds=60, **options) as client:
        await tour(client, version)


GENERATIONS = pytest.mark.parametrize(("mode", "version"), [("auto", NEW), ("legacy", OLD)])


@GENERATIONS
def test_the_official_client_on_stdio(askdb, model, mode, version):
    model.script(answers_after(COUNT, "There are some."))
    server = StdioServerParameters(
        command=str(askdb.path), args=["mcp", "--metrics", METRICS], env=askdb.env, cwd=askdb.folder
    )
    asyncio.run(connect_and_tour(server, mode, version))


@GENERATIONS
def test_the_official_client_on_http(askdb, model, mode, version):
    model.script(answers_after(COUNT, "There are some."))
    with Served(askdb, "--metrics", METRICS) as served:
        auth = BearerAuth(served.token)
        asyncio.run(connect_and_tour(served.origin + "/mcp", mode, version, auth=auth))
        audited = [(line["sql"], line["outcome"]) for line in served.log if line["event"] == "sql"]
    assert audited[-2:] == [("DELETE FROM orders", "refused"), (COUNT, "ran")]


# Each has its JSON-RPC code, and its status over HTTP.
FAULTS = [
    (b"{not json", -32700, 400),
    (b'{"jsonrpc":"2.0","id":1,"method":"\xff"}', -32700, 400),
    (b"[" * 5000, -32700, 400),
    ([request("tools/list")], -32600, 400),
    (5, -32600, 400),
    ({"id": 1, "method": "tools/list"}, -32600, 400),
    (request("tools/list", None), -32600, 400),
    (request("tools/list", 1.5), -32600, 400),
    (request("resources/list"), -32601, 404),
    (request("ping"), -32601, 404),
    (request("server/discover", meta=None), -32602, 400),
    (request("tools/list", meta={VERSION: NEW}), -32602, 400),
    (request("tools/list", meta={CAPABILITIES: {}}), -32602, 400),
    (request("tools/list", meta=META | {VERSION: "2031-01-01"}), -32022, 400),
    (request("tools/call"), -32602, 400),
    (request("tools/call", name="execute_sql", arguments=[]), -32602, 400),
]


def encode(message):
    return message if isinstance(message, bytes) else json.dumps(message).encode()


def headers_for(message):
    if not isinstance(message, dict):
        return {}
    params = message.get("params", {})
    headers = {"MCP-Protocol-Version": params.get("_meta", {}).get(VERSION, NEW)}
    return headers | {"Mcp-Method": message["method"], "Mcp-Name": params.get("name", "")}


def test_stdio_survives_every_bad_message(askdb):
    with piped(askdb, "--db", "demo") as dialogue:
        for message, code, _ in [*FAULTS, (b" " * 2_000_001, -32600, None)]:
            dialogue.process.stdin.write(encode(message))
            assert dialogue("")["error"]["code"] == code, message
        dialogue.send('\r\n{"jsonrpc":"2.0","method":"notifications/unknown"}')
        dialogue.send('{"jsonrpc":"2.0","id":1,"result":{}}')
        longest = json.dumps(request("server/discover", "é-1")).ljust(2_000_000)
        reply = dialogue(longest)
        assert (reply["id"], reply["result"]["supportedVersions"]) == ("é-1", [NEW])
        assert {"resultType", "ttlMs", "cacheScope", "_meta"} <= set(reply["result"])
        for asked, given in [("2024-11-05", "2024-11-05"), ("2031-01-01", OLD), (NEW, OLD)]:
            reply = dialogue(json.dumps(request("initialize", meta=None, protocolVersion=asked)))
            assert reply["result"]["protocolVersion"] == given
        assert dialogue(json.dumps(request("ping", meta=None)))["result"] == {}


def test_http_gives_each_fault_its_status(served):
    def outcome(message, headers):
        reply = served.post("/mcp", encode(message), headers=headers)
        assert "Mcp-Session-Id" not in reply.headers
        return reply.json.get("error", {}).get("code"), reply.status

    for message, code, status in FAULTS:
        assert outcome(message, headers_for(message)) == (code, status), message
    call = tool("execute_sql", sql="SELECT 1")
    right = headers_for(call)
    for name in right:
        assert outcome(call, right | {name: OLD}) == (-32020, 400)
        assert outcome(call, {k: v for k, v in right.items() if k != name}) == (-32020, 400)
    encoded = f"=?base64?{base64.b64encode(b'execute_sql').decode()}?="
    assert outcome(call, right | {"Mcp-Name": encoded}) == (None, 200)

    old = request("tools/list", meta=None)
    assert outcome(old, {}) == (None, 200)
    assert outcome(old | {"method": "other"}, {"MCP-Protocol-Version": OLD}) == (-32601, 200)
    refused = served.post("/mcp", old, headers={"MCP-Protocol-Version": "2031-01-01"})
    assert refused.status == 400
    assert refused.json["error"]["data"] == {"supported": [NEW], "requested": "2031-01-01"}
    taken = served.post("/mcp", {"jsonrpc": "2.0", "method": "notifications/initialized"})
    assert (taken.status, taken.body) == (202, b"")
    assert [served(method, "/mcp").status for method in ("GET", "DELETE")] == [405, 405]
    assert served.post("/mcp", old, headers={"Origin": "https://other.example"}).status == 403
    assert served.post("/mcp?session_id=none", old).status == 404


def test_a_mistake_is_a_result_that_the_model_can_read(askdb, database):
    with piped(askdb, "--db", database) as dialogue:
        for name, arguments, cause in [
            ("execute_sql", {}, '"sql" is required'),
            ("execute_sql", {"sql": 5}, "must be a string"),
            ("execute_sql", {"sql": "SELECT 1\0 + 1"}, "without NUL"),
            ("execute_sql", {"sql": "SELECT totl FROM orders"}, "total"),
            ("search_schema", {"limit": 0}, "from 1 to 1000"),
            ("search_schema", {"limit": 1.5}, "from 1 to 1000"),
            ("describe_table", {"table": "ordrs"}, "among orders"),
            ("describe_table", {"table": "x" * 501}, "longer than 500"),
        ]:
            assert cause in " ".join(failure(use(dialogue, name, **arguments)).values())
        assert len(use(dialogue, "search_schema", limit=1.0)["structuredContent"]["tables"]) == 1


def test_execute_sql_warns_of_sql_that_runs_and_is_wrong(askdb):
    sql = "SELECT sum(o.total) FROM orders o JOIN order_items i ON i.order_id = o.id"
    with piped(askdb, "--db", "demo") as dialogue:
        warnings = use(dialogue, "execute_sql", sql=sql)["structuredContent"]["warnings"]
    assert [warning["code"] for warning in warnings] == ["fan_out"]


def test_hidden_columns_have_neither_value_nor_name(askdb, model, database):
    model.script(answers_after("SELECT * FROM users", "There they are."))
    with piped(askdb, "--db", database) as dialogue:
        results = [
            use(dialogue, "execute_sql", sql="SELECT * FROM users"),
            use(dialogue, "ask", question="List the users"),
            use(dialogue, "describe_table", table="users"),
            use(dialogue, "search_schema"),
        ]
        refusal = failure(use(dialogue, "execute_sql", sql="SELECT pw FROM logins"))
    assert refusal["code"] == "refused"
    for text in map(json.dumps, results):
        assert "token_count" in text
        assert not any(secret in text for secret in ("HIDDEN", "password_hash", "ssn"))


@pytest.mark.parametrize(
    ("env", "code", "has_samples"),
    [
        ({"ASKDB_MODEL_SEES": "schema"}, "refused", False),
        ({"ASKDB_MODEL_SEES": "samples"}, "refused", True),
        ({"ASKDB_APPROVE": "true"}, "unapproved", True),
    ],
)
def test_the_client_is_held_to_the_rules_for_a_model(askdb, model, env, code, has_samples):
    with piped(askdb, env=env) as dialogue:
        listed = dialogue(json.dumps(request("tools/list")))["result"]["tools"]
        assert not {"ask", "execute_sql"} & {offered["name"] for offered in listed}
        assert failure(use(dialogue, "execute_sql", sql=COUNT))["code"] == code
        assert failure(use(dialogue, "ask", question="How many products?"))["code"] == code
        for result in (
            use(dialogue, "describe_table", table="orders"),
            use(dialogue, "search_schema", query="Delivered orders"),
        ):
            assert ("delivered" in json.dumps(result)) == has_samples
    assert model.requests == []


def test_a_failed_question_is_an_error_with_its_answer(askdb, model):
    model.script(runs("DELETE FROM orders"), calls("decline", {"reason": "No."}), says("No."))
    with piped(askdb) as dialogue:
        result = use(dialogue, "ask", question="Delete the orders")
    assert failure(result)["code"] == "refused"
    assert result["structuredContent"]["status"] == "declined"


def test_cancelled_calls_free_their_threads_and_get_no_reply(askdb):
    with piped(askdb, "--db", "demo", "--timeout", 600) as dialogue:
        for number in range(256):
            dialogue.send(json.dumps(tool("execute_sql", number, sql=FOREVER)))
        assert "in hand" in dialogue(json.dumps(tool("list_metrics", "over")))["error"]["message"]
        for number in reversed(range(256)):
            dialogue.send(json.dumps(cancel(number)))
        wait_until(lambda: "result" in dialogue(json.dumps(tool("list_metrics", "after"))))


def test_closing_the_input_answers_what_is_quick_and_stops_the_rest(askdb):
    lines = [tool("execute_sql", "slow", sql=FOREVER), tool("list_metrics", "quick")]
    outcome = askdb(
        "mcp", "--db", "demo", "--timeout", 600, stdin="\n".join(map(json.dumps, lines))
    )
    results = {line["id"]: line["result"] for line in outcome.lines}
    assert (outcome.status, results["quick"]["isError"]) == (0, False)
    assert failure(results["slow"])["code"] == "cancelled"


def test_a_missing_database_is_told_on_standard_error(askdb):
    outcome = askdb("mcp", "--db", "missing.db")
    outcome.assert_fails(2, "missing.db")
    assert outcome.out == ""


def test_an_old_client_cancels_over_http_by_notification(served, model):
    never = threading.Event()
    model.script(stream(never))
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(served.post, "/mcp", tool("ask", 7, None, question="How many?"))
        wait_until(lambda: model.requests)
        assert served.post("/mcp", cancel(7)).status == 202
        assert failure(waiting.result().json["result"])["code"] == "cancelled"
    never.set()
