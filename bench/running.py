"""Run a tool from the shell or as a server, with a scripted model, and check every reply."""

import asyncio
import ctypes
import re
import resource
import socket
import subprocess
import tempfile
import threading
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path

from bench.common import PROGRAM
from bench.load import Client, LightModel, ToolCall, connected
from bench.question import QUESTION, Subject
from tests.support.program import free_port

TOKEN = "a-token-for-the-benchmark"
CLIENTS = 16


@dataclass(frozen=True)
class Tool:
    """Its program takes `ask QUESTION` or `serve --port N`, with --db, --base-url and --model."""

    name: str
    program: Sequence[str | Path]
    calls: Callable[[str], list[ToolCall]]  # that the model makes to run a statement
    route: str
    question_field: str
    proof: str = ""  # a pattern that every reply of its server must hold
    environment: dict[str, str] = field(default_factory=dict)


ASKDB = Tool(
    "askdb",
    [PROGRAM],
    lambda sql: [("execute_sql", {"sql": sql})],
    "/api/v1/prompt",
    "question",
    # A long conversation is told that its oldest turns were left out.
    proof=r'"warnings":\[(\{"code":"history_cut"[^}]*\})?\],"error":null',
    environment={"ASKDB_TOKEN": TOKEN},
)


@dataclass
class Cost:
    """Of a question, while a server answers many."""

    processor_ms: float
    statement_ms: float


@dataclass
class Server:
    setup: "Setup"
    pid: int
    port: int
    answered: int = 0

    def megabytes(self, name: str) -> float:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(status.split(f"{name}:")[1].split()[0]) * 1024 / 1e6

    def processor_ms(self) -> float:
        clock = ctypes.c_int()
        ctypes.CDLL(None).clock_getcpuclockid(self.pid, ctypes.byref(clock))
        return time.clock_gettime(clock.value) * 1000

    async def ask_on(self, client: Client, token: str = TOKEN, **more: str) -> None:
        tool = self.setup.tool
        body = {tool.question_field: QUESTION} | more
        reply = await client.post(tool.route, body, f"Authorization: Bearer {token}")
        self.setup.subject.check(reply)
        if not re.search(tool.proof, reply):
            raise SystemExit(f"A reply has a warning or an error:\n{reply[-2000:]}")
        self.answered += 1

    async def ask(self, times: int = 1, token: str = TOKEN, **more: str) -> None:
        async with connected(self.port) as client:
            for _ in range(times):
                await self.ask_on(client, token, **more)

    async def ask_at_once(self, clients: int, times: int = 1) -> None:
        await asyncio.gather(*(self.ask(times) for _ in range(clients)))

    async def ask_until(self, deadline: float) -> None:
        async with connected(self.port) as client:
            while time.monotonic() < deadline:
                await self.ask_on(client)

    async def rate(self, seconds: float, clients: int = CLIENTS) -> float:
        """Questions a second."""
        start, before = time.monotonic(), self.answered
        await asyncio.gather(*(self.ask_until(start + seconds) for _ in range(clients)))
        return (self.answered - before) / (time.monotonic() - start)

    async def load(self, seconds: float, clients: int = CLIENTS) -> Cost:
        """The statement is timed meanwhile, since a core's speed depends on what the others do.

        That takes a tenth of a core from the server, so its rate is measured apart.
        """
        stop = threading.Event()
        timing = asyncio.create_task(
            asyncio.to_thread(self.setup.subject.statement_milliseconds, stop)
        )
        used, before = self.processor_ms(), self.answered
        try:
            await self.rate(seconds, clients)
        finally:
            stop.set()
        return Cost((self.processor_ms() - used) / (self.answered - before), await timing)


@dataclass
class Setup:
    """A tool with a database, a model and a home folder, and none of the user's settings."""

    tool: Tool
    subject: Subject
    model: LightModel
    home: Path

    def command(self, *arguments: str) -> list[str | Path]:
        flags = [f"--db={self.subject.path}", f"--base-url={self.model.url}", "--model=scripted"]
        return [*self.tool.program, *arguments, *flags]

    def environment(self) -> dict[str, str]:
        return {"HOME": str(self.home), "LANG": "C.UTF-8"} | self.tool.environment

    def run(self, command: Sequence[str | Path]) -> tuple[float, str]:
        """The milliseconds that it took, and what it printed."""
        start = time.perf_counter()
        done = subprocess.run(command, env=self.environment(), cwd=self.home, capture_output=True)
        milliseconds = (time.perf_counter() - start) * 1000
        if done.returncode != 0:
            raise SystemExit(f"{self.tool.name} failed:\n{done.stderr.decode()[-2000:]}")
        return milliseconds, done.stdout.decode()

    async def ask_from_shell(self, *wrapper: str) -> float:
        """The milliseconds from its start to its exit."""
        command = [*wrapper, *self.command("ask", QUESTION)]
        milliseconds, printed = await asyncio.to_thread(self.run, command)
        self.subject.check(printed)
        return milliseconds

    async def shell_processor_ms(self) -> float:
        def used() -> float:
            usage = resource.getrusage(resource.RUSAGE_CHILDREN)
            return (usage.ru_utime + usage.ru_stime) * 1000

        before = used()
        await self.ask_from_shell()
        return used() - before

    async def shell_megabytes(self) -> float:
        """A child of this process would count this process's memory as its own."""
        report = self.home / "peak"
        await self.ask_from_shell("/usr/bin/time", "--format=%M", f"--output={report}")
        return int(report.read_text()) * 1024 / 1e6

    @asynccontextmanager
    async def served(self, **settings: str) -> AsyncIterator[Server]:
        port, log = free_port(), self.home / "log"
        with (
            log.open("w") as output,
            subprocess.Popen(
                self.command("serve", f"--port={port}"),
                env=self.environment() | settings,
                cwd=self.home,
                stdout=output,
                stderr=output,
            ) as process,
        ):
            try:
                while not listens(port):
                    if process.poll() is not None:
                        raise SystemExit(f"{self.tool.name} did not start:\n{log.read_text()}")
                    await asyncio.sleep(0.05)
                yield Server(self, process.pid, port)
            finally:
                process.kill()


def listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@asynccontextmanager
async def set_up(tool: Tool, subject: Subject) -> AsyncIterator[Setup]:
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with tempfile.TemporaryDirectory() as home:
        async with LightModel(tool.calls(subject.sql), subject.prose).running() as model:
            yield Setup(tool, subject, model, Path(home))
