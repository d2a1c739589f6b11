"""What is particular to one provider, and how a provider and its model are chosen."""

import contextlib
import json

import pytest

from tests.support.model import DONE, delta, event, raw, refuses, says
from tests.support.providers.anthropic import ALIAS, Anthropic
from tests.support.providers.chat import Azure, DeepSeek, Groq
from tests.support.providers.gemini import Gemini, chunk
from tests.support.providers.openai import OpenAI
from tests.support.providers.service import KEY, Turn, named_event, require
from tests.support.server import json_response

ONE, HELLO = Turn(sql=("SELECT 1",)), Turn("Hi.")


@pytest.fixture
def serve(askdb):
    with contextlib.ExitStack() as stack:

        def start(kind, *steps):
            server = stack.enter_context(kind())
            server.script(*steps or [HELLO])
            askdb.env |= server.env | {"ASKDB_DB": "demo"}
            return server

        yield start


def test_keys_in_order_and_other_tools_variables(askdb, serve):
    gemini, groq, anthropic = serve(Gemini), serve(Groq), serve(Anthropic)
    small = "openai/gpt-oss-20b"
    for env, server, model in [
        ({"GROQ_MODEL": small}, anthropic, "claude-sonnet-5-5"),
        ({"AGENT_MODEL": ALIAS}, anthropic, ALIAS),
        ({"LLM_PROVIDER": "Groq", "AGENT_MODEL": small}, groq, small),
        ({"ASKDB_PROVIDER": "groq", "GROQ_MODEL": small}, groq, small),
        ({"LLM_PROVIDER": "groq", "GROQ_MODEL": "x", "ASKDB_MODEL": small}, groq, small),
        (
            {"ASKDB_PROVIDER": "gemini", "LLM_PROVIDER": "groq", "AGENT_MODEL": small},
            gemini,
            "gemini-3.8-flash",
        ),
    ]:
        assert askdb("Hello there", env=env).status == 0
        assert server.model_of(server.requests.pop()) == model


@pytest.mark.parametrize(
    ("kind", "variable", "header"),
    [
        (Anthropic, "ANTHROPIC_AUTH_TOKEN", "authorization"),
        (Azure, "AZURE_OPENAI_AD_TOKEN", "authorization"),
        (Gemini, "GOOGLE_API_KEY", "x-goog-api-key"),
    ],
)
def test_the_other_key_of_an_sdk(askdb, serve, kind, variable, header):
    server = serve(kind)
    askdb.env[variable] = askdb.env.pop(kind.key_variable)
    assert askdb("--provider", kind.provider, "Hello there").status == 0
    assert KEY in server.requests[0].headers[header]


@pytest.mark.parametrize(
    ("kind", "model", "is_sent"),
    [
        (OpenAI, "gpt-6.1-sol", False),
        (Anthropic, "claude-sonnet-5-5", False),
        (Anthropic, ALIAS, True),
        (Gemini, "models/gemini-flash-latest", True),
        (Groq, "openai/gpt-oss-20b", True),
    ],
)
def test_a_temperature_goes_to_the_models_that_take_one(askdb, serve, kind, model, is_sent):
    server = serve(kind)
    assert askdb("--model", model, "Hello there", env={"ASKDB_TEMPERATURE": "0.5"}).status == 0
    assert (b'"temperature":0.5' in server.requests[0].body) == is_sent
    assert "serves" in askdb("doctor", "--model", model).out


def test_azure_s_token_comes_before_its_key(askdb, serve):
    serve(Azure)
    both = {"AZURE_OPENAI_API_KEY": "disabled", "AZURE_OPENAI_AD_TOKEN": KEY}
    assert askdb("Hello there", env=both).status == 0


def test_a_wrong_route_is_not_taken_for_a_wrong_model(askdb, serve):
    server = serve(Anthropic)
    server.script(server.error(404, "Not found"))
    askdb("Hello there").assert_fails(2, "no such model or route")


def test_doctor_lists_the_nearest_names_and_knows_ollama_s_tag(askdb, serve):
    server = serve(OpenAI)
    server.models = (*(f"whisper-{number}" for number in range(50)), "gpt-6.1-sol", "phi:latest")
    assert "such as: gpt-6.1-sol, " in askdb("doctor", "--model", "gpt-61-sol").out
    assert askdb("doctor", "--model", "phi").status == 0
    assert askdb("doctor", "--model", "ph").status == 2


def test_a_server_that_needs_a_model_s_name(askdb, model):
    del askdb.env["ASKDB_MODEL"]
    model.script(refuses(400, "model is required"))
    askdb("Hello there").assert_fails(2, "needs a model's name")


@pytest.mark.parametrize(
    ("fingerprint", "tokens", "status"),
    [("fp_ollama", 4096, 1), ("fp_ollama", 4100, 0), ("fp_ollama", 1024, 0), ("fp_1", 4096, 0)],
)
def test_a_prompt_that_ollama_cut_gives_no_answer(askdb, model, fingerprint, tokens, status):
    usage = {"system_fingerprint": fingerprint, "choices": [], "usage": {"prompt_tokens": tokens}}
    model.script(raw(delta("stop", content="Hi."), event(usage), DONE))
    outcome = askdb("Hello there")
    assert (outcome.status, "cut the prompt to 4096" in outcome.err) == (status, bool(status))


def test_a_refused_temperature_is_dropped_and_said(askdb, serve):
    server = serve(OpenAI)
    server.models = ("renamed",)
    outcome = askdb("--model", "renamed", "Hello there", env={"ASKDB_TEMPERATURE": "0"})
    assert (outcome.status, len(server.requests)) == (0, 2)
    assert "refuses that temperature" in outcome.err


def test_a_config_yaml_for_anthropic(askdb, serve):
    anthropic, groq = serve(Anthropic), serve(Groq)
    (askdb.folder / "c.yaml").write_text(f"llm: {{backend: anthropic, model: {ALIAS}}}")
    assert askdb("--config", "c.yaml", "Hello there").status == 0
    assert askdb("--config", "c.yaml", "--provider", "groq", "Hello there").status == 0
    assert (anthropic.requests[0].json["model"], groq.rejections) == (ALIAS, [])


@pytest.mark.parametrize("kind", [OpenAI, Anthropic, Gemini])
def test_reasoning_that_the_provider_no_longer_takes_is_dropped(askdb, serve, kind):
    server = serve(kind, ONE, Turn("One."))
    server.sign = lambda subject: "AAAA"
    assert askdb("--json", "How many?").json["answer"] == "One."
    assert len(server.rejections) == 1


def test_openai_s_base_url_may_lead_to_a_compatible_server(askdb, model):
    del askdb.env["ASKDB_BASE_URL"]
    model.script(says("Hi."))
    assert askdb("Hello there", env={"OPENAI_BASE_URL": model.url}).status == 0
    keyed = {"OPENAI_BASE_URL": model.url, "OPENAI_API_KEY": KEY, "OPENAI_PROJECT_ID": "p1"}
    assert askdb("Hello there", env=keyed).status == 0
    paths = [request.path.removeprefix("/v1/") for request in model.requests]
    assert paths == ["chat/completions", "responses", "chat/completions"]
    assert model.requests[1].headers["openai-project"] == "p1"


def test_ollama_behind_a_proxy_that_passes_only_v1(askdb, model):
    model.script(says("Hi."))
    for url in (model.url, model.origin):
        assert askdb("--provider", "ollama", "--base-url", url, "Hello there").status == 0
        assert model.requests[-1].json["max_tokens"] > 0
    assert askdb("doctor", "--provider", "ollama").status == 0


@pytest.mark.parametrize(
    ("problem", "status", "cause"),
    [
        (named_event("error", code="insufficient_quota", message="Pay"), 1, "no quota left"),
        (named_event("error", error={"code": "context_length_exceeded"}), 1, "does not fit"),
        (named_event("response.failed", response={"error": {"code": "bio_policy"}}), 1, "filter"),
        (
            named_event(
                "response.failed",
                response={"instructions": "insufficient_quota", "error": {"message": "Oops"}},
            ),
            75,
            "Oops",
        ),
    ],
    ids=["flat", "nested", "policy", "passing"],
)
def test_openai_s_errors_inside_a_stream(askdb, serve, problem, status, cause):
    serve(OpenAI, raw(problem))
    askdb("Hello there").assert_fails(status, cause)


def test_openai_s_phase_outlives_a_rewritten_answer(askdb, serve):
    server = serve(OpenAI, Turn(sql=("SELECT 1 WHERE 0",)), Turn("Invented."), HELLO)
    askdb("chat", stdin="First?\nSecond?")
    rewritten = server.requests[-1].json["input"][-2]
    assert (set(rewritten), rewritten["phase"]) == ({"role", "content", "phase"}, "final_answer")


def test_openai_s_remarks_are_not_its_answer(askdb, serve):
    def message(phase, text):
        return {"type": "message", "phase": phase, "content": [{"text": text}]}

    output = [message("commentary", "Let me think."), message("final_answer", "Hi.")]
    serve(OpenAI, json_response({"object": "response", "status": "completed", "output": output}))
    assert askdb("--json", "Hello there").json["answer"] == "Hi."


def test_anthropic_overloaded_in_a_stream_then_unstreamed(askdb, serve):
    overloaded = named_event("error", error={"type": "overloaded_error", "message": "Overloaded"})
    call = {"type": "tool_use", "id": "t1", "name": "execute_sql", "input": {"sql": "SELECT 5"}}
    whole = {"type": "message", "content": [call], "stop_reason": "tool_use"}
    server = serve(Anthropic, raw(overloaded), json_response(whole), Turn("Five."))
    assert askdb("--json", "How many?").json["queries"][0]["rows"] == [[5]]
    assert server.rejections == []


def test_anthropic_s_call_that_its_limit_cut_is_repaired(askdb, serve):
    block = {"type": "tool_use", "id": "t1", "name": "execute_sql", "input": {}}
    cut = raw(
        named_event("content_block_start", index=0, content_block=block),
        named_event("content_block_delta", index=0, delta={"partial_json": '{"sql": "SELECT 9'}),
        named_event("message_delta", delta={"stop_reason": "max_tokens"}),
        named_event("message_stop"),
    )
    server = serve(Anthropic, cut, ONE, Turn("One."))
    assert [q["rows"] for q in askdb("--json", "How many?").json["queries"]] == [[[1]]]
    assert server.rejections == []


def test_a_call_that_was_never_run_is_marked_as_failed(askdb, serve):
    write = Turn(sql=("DELETE FROM orders",))
    server = serve(Anthropic, write, write, write, HELLO)
    askdb("chat", stdin="Delete all orders\nHello there")
    assert server.requests[-1].json["messages"][-3]["content"][0]["is_error"] is True


def test_gemini_without_ids_and_with_a_malformed_call(askdb, serve):
    malformed = raw(chunk(finish="MALFORMED_FUNCTION_CALL", why="print(default_api"))
    both = Turn(sql=("SELECT 1", "SELECT 2"))
    server = serve(Gemini, malformed, both, malformed, Turn(sql=("SELECT 3",)), Turn("All."))
    server.gives_ids = False
    assert askdb("--json", "How many?").json["answer"] == "All."
    assert b"print(default_api" in server.requests[1].body
    assert server.rejections == []


def test_gemini_s_blocks_and_late_errors(askdb, serve):
    blocked = b'data: {"promptFeedback": {"blockReason": "BLOCKLIST"}}\r\n\r\n'
    error = json.dumps({"error": {"code": 400, "message": "Went wrong"}}, indent=2).encode()
    usage = b'data: {"usageMetadata": {"promptTokenCount": 7}}\r\n\r\n'
    late_usage = raw(chunk({"text": "Hi."}, finish="STOP"), usage)
    serve(Gemini, raw(blocked), raw(chunk({"text": "So"}), error), late_usage)
    askdb("Hello there").assert_fails(1, "content filter stopped the reply: BLOCKLIST")
    askdb("Hello there").assert_fails(1, "Went wrong")
    assert askdb("--json", "Hello there").json["usage"]["input_tokens"] == 7


def test_groq_s_model_calls_a_tool_in_direct_mode(askdb, serve):
    slip = refuses(400, "Tool choice is none, but model called a tool", "tool_use_failed")
    serve(Groq, slip, Turn("SELECT 1"), Turn("One."))
    assert askdb("--mode", "direct", "How many?").status == 0


def test_deepseek_as_a_compatible_server(askdb, serve):
    write = Turn(sql=("DELETE FROM orders",))
    server = serve(DeepSeek, write, write, write, HELLO)
    flags = ("--base-url", server.origin, "--model", "deepseek-flash")
    askdb("chat", *flags, stdin="Delete all orders\nHello there", env={"ASKDB_API_KEY": KEY})
    assert (server.rejections, len(server.requests)) == ([], 4)


def test_azure_s_dated_form_and_its_filter(askdb, serve):
    server = serve(Azure)
    assert askdb("Hello there", env={"OPENAI_API_VERSION": "2024-10-21"}).status == 0
    del askdb.env["ASKDB_MODEL"]
    askdb("Hello there").assert_fails(2, "the name of your deployment")
    pasted = {"AZURE_OPENAI_ENDPOINT": server.origin + server.dated_route}
    assert askdb("Hello there", env=pasted).status == 0
    assert [request.path for request in server.requests] == [server.dated_route] * 2
    server.script(server.error(400, "The prompt was filtered", "content_filter"))
    askdb("Hello there", env=pasted).assert_fails(1, "content filter")


def test_a_deployment_that_takes_tools_only_in_responses(askdb, serve):
    class NewDeployment(OpenAI):
        root, env = Azure.root, {}
        models, check_key = Azure.models, Azure.check_key

        def has_route(self, path):
            require("/chat/" not in path, "To use function tools, use /v1/responses.")
            return super().has_route(path)

    server = serve(NewDeployment, ONE, Turn("One."), ONE, Turn("Again."))
    env = {"AZURE_OPENAI_ENDPOINT": server.origin + Azure.dated_route, "AZURE_OPENAI_API_KEY": KEY}
    answers = askdb("chat", "--json", stdin="First?\nSecond?", env=env).lines
    assert [answer["answer"] for answer in answers] == ["One.", "Again."]
    assert len(server.rejections) == 2
