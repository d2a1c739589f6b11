"""One smoke test with nothing imitated: askdb starts Ollama, fetches a model and asks it."""

import os
import shutil
import signal
from pathlib import Path

import pytest

MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "askdb"
NETWORK = ("HF_", "SSL_", "CURL_CA", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY")


@pytest.mark.plain_build
def test_a_real_model_answers(askdb):
    ollama = shutil.which("ollama") or shutil.which(CACHE / "ollama/bin/ollama")
    assert ollama, "Ollama is missing; `make test` installs it"
    askdb.env |= {
        name: value for name, value in os.environ.items() if name.upper().startswith(NETWORK)
    }
    # The model is kept between runs, apart from the user's own.
    askdb.env |= {"PATH": str(Path(ollama).parent), "OLLAMA_MODELS": str(CACHE / "test-models")}
    pid_file = askdb.folder / "home/.cache/askdb/ollama.pid"
    flags = ("ask", "--db", "demo", "--provider", "local", "--model", MODEL, "--json")
    try:
        outcome = askdb(*flags, "How many rows are in the customers table?", timeout=900)
        assert outcome.status == 0, outcome.err
        assert outcome.json["queries"][0]["rows"] == [[400]]
        assert outcome.json["answer"]
        assert outcome.json["usage"]["input_tokens"] > 100
        assert f"has {MODEL}" in askdb("doctor", *flags[1:-1]).out

        # A digit is a token, so this passes askdb's estimate and only Ollama can refuse it.
        askdb(*flags, "Is there order " + "1234567890" * 1200).assert_fails(1, "input length")
    finally:
        if pid_file.exists():
            os.kill(int(pid_file.read_text()), signal.SIGTERM)
