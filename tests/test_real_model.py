"""Nothing imitated: askdb starts Ollama, fetches a model, and asks it in each protocol that Ollama
serves. It is one test, since each worker would otherwise start a server of its own."""

import json
import os
import re
import shutil
import signal
import urllib.request
from pathlib import Path

import pytest

MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "askdb"
NETWORK = ("HF_", "SSL_", "CURL_CA", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY")
QUESTION = "How many rows are in the customers table?"
ROUTES = {
    "ollama": "/api/chat",
    "openai-compatible": "/v1/chat/completions",
    "openai": "/v1/responses",
    "anthropic": "/v1/messages",
}
COPYIST = "askdb/copyist"
# The model was never taught tools, but it continues a line that is repeated. This template repeats
# a call, and then what Ollama understood of the history, so Ollama's own parsers work both ways.
# Ollama finds the tags for thinking and for calls by reading the template.
COPYIST_TEMPLATE = """
{{- $tools := .Tools }}{{ $thought := "" }}{{ $called := "" }}{{ $result := "" }}
{{- range .Messages }}
  {{- if .Thinking }}<think>{{ $thought = .Thinking }}{{ .Thinking }}</think>{{ end }}
  {{- if .ToolCalls }}<tool_call>{{ range .ToolCalls }}{{ $called = .Function.Name -}}
    {"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}
  {{- end }}</tool_call>{{ end }}
  {{- if eq .Role "tool" }}{{ $result = .Content }}{{ end }}
{{- end }}
{{ range 4 }}
  {{- if $result }}{{ $thought }} {{ $called }} gave {{ printf "%q" $result }}
  {{- else if $tools }}{{ if $.Think }}<think>Counting</think>{{ end -}}
    <tool_call>{"name": "execute_sql", "arguments": {"sql": "SELECT count(*) FROM customers"}}
    {{- "</tool_call>" }}
  {{- end }}
{{ end }}"""


def send(url, body=None):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(url, body and json.dumps(body).encode(), timeout=60) as response:
        return json.load(response)


def check_the_local_provider(askdb):
    flags = ("--provider", "local", "--model", MODEL)
    # Only this run may pass the fence, for the hub.
    network = {"https_proxy": ""} | {
        name.lower() if name.upper() == "HTTPS_PROXY" else name: value
        for name, value in os.environ.items()
        if name.upper().startswith(NETWORK)
    }
    outcome = askdb(*flags, "--json", QUESTION, env=network, timeout=900)
    assert outcome.status == 0, outcome.err
    assert outcome.json["queries"][0]["rows"] == [[400]]
    assert outcome.json["answer"]
    assert outcome.json["usage"]["input_tokens"] > 100
    assert f"has {MODEL}" in askdb("doctor", *flags).out

    # A digit is a token, so this passes askdb's estimate and only Ollama can refuse it.
    askdb(*flags, "Is there order " + "1234567890" * 1200).assert_fails(1, "input length")


def add_copyist(origin):
    """Returns the name of the model that it is made from."""
    names = [model["name"] for model in send(origin + "/api/tags")["models"]]
    plain = next(name for name in names if "smollm2-360m" in name)
    parameters = {"top_k": 1, "repeat_penalty": 1, "stop": ["\n"], "num_predict": 80}
    # The size that `local` loaded it with, so that it is not loaded again.
    parameters["num_ctx"] = 8192
    request = {"model": COPYIST, "from": plain, "template": COPYIST_TEMPLATE, "stream": False}
    assert send(origin + "/api/create", request | {"parameters": parameters})["status"] == "success"
    return plain


def check_a_protocol(askdb, origin, provider, plain):
    flags = ("--provider", provider, "--base-url", origin, "--mode", "tools", "--model")
    outcome = askdb(*flags, COPYIST, "--json", QUESTION, timeout=300)
    assert outcome.status == 0, (provider, outcome.err)
    answer = outcome.json
    assert answer["queries"][0]["rows"] == [[400]], provider
    assert "execute_sql gave" in answer["answer"], provider
    # Its own protocol is told not to think.
    assert answer["answer"].startswith("Counting") == (provider != "ollama"), provider
    assert min(answer["usage"]["input_tokens"], answer["usage"]["output_tokens"]) > 30, provider

    assert askdb("doctor", *flags, COPYIST).status == 0, provider
    askdb(*flags, "typo", QUESTION).assert_fails(2, 'does not have model "typo"')
    askdb(*flags, plain, QUESTION).assert_fails(2, "cannot call tools")


@pytest.mark.plain_build
def test_a_real_model_answers_in_every_protocol(askdb):
    ollama = shutil.which("ollama") or shutil.which(CACHE / "ollama/bin/ollama")
    assert ollama, "Ollama is missing; `make test` installs it"
    # The model is kept between runs, apart from the user's own.
    askdb.env |= {"PATH": str(Path(ollama).parent), "OLLAMA_MODELS": str(CACHE / "test-models")}
    askdb.env["ASKDB_DB"] = "demo"
    origin = "http://" + askdb.env["OLLAMA_HOST"]
    state = askdb.folder / "home/.cache/askdb"
    try:
        check_the_local_provider(askdb)
        plain = add_copyist(origin)
        for provider in ROUTES:
            check_a_protocol(askdb, origin, provider, plain)
        # askdb would fall back to Chat Completions without a word.
        served = re.findall(r'\| 200 \|.*"(.*)"', (state / "ollama.log").read_text())
        assert set(served) >= set(ROUTES.values())
    finally:
        if (state / "ollama.pid").exists():
            os.kill(int((state / "ollama.pid").read_text()), signal.SIGTERM)
