"""What holds for every hosted provider, against imitations that reject what the real ones do."""

import itertools
import json
import re

import pytest

from tests.support.providers.anthropic import Anthropic
from tests.support.providers.chat import Azure, DeepSeek, Groq
from tests.support.providers.gemini import Gemini
from tests.support.providers.openai import OpenAI
from tests.support.providers.service import KEY, Turn

SERVICES = [OpenAI, Anthropic, Gemini, Groq, DeepSeek, Azure]
ONE, TWO = Turn(sql=("SELECT 1",)), Turn("Next.", ("SELECT 2",))
HELLO = Turn("Hi.")


@pytest.fixture(params=SERVICES, ids=lambda kind: kind.provider)
def service(request, askdb):
    """The provider is chosen by its key, and found by its SDK's variable."""
    with request.param() as server:
        askdb.env |= server.env | {"ASKDB_DB": "demo"}
        yield server


def chat(askdb, *questions, **options):
    return askdb("chat", "--json", stdin="\n".join(questions), **options).lines


def test_several_calls_a_repair_and_usage(askdb, service):
    both = Turn("Looking.", ("SELECT 'Zoë 上海'", "SELECT 2"))
    service.script(Turn(sql=("SELECT nope",)), both, Turn("Zoë 上海, twice."))
    answer = askdb("--json", "Who is it?").json
    assert service.rejections == []
    assert [query["rows"] for query in answer["queries"]] == [[["Zoë 上海"]], [[2]]]
    assert answer["answer"] == "Zoë 上海, twice."
    assert list(answer["usage"].values()) == [3, 300, 30, 120]


def test_the_answer_is_streamed(askdb, service):
    service.script(ONE, Turn("It is one. Then it ends."))
    events = askdb("--events", "How many?").lines
    pieces = [event["text"] for event in events if event["type"] == "answer_text"]
    assert pieces == ["It is one.", " Then it ends."]


def test_direct_mode_over_several_turns(askdb, service):
    turns = ("", "SELECT nope", "SELECT 1", "One.", "SELECT 2", "It is 99.", "SELECT 3", "Three.")
    service.script(*map(Turn, turns))
    answers = chat(askdb, "First?", "Second?", "Third?", env={"ASKDB_MODE": "direct"})
    assert service.rejections == []
    assert [answer["queries"][0]["rows"] for answer in answers] == [[[1]], [[2]], [[3]]]
    assert "tools" not in service.requests[-1].json
    assert b"It is 99." not in service.requests[-1].body


def test_a_chat_extends_its_prompt_with_all_reasoning(askdb, service):
    service.script(ONE, Turn("One."), TWO, Turn("Two."))
    assert [answer["answer"] for answer in chat(askdb, "First?", "Second?")] == ["One.", "Two."]
    assert service.rejections == []
    bodies = [request.json for request in service.requests]
    (name,) = {"input", "messages", "contents"} & set(bodies[0])
    for earlier, later in itertools.pairwise(bodies):
        assert later | {name: later[name][: len(earlier[name])]} == earlier
    marks = re.findall(rb'"thoughtSignature"|"sig\d', service.requests[-1].body)
    assert len(marks) == (0 if service.provider == "azure" else 3)


def test_turns_that_were_rewritten_or_left_open_still_make_a_valid_history(askdb, service):
    empty = Turn(sql=("SELECT 1 WHERE 0",))
    write = Turn(sql=("DELETE FROM orders",))
    leaked = Turn('<tool_call>{"name": "execute_sql", "arguments": {"sql": "SELECT 7"}}')
    steps = [empty, Turn("Invented."), write, write, write, leaked, Turn(), TWO, Turn("Two.")]
    service.script(*steps)
    answers = chat(askdb, "First?", "Delete all orders", "Third?", "Fourth?")
    assert b"Invented." not in service.requests[-1].body
    assert service.rejections == []
    assert [a["status"] for a in answers] == ["answered", "declined", "answered", "answered"]


def test_a_trimmed_history_stays_valid(askdb, service):
    service.script(*[ONE, Turn("One.")] * 8)
    questions = [f"Question {number} " + "word " * 100 for number in range(8)]
    answers = chat(askdb, *questions, env={"ASKDB_CONTEXT_TOKENS": "2400"})
    assert service.rejections == []
    assert {answer["status"] for answer in answers} == {"answered"}
    assert answers[-1]["warnings"][0]["code"] == "history_cut"
    assert b"Question 6" in service.requests[-1].body


def test_an_overflow_drops_the_history_and_then_fails(askdb, service):
    service.script(HELLO, service.overflow(), HELLO, service.overflow())
    _, second, third = chat(askdb, "First?", "Second?", "Third?")
    assert (second["status"], third["error"]["code"]) == ("answered", "context")
    assert b"First?" not in service.requests[2].body


def test_a_cut_stream_runs_none_of_its_calls(askdb, service):
    service.script(Turn("It is 9. So", ("SELECT 9",), "cut"), ONE, Turn("One."))
    answer = askdb("--json", "How many?").json
    assert ([query["rows"] for query in answer["queries"]], answer["answer"]) == ([[[1]]], "One.")


def test_waits_and_quotas(askdb, service):
    service.script(service.busy(0), HELLO, service.busy(3600), service.spent())
    assert askdb("Hello there").status == 0
    outcome = askdb("Hello there")
    outcome.assert_fails(75, "limiting the rate")
    assert "3600 s" in outcome.err
    askdb("Hello there").assert_fails(1, "no quota left")
    assert len(service.requests) == 4


def test_a_reply_that_is_stopped_is_no_answer(askdb, service):
    endings = [Turn("Half of an", ending=ending) for ending in ("length", "filter")]
    service.script(*endings, Turn("I will not.", ending="refusal"))
    for _ in endings:
        outcome = askdb("--json", "Hello there")
        assert outcome.status == 1
        assert "Half" not in outcome.out
    outcome = askdb("--json", "Hello there")
    expected = ("failed", "") if service.provider == "gemini" else ("declined", "I will not.")
    assert (outcome.status, outcome.json["status"], outcome.json["answer"]) == (1, *expected)
    assert len(service.requests) == 3


def test_a_wrong_key_or_model(askdb, service):
    wrong = {service.key_variable: "sk-wrong"}
    outcome = askdb("Hello there", env=wrong)
    outcome.assert_fails(2, "rejected the key")
    assert service.key_variable in outcome.err
    outcome = askdb("--model", "typo", "Hello there")
    outcome.assert_fails(2, 'does not have model "typo"')
    assert "--model" in outcome.err.partition("hint")[2]
    assert len(service.requests) == 2


def test_doctor(askdb, service):
    outcome = askdb("doctor")
    assert outcome.status == 0
    assert service.provider == "gemini" or service.models[-1] in outcome.out
    assert "rejected the key" in askdb("doctor", env={service.key_variable: "sk-wrong"}).out
    if service.provider != "azure":
        hint = askdb("doctor", "--json", "--model", "typo").json["checks"][-1]["hint"]
        assert service.models[0] in hint
    assert {request.method for request in service.requests} == {"GET"}


@pytest.mark.parametrize("tail", ["", "/v1/", "{root}"])
def test_a_base_url_with_or_without_its_version(askdb, service, tail):
    if service.provider == "deepseek":
        service.root = "/v1"
    service.script(ONE, Turn("One."))
    url = service.origin + tail.format(root=service.root)
    flags = ("--provider", service.provider, "--base-url", url)
    assert askdb(*flags, "How many?").status == 0
    assert len(service.rejections) <= 1
    assert "lists no models" not in askdb("doctor", *flags).out


def test_a_found_file_cannot_redirect_the_user_s_key(askdb, service):
    url = askdb.env.pop(service.url_variable)
    name = service.url_variable
    for file, line in ((".env", f"{name}={url}"), ("askdb.yaml", f"{name}: {url}")):
        (askdb.folder / file).write_text(line)
        assert "was not sent" in askdb("Hello there").err
        assert askdb("doctor").status == 2
        (askdb.folder / file).unlink()
    assert KEY not in json.dumps([(sent.path, sent.headers) for sent in service.requests])
