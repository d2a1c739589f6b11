"""Someone who follows a page from top to bottom, in a folder that has the files which it names.

The examples run as they are written, on the built program. Only addresses and keys are exchanged:
for the tests' own database servers, a scripted model, and imitations of Anthropic and Ollama.
"""

import json
import os
import re
import subprocess
import sys
from contextlib import ExitStack

from tests.manual import not_run
from tests.manual.pages import commands_in, is_assignment, without_assignments, words_of
from tests.support.embedders import OllamaEmbedding
from tests.support.engines.base import STANDARD_SHOP
from tests.support.model import Model, answers_after
from tests.support.program import ROOT, Program, finish, free_port, make_database
from tests.support.providers.anthropic import Anthropic
from tests.support.providers.service import KEY, Turn
from tests.support.serving import TOKEN, Served

QUESTION, SQL, PROSE = "How many customers are there?", "SELECT count(*) FROM customers", "Many."
PROGRAMS = {"askdb", "build/askdb", "curl", "cc", "./ask"}
DATABASE_URL = re.compile(r"\b(postgres|mysql|clickhouse)(?:ql)?://[^\s'\"]*example\.com[^\s'\"]*")
MODEL_URL = re.compile(r"http://localhost:\d+/v1\b")
SERVER_ADDRESS = re.compile(r"(?:localhost|127\.0\.0\.1):8000")
CHOOSES_A_MODEL = re.compile(r"--provider|--base-url|--config|_API_KEY=")
METRICS_SECTIONS = {"metrics", "rules", "tables", "joins", "verified_queries"}


class Reader(ExitStack):
    def __init__(self, askdb, servers, installed):
        super().__init__()
        self.askdb, self.servers, self.folder = askdb, servers, askdb.folder
        self.model = self.enter_context(Model())
        self.model.script(answers_after(SQL, PROSE))
        self.anthropic = self.enter_context(Anthropic())
        ollama = self.enter_context(OllamaEmbedding())
        ollama.models.add("sentence-transformers/all-MiniLM-L6-v2")
        self.served = None
        self.script = ""
        self.scripted = {"ASKDB_BASE_URL": self.model.url, "ASKDB_MODEL": "scripted"}
        self.plain = askdb.env | ollama.env | {"ANTHROPIC_BASE_URL": self.anthropic.origin}
        self.plain |= installed | {"ASKDB_TOKEN": TOKEN, "TOKEN": TOKEN}
        self.plain["PATH"] = f"{askdb.path.parent}:{os.defpath}"
        askdb.env = self.plain | self.scripted
        self.furnish()

    def furnish(self):
        (self.folder / "build").symlink_to(self.askdb.path.parent)
        (self.folder / "examples").symlink_to(ROOT / "examples")
        (self.folder / "spider/database/shop").mkdir(parents=True)
        for path in "shop.db", "spider/database/shop/shop.sqlite":
            make_database(self.folder / path, STANDARD_SHOP)
        public = [{"db_id": "shop", "question": QUESTION, "query": SQL}]
        (self.folder / "spider/dev.json").write_text(json.dumps(public))
        cases = f"cases:\n- question: {QUESTION}\n  expected_sql: {SQL}\n"
        (self.folder / "cases.yaml").write_text(cases)

    def do_what_came_before(self, command):
        """Some commands look back on earlier ones."""
        if " replay" in command:
            self.succeeds("--db", "shop.db", "--conversation", "ID", QUESTION)
            trace = next(self.folder.glob("home/**/traces/*"))
            (self.folder / "trace.jsonl").write_bytes(trace.read_bytes())
        for run in re.findall(r"\S+\.json\b", command.partition("--compare")[2]):
            self.succeeds("eval", "--db", "shop.db", "--cases", "cases.yaml", "--output", run)

    def succeeds(self, *arguments, **options):
        outcome = self.askdb(*arguments, **options)
        assert outcome.status == 0, outcome
        return outcome

    def make_database(self, url):
        server = self.servers(url[1])
        return server.create("" if url[0].endswith("/askdb") else server.shop).url

    def localize(self, text):
        text = DATABASE_URL.sub(self.make_database, MODEL_URL.sub(self.model.url, text))
        text = re.sub(r"(?<=_API_KEY=)…", KEY, text).replace("/data/shop.db", "shop.db")
        if SERVER_ADDRESS.search(text):
            self.served = self.served or self.enter_context(Served(self.askdb, "--db", "demo"))
            text = SERVER_ADDRESS.sub(f"127.0.0.1:{self.served.port}", text)
        return text

    def start(self, command, **options):
        assert not re.search(r"example\.(com|org)|localhost|https://", command), "not our host"
        shell = Program("/bin/bash", self.folder)
        shell.env = self.plain | ({} if CHOOSES_A_MODEL.search(command) else self.scripted)
        if "--provider anthropic" in command:
            shell.env |= self.anthropic.env
        self.anthropic.script(Turn(sql=(SQL,)), Turn(PROSE))
        return shell.start("-e", "-o", "pipefail", "-c", command, **options)

    def serve(self, command):
        """It stays up for the rest of the page."""
        words = words_of(command)
        env = dict(word.split("=", 1) for word in words if is_assignment(word))
        self.served = self.enter_context(
            Served(self.askdb, *without_assignments(words)[2:], env=env)
        )
        assert self.served.get("/health").status == 200

    def call(self, command):
        reply = finish(self.start(command.replace("curl", "curl -sS --fail-with-body", 1)))
        assert reply.status == 0, reply
        assert not re.search(r'"error": ?[{"]', reply.out), reply.out
        assert re.search(f'{PROSE}|"session_id"|"rows"', reply.out), reply.out

    def run(self, command):
        """Gives what it printed."""
        words = without_assignments(words_of(command))
        if not_run.check_command(words):
            return None
        command = self.localize(command)
        if words[0] == "export":
            exported = dict(word.split("=", 1) for word in words_of(command)[1:])
            self.plain |= exported
            self.askdb.env |= exported
            return None
        assert words[0] in PROGRAMS, "teach Reader to run it, or account for it in not_run.py"
        if words[1:2] == ["serve"]:
            return self.serve(command)
        if words[0] == "curl":
            return self.call(command)
        self.do_what_came_before(command)
        outcome = finish(self.start(command), "yes\n" if "--approve" in words else f"{QUESTION}\n")
        # The scripted model has one answer, which is wrong for most of the shop's cases.
        assert outcome.status == (3 if "examples/cases.yaml" in words else 0), (command, outcome)
        return outcome

    def follow_sh(self, example):
        if "docker compose" in example.text:
            return not_run.check_containers(example.text)
        commands = list(commands_in(example.text))
        if not any(without_assignments(words_of(command)) for command in commands):
            return self.load_variables(commands)
        for command in commands:
            self.run(command)
        return None

    def load_variables(self, assignments):
        """Nothing is mailed, and no host is reached, until someone signs in."""
        program = self.askdb.path.read_bytes()
        env = dict(words_of(assignment)[0].split("=", 1) for assignment in assignments)
        assert [name for name in env if f"{name}\0".encode() not in program] == []
        with Served(self.askdb, "--db", "demo", env=env, port=free_port()) as served:
            assert served.get("/health").status == 200

    def follow_console(self, example):
        """What is shown must be what is printed. A model's part in it is scripted from it."""
        command, _, shown = example.text.removeprefix("$ ").partition("\n")
        if parts := re.fullmatch(r"(SELECT.*?)\n\n.*\n\n(.*)", shown, re.DOTALL):
            self.model.script(answers_after(parts[1], " ".join(parts[2].split())))
        outcome = self.run(command)
        self.model.script(answers_after(SQL, PROSE))
        assert shown or example.quoted_after
        assert not shown or outcome.out.split() == shown.split()
        assert example.quoted_after in outcome.out + outcome.err

    def follow_yaml(self, example):
        """One that starts with its file's name is saved under it, for the commands below."""
        text = self.localize(example.text)
        if text.startswith("readings:"):
            text = "metrics:\n- name: m\n  definition: d\n" + re.sub(r"(?m)^", "  ", text)
        named = re.match(r"# (\w+\.yaml)\n", text)
        path = self.folder / (named[1] if named else "example.yaml")
        path.write_text(text)
        sections = set(re.findall(r"^(\w+):", text, re.MULTILINE))
        if sections == {"cases"}:
            self.succeeds("eval", "--db", "demo", "--cases", path, "--dry-run")
        elif sections <= METRICS_SECTIONS:
            report = self.askdb("check", "--db", "demo", "--metrics", path, "--json").json
            assert report["error"] is None
            # An example may be of another database than the shop.
            faults = [problem["message"] for problem in report["problems"]]
            assert [
                each for each in faults if not re.search("(unknown|no such) (table|col)", each)
            ] == []
        else:
            database = [] if sections & {"db", "database"} else ["--db", "demo"]
            assert self.succeeds("tables", "--config", path, *database).err == ""

    def follow_json(self, example):
        value = json.loads(self.localize(example.text))
        if "mcpServers" in value:
            (server,) = value["mcpServers"].values()
            hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {}}
            request = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}
            assert server["command"] == "askdb"
            assert "result" in self.succeeds(*server["args"], stdin=json.dumps(request) + "\n").json
        else:
            released = (ROOT / "tests/surface/json.txt").read_text()
            not_run.assert_all_in(released, re.findall(r'"(\w+)":', example.text))

    def follow_python(self, example):
        """A page's examples are one script, which `finish_page` runs."""
        self.script += example.text

    def follow_c(self, example):
        (self.folder / "example.c").write_text(example.text)
        self.run("cc -Wall -Werror example.c $(pkg-config --cflags --libs askdb) -o ask")
        assert PROSE in self.run("./ask").out

    def follow_sql(self, example):
        assert "GRANT" in example.text, 'give other SQL to "askdb sql", so that it is run'
        not_run.check_grants(example.text, self.askdb.path)

    def follow_text(self, example):
        """A diagram, a message or the shape of some JSON."""
        commands = re.findall(r"^(?:\$|askdb|curl|make|pip) .*", example.text, re.MULTILINE)
        assert commands == [], "mark the block as sh or console, so that it is run"

    def follow(self, example):
        getattr(self, f"follow_{example.language or 'text'}")(example)

    def finish_page(self):
        if self.script:
            done = subprocess.run(
                [sys.executable, "-W", "error", "-c", self.script],
                env=self.askdb.env,
                cwd=self.folder,
                capture_output=True,
                text=True,
            )
            assert (done.returncode, done.stderr) == (0, "")
            assert done.stdout.count(PROSE) == self.script.count("print(")
