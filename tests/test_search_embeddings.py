"""The table search with an embedding model: its protocols, its cache and its failures."""

import os
import random
import shutil
import signal
import sqlite3
import threading
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.embedders import (
    AzureEmbedding,
    GeminiEmbedding,
    OllamaEmbedding,
    OpenAIEmbedding,
)
from tests.support.program import finish, make_database, wait_until
from tests.support.providers.service import KEY
from tests.support.server import Response, json_response
from tests.test_real_model import CACHE, NETWORK, send

FIRM = """
CREATE TABLE employees (id, fullName, password_hash, ssn);
CREATE TABLE invoices (id, amount, due_date);
CREATE TABLE vehicles (id, plate);
CREATE VIEW badges AS SELECT id, ssn AS tag FROM employees;
INSERT INTO vehicles VALUES (1, 'KX-4471');
"""
MANY = "".join(f"CREATE TABLE filler{number} (a);" for number in range(120))
FALLBACK = "Tables are found by words alone"


@pytest.fixture(autouse=True)
def firm(askdb, tmp_path):
    askdb.env["ASKDB_DB"] = str(make_database(tmp_path / "firm.db", FIRM))
    return tmp_path / "firm.db"


@pytest.fixture
def service(askdb):
    with OpenAIEmbedding() as server:
        askdb.env |= server.settings
        yield server


def names(outcome):
    assert outcome.status == 0, outcome.err
    return [table["name"] for table in outcome.json["tables"]]


def search(askdb, text="lorries", **options):
    return askdb("tables", "--json", "--search", text, **options)


def embedded_by_a_search(askdb, service):
    """The tables' texts that the model is sent."""
    service.texts.clear()
    outcome = search(askdb)
    assert names(outcome)[0] == "vehicles"
    assert FALLBACK not in outcome.err
    return service.texts[1:]


def cache_files(askdb):
    return list((askdb.folder / "home/.cache/askdb/vectors").iterdir())


@pytest.mark.parametrize(
    "imitation", [OpenAIEmbedding, AzureEmbedding, GeminiEmbedding, OllamaEmbedding]
)
def test_finds_by_meaning_what_words_miss(askdb, firm, imitation):
    make_database(firm, f"BEGIN; {MANY} COMMIT")
    assert names(search(askdb)) == []
    with imitation() as server:
        askdb.env |= server.settings
        assert len(embedded_by_a_search(askdb, server)) == 124
        assert names(search(askdb, "有多少员工"))[0] == "employees"


def test_azure_is_asked_at_the_embedding_model_s_own_deployment(askdb):
    with AzureEmbedding() as azure:
        askdb.env |= azure.settings | {"AZURE_OPENAI_ENDPOINT": azure.origin + azure.dated_route}
        assert embedded_by_a_search(askdb, azure)
    assert {request.path for request in azure.requests} == {azure.embedding_routes[1]}


def test_a_local_model_serves_beside_a_hosted_provider(askdb, service):
    with OllamaEmbedding() as ollama:
        askdb.env |= ollama.env | {"ASKDB_EMBEDDING_MODEL": "local:" + ollama.model}
        askdb.env["ASKDB_BASE_URL"] = service.origin
        assert embedded_by_a_search(askdb, ollama)
    assert service.requests == []
    assert KEY not in str(ollama.requests)


def test_words_and_meaning_both_count(askdb, service):
    assert names(search(askdb, "amounts for lorries"))[:2] == ["invoices", "vehicles"]


def test_an_only_table_is_found_by_meaning(askdb, service, tmp_path):
    askdb.env["ASKDB_DB"] = str(make_database(tmp_path / "one.db", "CREATE TABLE vehicles (a)"))
    assert names(search(askdb)) == ["vehicles"]


def test_the_model_gets_no_hidden_name_and_no_value(askdb, service):
    assert embedded_by_a_search(askdb, service) == [
        "badges: id",
        "employees: id, full name",
        "invoices: id, amount, due date",
        "vehicles: id, plate",
    ]


def test_only_what_changed_is_embedded_again(askdb, service, firm):
    assert len(embedded_by_a_search(askdb, service)) == 4
    assert embedded_by_a_search(askdb, service) == []
    with closing(sqlite3.connect(firm)) as connection:
        connection.execute("ALTER TABLE invoices ADD paid")
    assert embedded_by_a_search(askdb, service) == ["invoices: id, amount, due date, paid"]
    (file,) = cache_files(askdb)
    assert file.stat().st_mode & 0o777 == 0o600
    assert b"invoices" not in file.read_bytes()


def test_another_model_has_its_own_vectors(askdb, service):
    embedded_by_a_search(askdb, service)
    service.padding = 2
    assert len(embedded_by_a_search(askdb, service)) == 4
    service.model = askdb.env["ASKDB_EMBEDDING_MODEL"] = "text-embedding-3-large"
    assert len(embedded_by_a_search(askdb, service)) == 4


@pytest.mark.parametrize(
    ("damage", "lost"),
    [
        (lambda old: b"", 4),
        (lambda old: old[:-5], 1),
        (lambda old: old[:37] + bytes([old[37] ^ 0x40]) + old[38:], 1),
        (lambda old: b"\0" + old, 4),
        (lambda old: random.Random(1).randbytes(5000), 4),
    ],
    ids=["emptied", "cut", "one bit", "shifted", "noise"],
)
def test_a_damaged_cache_is_rebuilt(askdb, service, damage, lost):
    embedded_by_a_search(askdb, service)
    (file,) = cache_files(askdb)
    file.write_bytes(damage(file.read_bytes()))
    assert len(embedded_by_a_search(askdb, service)) == lost
    assert embedded_by_a_search(askdb, service) == []


def test_works_where_the_cache_cannot_be_written(askdb, service, firm):
    outcome = search(askdb, env={"XDG_CACHE_HOME": str(firm)})
    assert names(outcome)[0] == "vehicles"
    assert outcome.err.count("embedded again next time") == 1


def test_processes_share_the_cache(askdb, service, firm):
    make_database(firm, f"BEGIN; {MANY} COMMIT")
    processes = [askdb.start("tables", "--json", "--search", "lorries") for _ in range(3)]
    assert [names(finish(process))[0] for process in processes] == ["vehicles"] * 3
    assert embedded_by_a_search(askdb, service) == []


def test_an_interrupted_run_keeps_its_vectors(askdb, service, firm):
    make_database(firm, f"BEGIN; {MANY} COMMIT")
    release = threading.Event()
    service.fault = lambda texts: len(service.texts) > 1 + 64 and Response([release])
    process = askdb.start("tables", "--search", "lorries")
    wait_until(lambda: len(service.texts) > 1 + 64)
    process.send_signal(signal.SIGINT)
    outcome = finish(process)
    release.set()
    assert outcome.status == 130
    assert FALLBACK not in outcome.err
    service.fault = lambda texts: None
    assert len(embedded_by_a_search(askdb, service)) == 124 - 64


def vectors(*each):
    return json_response({"data": [{"embedding": vector} for vector in each]})


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (lambda texts: Response([b"<html>"]), "a vector for each text"),
        (lambda texts: vectors([1.0]), "a vector for each text"),
        (lambda texts: vectors(*[[1.0] * len(texts)] * len(texts)), "all of one length"),
        (lambda texts: vectors(*[["1"]] * len(texts)), "a vector for each text"),
        (lambda texts: vectors(*[[1e300]] * len(texts)), "a vector for each text"),
        (lambda texts: vectors(*[[1] * 4097] * len(texts)), "up to 4096"),
        (lambda texts: json_response({"error": "down"}, 503, retry_after="0"), "not available"),
        (lambda texts: json_response({"error": f"Bad key {KEY}"}, 401), "OPENAI_API_KEY"),
    ],
    ids=["html", "too few", "uneven", "text", "huge", "too long", "down", "key"],
)
def test_a_failing_model_leaves_the_words(askdb, service, fault, cause):
    service.fault = fault
    outcome = search(askdb, "invoices for lorries")
    assert names(outcome) == ["invoices"]
    assert outcome.err.count(FALLBACK) == 1
    assert cause in outcome.err
    assert KEY not in outcome.err


def test_a_busy_model_is_asked_again(askdb, service):
    service.fault = lambda texts: len(service.requests) == 1 and service.busy(0)
    assert names(search(askdb))[0] == "vehicles"


@pytest.mark.parametrize(
    ("settings", "remedy"),
    [
        ({"ASKDB_EMBEDDING_MODEL": "typo"}, "Set embedding_model"),
        ({"ASKDB_PROVIDER": "anthropic", "ANTHROPIC_API_KEY": KEY}, "no embedding models"),
        ({"ASKDB_EMBEDDING_MODEL": "local"}, "Ollama"),
    ],
    ids=["unknown", "anthropic", "no ollama"],
)
def test_a_model_that_cannot_be_had_is_explained(askdb, service, settings, remedy):
    outcome = search(askdb, "invoices", env=settings)
    assert names(outcome) == ["invoices"]
    assert FALLBACK in outcome.err
    assert remedy in outcome.err
    assert "--model" not in outcome.err


def diagnosed(askdb, **settings):
    checks = askdb("doctor", "--json", env=settings).json["checks"]
    return next((check for check in checks if check["name"] == "embedding"), None)


def test_doctor_checks_the_embedding_model_and_embeds_nothing(askdb):
    assert diagnosed(askdb) is None
    with OllamaEmbedding() as ollama:
        askdb.env |= ollama.settings
        found = diagnosed(askdb)
        assert found["message"].endswith(f"has {ollama.model}")
        assert found["hint"] is None
        missing = diagnosed(askdb, ASKDB_EMBEDDING_MODEL="typo")
    assert missing["ok"], "a question can do without it"
    assert "by words alone" in missing["message"]
    assert missing["hint"].startswith("Set embedding_model")
    assert ollama.texts == []


@pytest.mark.plain_build
def test_the_real_minilm_finds_synonyms(askdb):
    ollama = shutil.which("ollama") or shutil.which(CACHE / "ollama/bin/ollama")
    assert ollama, "Ollama is missing; `make test` installs it"
    # Its own folder, since a starting Ollama prunes what another is still importing.
    askdb.env |= {"PATH": str(Path(ollama).parent), "OLLAMA_MODELS": str(CACHE / "test-embeddings")}
    askdb.env["ASKDB_EMBEDDING_MODEL"] = "local"
    # Only this run may pass the fence, for the hub.
    network = {"https_proxy": ""} | {
        name.lower() if name.upper() == "HTTPS_PROXY" else name: value
        for name, value in os.environ.items()
        if name.upper().startswith(NETWORK)
    }
    server = askdb.folder / "home/.cache/askdb/ollama.pid"
    try:
        outcome = search(askdb, "How many trucks do we own?", env=network, timeout=600)
        assert names(outcome)[:1] == ["vehicles"], outcome.err
        # Ollama serves OpenAI's route too.
        origin = "http://" + askdb.env["OLLAMA_HOST"]
        name = send(origin + "/api/tags")["models"][0]["name"]
        compatible = {"ASKDB_BASE_URL": origin + "/v1", "ASKDB_EMBEDDING_MODEL": name}
        assert names(search(askdb, "unpaid bills", env=compatible))[:1] == ["invoices"]
    finally:
        if server.exists():
            os.kill(int(server.read_text()), signal.SIGTERM)
