"""The wire protocol, as the compatible servers differ in it and break it."""

import json
import signal
import threading

import pytest

from tests.support.model import DONE, call, delta, event, raw, refuses, runs, says, stream
from tests.support.program import finish, free_port, wait_until
from tests.support.server import Response, json_response

KEY = "sk-test-0123456789abcdefghij"


def whole_call(sql, **fields):
    function = {"name": "execute_sql", "arguments": json.dumps({"sql": sql})}
    return delta(tool_calls=[{"function": function, **fields}])


def rows_of(outcome):
    return [query["rows"] for query in outcome.json["queries"]]


def test_the_request(askdb, model):
    model.script(says("Hi."))
    askdb("Hello there", env={"ASKDB_API_KEY": KEY, "OPENAI_API_KEY": "other"})
    request = model.requests[0]
    assert request.headers["authorization"] == f"Bearer {KEY}"
    assert request.headers["content-type"] == "application/json"
    assert set(request.json) == {"model", "messages", "tools", "stream", "stream_options"}
    names = [tool["function"]["name"] for tool in request.json["tools"]]
    assert names[:2] == ["execute_sql", "ask_clarification"]


@pytest.mark.parametrize("tail", ["/", "/chat/completions", "?api-version=1"])
def test_base_urls_as_people_paste_them(askdb, model, tail):
    model.script(says("Hi."))
    assert askdb("--base-url", model.url + tail, "Hello there").status == 0
    assert "authorization" not in model.requests[0].headers


def test_a_proxy_is_not_used_for_loopback(askdb, model):
    model.script(says("Hi."))
    assert askdb("Hello there", env={"http_proxy": f"http://127.0.0.1:{free_port()}"}).status == 0


def test_a_stream_in_single_bytes_with_comments_and_crlf(askdb, model):
    sent = b": keep-alive\n\n" + event({"choices": [], "error": None})
    sent += b"".join(says("Zoë 上海", " <", "b> ok").parts)
    sent = sent.replace(b"\n", b"\r\n")
    model.script(raw(*(sent[at : at + 1] for at in range(len(sent)))))
    assert askdb("--json", "Hello there").json["answer"] == "Zoë 上海 <b> ok"


@pytest.mark.parametrize(
    "fields",
    [
        [{"index": 0, "id": "a"}, {"index": 0, "id": "b"}],
        [{"index": 3}, {"index": 7}],
        [{"id": "a"}, {"id": "b"}],
        [{}, {}],
    ],
)
def test_calls_with_odd_indexes_and_ids(askdb, model, fields):
    both = (whole_call(f"SELECT {number}", **fields[number]) for number in (0, 1))
    model.script(stream(*both, finish="stop"), says("Both."))
    assert rows_of(askdb("--json", "Two things?")) == [[[0]], [[1]]]


def test_interleaved_fragments(askdb, model):
    first = call("execute_sql", {"sql": "SELECT 1"}, 0).splitlines(keepends=True)
    second = call("execute_sql", {"sql": "SELECT 2"}, 1).splitlines(keepends=True)
    model.script(stream(*first[:2], *second[:2], *first[2:], *second[2:]), says("Both."))
    assert rows_of(askdb("--json", "Two things?")) == [[[1]], [[2]]]


def test_a_server_that_does_not_stream(askdb, model):
    function = {"name": "execute_sql", "arguments": {"sql": "SELECT 5"}}
    turns = [
        {"content": None, "tool_calls": [{"id": "a", "function": function}]},
        {"content": "5."},
    ]
    bodies = (json.dumps({"choices": [{"message": turn}]}, indent=2) for turn in turns)
    model.script(*(Response([b"\n\n", body.encode()]) for body in bodies))
    assert rows_of(askdb("--json", "Five what?")) == [[[5]]]


def test_a_server_that_stays_open_after_the_end_marker(askdb, model):
    model.script(raw(*says("Hi.").parts, threading.Event()))
    assert askdb("Hello there", timeout=30).status == 0


@pytest.mark.parametrize("key", ["reasoning_content", "reasoning"])
def test_reasoning_goes_back_under_its_own_name(askdb, model, key):
    details = [{"type": "reasoning.encrypted", "data": "AbC="}]
    signed = whole_call("SELECT 1", id="a", extra_content={"google": {"thought_signature": "x"}})
    thoughts = delta(**{key: "One, "}), delta(**{key: "two."}, reasoning_details=details)
    model.script(stream(*thoughts, signed), says("One."))
    assert askdb("--json", "How many?").json["answer"] == "One."
    turn = model.requests[1].json["messages"][2]
    assert set(turn) == {"role", "content", "tool_calls", key, "reasoning_details"}
    assert (turn[key], turn["reasoning_details"]) == ("One, two.", details)
    assert turn["tool_calls"][0]["extra_content"] == {"google": {"thought_signature": "x"}}


def test_deepseek_gets_its_reasoning_field_even_when_empty(askdb, model):
    usage = event({"choices": [], "usage": {"prompt_tokens": 9, "prompt_cache_hit_tokens": 6}})
    model.script(raw(whole_call("SELECT 1"), delta("stop"), usage, DONE), says("One."))
    answer = askdb("--provider", "deepseek", "--json", "How many?").json
    assert model.requests[1].json["messages"][2]["reasoning_content"] == ""
    assert answer["usage"]["cached_tokens"] == 6 + 40


def test_groq_s_usage_counts_once(askdb, model):
    usage = {"prompt_tokens": 7, "completion_tokens": 2}
    last = event({"choices": [], "x_groq": {"usage": usage}, "usage": usage})
    model.script(raw(delta("stop", content="Hi."), last, DONE))
    assert askdb("--json", "Hello there").json["usage"]["input_tokens"] == 7


@pytest.mark.parametrize("is_streamed", [False, True])
def test_a_call_that_the_server_rejects_goes_back_to_the_model(askdb, model, is_streamed):
    body = {"error": {"code": "tool_use_failed", "message": "bad", "failed_generation": "{oops"}}
    rejection = raw(b"event: error\n" + event(body)) if is_streamed else json_response(body, 400)
    model.script(rejection, runs("SELECT 1"), says("One."))
    assert askdb("How many?").status == 0
    assert "{oops" in model.last_told(1)


@pytest.mark.parametrize(
    "pieces",
    [["<th", "ink>Secret plan. Yes. </th", "ink>\n\nOne."], ["Secret plan. Yes. </", "think>One."]],
)
def test_think_tags_stay_out_of_the_answer(askdb, model, pieces):
    model.script(runs("SELECT 1"), says(*pieces))
    outcome = askdb("--verbose", "How many?")
    assert outcome.out.endswith("\nOne.\n")
    assert "Secret" not in outcome.out
    assert "THINK   Secret plan." in outcome.err


def test_stream_options_are_dropped_where_they_are_unknown(askdb, model):
    model.script(refuses(422, "extra field: stream_options"), says("Hi."))
    assert askdb("Hello there").status == 0
    assert "stream_options" not in model.requests[1].json


CUT_STREAMS = {
    "before its finish": raw(whole_call("SELECT 1")),
    "before its end marker": raw(whole_call("SELECT 1"), delta("tool_calls")),
    "with only an end marker": raw(whole_call("SELECT 1"), DONE),
    "inside an event": raw(whole_call("SELECT 1")[:40]),
    "short of its length": Response([whole_call("SELECT 1")], 200, {"Content-Length": "9999"}),
    "by a late error": raw(
        whole_call("SELECT 1"), delta("stop"), event({"error": {"code": 502, "message": "x"}}), DONE
    ),
    "by groq": raw(whole_call("SELECT 1"), event({"x_groq": {"error": "over capacity"}})),
    "by deepseek": stream(whole_call("SELECT 1"), finish="insufficient_system_resource"),
}


@pytest.mark.parametrize("how", CUT_STREAMS)
def test_a_cut_stream_runs_none_of_its_calls(askdb, model, how):
    model.script(CUT_STREAMS[how])
    outcome = askdb("--json", "How many?")
    outcome.assert_fails(75, model.origin)
    assert (outcome.json["queries"], outcome.json["error"]["code"]) == ([], "provider")
    assert len(model.requests) == 3


def test_text_from_a_cut_stream_is_not_kept(askdb, model):
    model.script(runs("SELECT 1"), raw(delta(content="It is 99. And ")), says("It is 1."))
    outcome = askdb("How many?")
    assert outcome.out.endswith("\nIt is 1.\n")
    assert "99" not in outcome.out


def test_rows_survive_a_model_that_goes_away(askdb, model):
    model.script(runs("SELECT 1"), refuses(503, "overloaded", retry_after="0"))
    outcome = askdb("--json", "How many?")
    assert (outcome.status, outcome.json["status"], rows_of(outcome)) == (75, "failed", [[[1]]])


@pytest.mark.parametrize(
    "setback",
    [
        refuses(429, "slow down", retry_after_ms="10"),
        refuses(500, "oops", retry_after="Wed, 21 Oct 2015 07:28:00 GMT"),
        refuses(400, "odd", x_should_retry="true"),
    ],
)
def test_passing_faults_are_retried(askdb, model, setback):
    model.script(setback, says("Hi."))
    assert (askdb("Hello there").status, len(model.requests)) == (0, 2)


@pytest.mark.parametrize(
    ("reply", "status", "cause"),
    [
        (refuses(401, "bad key"), 2, "rejected the key"),
        (refuses(404, "no model", "model_not_found"), 2, 'does not have model "scripted"'),
        (refuses(400, "smol does not support tools"), 2, "cannot call tools"),
        (refuses(429, "pay up", "insufficient_quota"), 1, "no quota"),
        (refuses(403, "flagged by moderation"), 1, "refused the request"),
        (refuses(429, "input token count a minute", retry_after="3600"), 75, "limiting the rate"),
        (refuses(503, "down", x_should_retry="false"), 75, "not available"),
        (refuses(400, "Maximum context length is 8"), 1, "does not fit"),
        (refuses(413, "too big", "rate_limit_exceeded"), 1, "does not fit"),
        (json_response({"object": "error", "message": "flat"}, 400), 1, "flat"),
        (Response([b"<html>"], 200, {"Content-Type": "text/html"}), 2, "web page"),
        (Response([], 307, {"Location": "/elsewhere"}), 2, "HTTP 307"),
        (raw(b"data: " + b"x" * 4_100_000), 1, "more than 4000000 bytes"),
    ],
)
def test_final_faults_are_not_retried(askdb, model, reply, status, cause):
    model.script(reply)
    askdb("Hello there", env={"ASKDB_API_KEY": KEY}).assert_fails(status, cause)
    assert len(model.requests) == 1


def test_a_key_is_never_shown(askdb, model):
    model.script(refuses(401, f"Wrong key {KEY}, or {KEY[:12]}***{KEY[-8:]}"))
    outcome = askdb("--events", "--verbose", "Hello there", env={"OPENAI_API_KEY": KEY})
    assert "Wrong key [key], or [key]***[key]" in outcome.err
    assert "OPENAI_API_KEY" in outcome.err
    assert KEY[-8:] not in outcome.out + outcome.err


def test_an_unreachable_model(askdb, model):
    url = f"http://ana:s3cret@127.0.0.1:{free_port()}/v1?key=s3cret"
    outcome = askdb("--json", "--base-url", url, "Hello there")
    outcome.assert_fails(75, "could not reach http://127.0.0.1")
    assert "s3cret" not in outcome.out + outcome.err


def test_a_model_that_stalls(askdb, model):
    model.script(raw(b": queued\n\n", threading.Event()))
    askdb("Hello there", env={"ASKDB_MODEL_TIMEOUT": "1"}).assert_fails(75, "within 1 s")
    assert len(model.requests) == 1


@pytest.mark.parametrize("wait", [raw(threading.Event()), refuses(429, "wait", retry_after="50")])
def test_ctrl_c_stops_any_wait(askdb, model, wait):
    model.script(wait)
    process = askdb.start("--json", "Hello there")
    wait_until(lambda: model.requests)
    process.send_signal(signal.SIGINT)
    outcome = finish(process, timeout=20)
    assert (outcome.status, outcome.json["error"]["code"]) == (130, "cancelled")


def test_a_placeholder_key_does_not_garble_a_message(askdb, model):
    model.script(refuses(400, "model is required"))
    outcome = askdb("Hello there", env={"ASKDB_API_KEY": "sk-no-key-required"})
    outcome.assert_fails(2, "model is required")
