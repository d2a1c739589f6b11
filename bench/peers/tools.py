"""Install the peers in the user's cache, and say how each is run."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

from bench.common import ROOT
from bench.running import Tool

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
FOLDER = CACHE / "askdb/peers"
PYTHON = FOLDER / "bin/python"
REQUIREMENTS = Path(__file__).with_name("requirements.txt")
ENVIRONMENT = {
    "PYTHONPATH": str(ROOT),
    "LANGSMITH_TRACING": "false",
    "OTEL_SDK_DISABLED": "true",
}

# Neither puts the schema in its prompt, so the model has to look it up, by the shortest way.
# LangChain's prompt also demands its query checker, which would add two calls.
LANGCHAIN = Tool(
    "LangChain",
    [PYTHON, "-m", "bench.peers.with_langchain"],
    lambda sql: [
        ("sql_db_list_tables", {}),
        ("sql_db_schema", {"table_names": "Artist, Album, Track, InvoiceLine"}),
        ("sql_db_query", {"query": sql}),
    ],
    "/ask",
    "question",
    environment=ENVIRONMENT,
)
VANNA = Tool(
    "Vanna",
    [PYTHON, "-m", "bench.peers.with_vanna"],
    lambda sql: [
        ("run_sql", {"sql": "SELECT sql FROM sqlite_master WHERE type = 'table'"}),
        ("run_sql", {"sql": sql}),
    ],
    "/api/vanna/v2/chat_poll",
    "message",
    environment=ENVIRONMENT,
)


def install() -> None:
    installed = FOLDER / REQUIREMENTS.name
    if installed.exists() and installed.read_text() == REQUIREMENTS.read_text():
        return
    print(f"Installing LangChain and Vanna in {FOLDER}", file=sys.stderr)
    venv.create(FOLDER, clear=True, symlinks=True, with_pip=True)
    pip: list[str | Path] = [PYTHON, "-m", "pip", "install", "--quiet", "-r", REQUIREMENTS]
    if subprocess.run(pip).returncode != 0:
        sys.exit("Could not install them. They need PyPI, and Python 3.11 or later.")
    shutil.copy(REQUIREMENTS, installed)
