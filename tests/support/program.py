"""Run the built program as a user would, apart from the user's own settings."""

import json
import os
import socket
import sqlite3
import subprocess
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from tests.support.fence import fence

ROOT = Path(__file__).resolve().parents[2]
ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "
SANITIZERS = {
    "G_SLICE": "always-malloc",
    "G_DEBUG": "fatal-warnings",
    "ASAN_OPTIONS": "exitcode=99",
    "UBSAN_OPTIONS": "halt_on_error=1:exitcode=99:print_stacktrace=1",
    "TSAN_OPTIONS": "halt_on_error=1:exitcode=99",
}


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.split("\n") if line]

    def assert_fails(self, status, cause):
        """One message with the cause, and a remedy."""
        assert self.status == status, self
        assert self.err.count("askdb: ") == 1, self.err
        message, _, hint = self.err.partition("askdb: ")[2].partition("\nhint: ")
        assert cause in message
        assert hint.strip()


class Program:
    def __init__(self, path, folder):
        self.path = path
        self.folder = folder
        # No folder on this PATH holds an Ollama, and nothing listens at OLLAMA_HOST.
        self.env = {
            "PATH": str(folder / "bin"),
            "HOME": str(folder / "home"),
            "OLLAMA_HOST": f"127.0.0.1:{free_port()}",
            "https_proxy": fence().origin,
            **SANITIZERS,
        }

    def start(self, *arguments, env=None, **options):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        command = [self.path, *(a if isinstance(a, bytes) else str(a) for a in arguments)]
        return subprocess.Popen(
            command, env=self.env | (env or {}), cwd=self.folder, **(pipes | options)
        )

    def __call__(self, *arguments, stdin="", timeout=60, **options):
        return finish(self.start(*arguments, **options), stdin, timeout)


def finish(process, stdin="", timeout=60):
    try:
        out, err = process.communicate(os.fsencode(stdin), timeout)
    finally:
        process.kill()
    outcome = Outcome(process.returncode, (out or b"").decode(), (err or b"").decode())
    assert outcome.status in (0, 1, 2, 3, 4, 75, 130), outcome.err
    return outcome


def make_database(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)
    return path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.01)
