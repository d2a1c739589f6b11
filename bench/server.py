"""Load `askdb serve` on Chinook with default settings and a scripted model. Every reply is checked.

Usage: .venv/bin/python -m bench.server [CHINOOK] [--questions N] [--only PART]
"""

import asyncio
import os
import resource
import sqlite3
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

from bench.common import PROGRAM, existing, own_folders, parser_with_chinook
from bench.load import LightModel, post_many

TOKEN = "a-token-for-the-benchmark"
QUESTION = "Which 5 artists earned the most revenue?"
SQL = (
    "SELECT ar.Name, SUM(il.UnitPrice * il.Quantity) AS revenue FROM InvoiceLine il "
    "JOIN Track t ON t.TrackId = il.TrackId JOIN Album al ON al.AlbumId = t.AlbumId "
    "JOIN Artist ar ON ar.ArtistId = al.ArtistId GROUP BY ar.ArtistId ORDER BY revenue DESC LIMIT 5"
)
PROSE = "Iron Maiden earned the most, 138.60, followed by U2 with 105.93."
AT_ONCE = 1000
CLIENTS = 16
ROUNDS = 5
PER_ROUND = 800
SAMPLE_SECONDS = 0.02


@dataclass
class Server:
    pid: int
    port: int
    names: list[str]

    def megabytes(self, field: str) -> float:
        return int(Path(f"/proc/{self.pid}/status").read_text().split(field)[1].split()[0]) / 1000

    def processor_seconds(self) -> float:
        fields = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    async def ask(self, clients: int, each: int) -> None:
        async def client() -> None:
            body = {"question": QUESTION}
            async for answer in post_many(self.port, TOKEN, "/api/v1/prompt", body, each):
                assert answer.get("answer") == PROSE, answer
                assert [row[0] for row in answer["queries"][0]["rows"]] == self.names
                assert not answer["warnings"], answer["warnings"]

        await asyncio.gather(*(client() for _ in range(clients)))


@contextmanager
def served(chinook: Path, model: LightModel, **settings: str) -> Iterator[Server]:
    with closing(sqlite3.connect(f"{chinook.as_uri()}?mode=ro", uri=True)) as connection:
        names = [row[0] for row in connection.execute(SQL)]
    flags = ["--port=0", f"--db={chinook}", f"--base-url={model.url}", "--model=scripted"]
    with subprocess.Popen(
        [PROGRAM, "serve", *flags],
        env=os.environ | {"ASKDB_TOKEN": TOKEN} | settings,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as process:
        assert process.stdout
        link = process.stdout.readline().decode().split()[-1]
        try:
            yield Server(process.pid, urlsplit(link).port or 0, names)
        finally:
            process.terminate()


async def measure_burst(chinook: Path, model: LightModel) -> None:
    model.delay = 1
    with served(chinook, model) as server:
        start = time.monotonic()
        await server.ask(AT_ONCE, 1)
        seconds, peak = time.monotonic() - start, server.megabytes("VmHWM:")
    model.delay = 0
    print(f"{AT_ONCE} at once, 1 s a call: {seconds:.1f} s (limit 10), {peak:.0f} MB (limit 200)")


async def measure_crowd(chinook: Path, model: LightModel) -> None:
    """A burst's memory at its worst, whatever the machine's speed."""
    model.barrier = asyncio.Barrier(AT_ONCE)
    with served(chinook, model) as server:
        await server.ask(AT_ONCE, 1)
        await asyncio.sleep(1)
        peak, after = server.megabytes("VmHWM:"), server.megabytes("VmRSS:")
    model.barrier = None
    print(f"{AT_ONCE} at once, each call held until all have come: {peak:.0f} MB (limit 200)")
    print(f"  {after:.0f} MB a second later")


def statement_milliseconds(chinook: Path, stop: threading.Event) -> float:
    """Prepared and run by the same SQLite library, with nothing of askdb's."""
    with closing(
        sqlite3.connect(f"{chinook.as_uri()}?mode=ro", uri=True, cached_statements=0)
    ) as db:
        db.execute(SQL).fetchall()
        start, runs = time.thread_time(), 0
        while not stop.wait(SAMPLE_SECONDS):
            db.execute(SQL).fetchall()
            runs += 1
        return (time.thread_time() - start) * 1000 / runs


async def time_questions(server: Server, chinook: Path) -> tuple[float, float, float]:
    """Questions a second; milliseconds of the processor for the statement, and for all else.

    The statement is timed meanwhile, since a core's speed depends on what the others do.
    """
    stop = threading.Event()
    timing = asyncio.create_task(asyncio.to_thread(statement_milliseconds, chinook, stop))
    start, used = time.monotonic(), server.processor_seconds()
    try:
        await server.ask(CLIENTS, PER_ROUND // CLIENTS)
    finally:
        stop.set()
    rate = PER_ROUND / (time.monotonic() - start)
    whole = (server.processor_seconds() - used) * 1000 / PER_ROUND
    statement = await timing
    return rate, statement, whole - statement


async def measure_cost(chinook: Path, model: LightModel) -> None:
    rounds = []
    with served(chinook, model) as usual, served(chinook, model, ASKDB_PROBE_SECONDS="0") as bare:
        await asyncio.gather(usual.ask(CLIENTS, 2), bare.ask(CLIENTS, 2))
        for _ in range(ROUNDS):
            *_, unprobed = await time_questions(bare, chinook)
            rounds.append((*await time_questions(usual, chinook), unprobed))
    rate, statement, beyond, unprobed = (median(each) for each in zip(*rounds, strict=True))
    print(f"{CLIENTS} at once: {rate:.0f} questions a second")
    print(f"  statement {statement:.2f} ms, probes {beyond - unprobed:.2f} ms")
    print(f"  the rest {unprobed:.2f} ms (aim 1)")


async def measure_growth(chinook: Path, model: LightModel, questions: int) -> None:
    sizes = []
    with served(chinook, model) as server:
        for _ in range(10):
            await server.ask(CLIENTS, questions // 10 // CLIENTS)
            sizes.append(f"{server.megabytes('VmRSS:'):.1f}")
    print(f"MB after each tenth of {questions} questions: {', '.join(sizes)}")


async def main() -> None:
    parser = parser_with_chinook(__doc__)
    parser.add_argument("--questions", type=int, default=100_000)
    parser.add_argument("--only", choices=["burst", "crowd", "cost", "growth"])
    arguments = parser.parse_args()
    chinook = existing(arguments.chinook)
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    model = LightModel(SQL, PROSE)
    async with model.running():
        if arguments.only in (None, "burst"):
            await measure_burst(chinook, model)
        if arguments.only in (None, "crowd"):
            await measure_crowd(chinook, model)
        if arguments.only in (None, "cost"):
            await measure_cost(chinook, model)
        if arguments.only in (None, "growth"):
            await measure_growth(chinook, model, arguments.questions)


if __name__ == "__main__":
    with own_folders("XDG_CACHE_HOME", "XDG_STATE_HOME"):
        asyncio.run(main())
