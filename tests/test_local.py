"""The providers that use Ollama, against imitations of it and of the hub."""

import json
import signal

import pytest

from tests.support.ollama import Hub, Ollama, chat_reply, lines
from tests.support.program import finish, free_port, wait_until
from tests.support.server import json_response

QUESTION = "How many products?"


@pytest.fixture
def hub(askdb):
    with Hub() as server:
        askdb.env["HF_ENDPOINT"] = server.origin + "/"
        yield server


@pytest.fixture
def ollama(askdb, hub):
    with Ollama() as server:
        askdb.env |= {"OLLAMA_HOST": server.origin.removeprefix("http://"), "ASKDB_DB": "demo"}
        yield server


def test_the_default_model_is_pulled_once_with_progress(askdb, ollama, hub):
    first, second = askdb(QUESTION), askdb(QUESTION)
    assert first.out.endswith("There are 20.\n")
    assert "[##########..........] 50%" in first.err
    assert (second.out, second.err) == (first.out, "")
    assert [pull["model"] for pull in ollama.sent_to("/api/pull")] == [
        f"{hub.origin}/Qwen/Qwen3-4B-GGUF:Q4_K_M"
    ]


def test_the_fallback_is_announced_and_remembered(askdb, ollama, hub):
    ollama.pull_error = "pull model manifest: 403: refused"
    first, second = askdb(QUESTION), askdb(QUESTION)
    assert "much weaker" in first.err
    assert (first.status, second.status, len(ollama.sent_to("/api/pull"))) == (0, 0, 1)
    assert hub.requests[0].path.startswith("/HuggingFaceTB/SmolLM2-1.7B-Instruct/resolve/main/")
    assert "much weaker" in askdb("doctor").out


def test_being_offline_is_no_reason_to_fall_back(askdb, ollama, hub):
    ollama.pull_error = "pull model manifest: dial tcp: lookup failed"
    askdb(QUESTION).assert_fails(75, "could not download")
    assert not hub.requests


def test_a_named_model_never_falls_back(askdb, ollama, hub):
    ollama.pull_error = "pull model manifest: file does not exist"
    askdb("--model", "nosuch:1b", QUESTION).assert_fails(2, "is not offered")
    hub.files.clear()
    askdb("--model", "no/such", QUESTION).assert_fails(2, "does not offer")
    askdb("--model", "./nowhere", QUESTION).assert_fails(2, "not a folder")


def test_a_repository_is_imported_and_its_download_removed(askdb, ollama, hub):
    assert askdb("--model", "acme/tiny", QUESTION, env={"HF_TOKEN": "hf_x"}).status == 0
    assert ollama.created == [hub.files]
    assert ollama.sent_to("/api/create")[0]["quantize"] == "q8_0"
    assert {request.headers["authorization"] for request in hub.requests} == {"Bearer hf_x"}
    assert not any("authorization" in request.headers for request in ollama.requests)
    assert not list(askdb.folder.rglob("*.safetensors*"))


def test_weights_in_shards(askdb, ollama, hub):
    index = {"weight_map": {"a": "one.safetensors", "b": "two.safetensors", "c": "one.safetensors"}}
    del hub.files["model.safetensors"]
    hub.files |= {"one.safetensors": b"1", "two.safetensors": b"2"}
    hub.files["model.safetensors.index.json"] = json.dumps(index).encode()
    assert askdb("--model", "acme/big", QUESTION).status == 0
    assert ollama.created == [hub.files]


def test_a_shard_s_name_cannot_leave_the_cache(askdb, ollama, hub):
    del hub.files["model.safetensors"]
    hub.files["model.safetensors.index.json"] = b'{"weight_map": {"a": "../a.safetensors"}}'
    askdb("--model", "acme/odd", QUESTION).assert_fails(2, "not plain safetensors")


def test_a_dropped_download_resumes_by_itself(askdb, ollama, hub):
    hub.cuts = [1000, 2000]
    assert askdb("--model", "acme/tiny", QUESTION).status == 0
    assert hub.ranges() == [None, "bytes=1000-", "bytes=3000-"]
    assert ollama.created == [hub.files]


@pytest.mark.parametrize("change", ["none", "new version", "no ranges"])
def test_an_interrupted_download_resumes_at_the_next_run(askdb, ollama, hub, change):
    hub.cuts, hub.stalls = [500_000], True
    process = askdb.start("--model", "acme/tiny", QUESTION)
    wait_until(lambda: any(p.stat().st_size for p in askdb.folder.rglob("*.safetensors.part")))
    process.send_signal(signal.SIGINT)
    assert finish(process).status == 130
    kept = next(askdb.folder.rglob("*.safetensors.part")).stat().st_size
    if change == "new version":
        hub.files["model.safetensors"] = b"new" * 400_000
    hub.honours_ranges = change != "no ranges"
    assert askdb("--model", "acme/tiny", QUESTION).status == 0
    assert hub.ranges() == [None, f"bytes={kept}-"]
    assert ollama.created == [hub.files]


def test_two_processes_fetch_a_model_once(askdb, ollama, hub):
    processes = [askdb.start("--model", "acme/tiny", QUESTION) for _ in range(2)]
    assert [finish(process).status for process in processes] == [0, 0]
    assert (len(hub.ranges()), len(ollama.created)) == (1, 1)


def test_a_folder_is_imported_again_when_it_changes(askdb, ollama, hub):
    folder = askdb.folder / "my model"
    folder.mkdir()
    (folder / "README.md").write_text("not sent")
    (folder / "config.json").write_text("{}")
    for weights in (b"one", None, b"three"):
        if weights:
            (folder / "model.safetensors").write_bytes(weights)
        assert askdb("--model", "my model", QUESTION).status == 0
    assert [files["model.safetensors"] for files in ollama.created] == [b"one", b"three"]
    uploads = [r for r in ollama.requests if r.method == "POST" and "/blobs/" in r.path]
    assert (len(uploads), hub.requests) == (3, [])


def test_ollama_is_told_not_to_cut_the_prompt(askdb, ollama):
    askdb(QUESTION)
    for chat in ollama.sent_to("/api/chat"):
        assert (chat["truncate"], chat["shift"], chat["think"]) == (False, False, False)
        assert chat["options"]["num_ctx"] == 4096
        assert "tools" not in chat


@pytest.mark.parametrize(
    "reply",
    [
        json_response({"error": "the input length exceeds the context length"}, 400),
        chat_reply("SELECT 1", prompt_tokens=4096),
    ],
)
def test_a_prompt_that_does_not_fit_is_an_error(askdb, ollama, reply):
    ollama.replies = [reply]
    askdb(QUESTION).assert_fails(1, "does not fit")


def test_a_cut_stream_is_tried_again(askdb, ollama):
    ollama.replies = [lines({"message": {"content": "SELECT 99"}, "done": False})]
    assert askdb("--json", QUESTION).json["queries"][0]["rows"] == [[20]]


def test_a_capable_model_gets_tools(askdb, ollama):
    ollama.capabilities, ollama.parameters = ["completion", "tools"], 4 * 10**9
    made = {"function": {"name": "execute_sql", "arguments": {"sql": "SELECT 7"}}}
    ollama.replies = [chat_reply(tool_calls=[made]), chat_reply("Seven.")]
    assert askdb("--json", QUESTION).json["answer"] == "Seven."
    *_, turn, result = ollama.sent_to("/api/chat")[1]["messages"]
    assert turn["tool_calls"][0]["function"] == made["function"]
    assert (result["role"], result["tool_name"]) == ("tool", "execute_sql")


def test_the_ollama_provider_fetches_nothing(askdb, ollama):
    flags = ("--provider", "ollama", "--base-url", ollama.origin + "/v1", "--model", "mine")
    askdb(*flags, QUESTION).assert_fails(2, 'does not have model "mine"')
    ollama.models.add("mine")
    assert askdb(*flags, QUESTION).status == 0
    assert not ollama.sent_to("/api/pull")


def test_doctor_fetches_nothing(askdb, ollama, hub):
    assert "will, at the first question, fetch" in askdb("doctor").out
    assert (hub.requests, ollama.sent_to("/api/pull")) == ([], [])


def test_without_ollama(askdb):
    outcome = askdb("--db", "demo", QUESTION)
    outcome.assert_fails(2, "not installed")
    assert "ollama.com" in outcome.err


def test_an_ollama_that_dies_at_its_start(askdb):
    (askdb.folder / "bin").mkdir()
    program = askdb.folder / "bin/ollama"
    program.write_text('#!/bin/sh\necho "$1 $OLLAMA_NO_CLOUD $OLLAMA_HOST"\nexit 1\n')
    program.chmod(0o755)
    port = free_port()
    outcome = askdb("--db", "demo", QUESTION, env={"OLLAMA_HOST": f"0.0.0.0:{port}"})
    outcome.assert_fails(75, "stopped as soon as")
    log = askdb.folder / "home/.cache/askdb/ollama.log"
    assert log.read_text() == f"serve 1 http://127.0.0.1:{port}\n"
