"""askdb beside LangChain's SQL agent and Vanna, on one question and a scripted model.

Usage: .venv/bin/python -m bench.peers [CHINOOK] [--rounds N]
"""

import asyncio
import shutil
import sys
from collections import defaultdict
from contextlib import AsyncExitStack, suppress
from statistics import median

from bench.common import existing, parser_with_chinook, print_row
from bench.peers.tools import LANGCHAIN, VANNA, install
from bench.question import Subject
from bench.running import ASKDB, CLIENTS, Setup, set_up

ASKDB_RUNS_A_ROUND = 20
LOAD_SECONDS = 3
CROWD = 200
CROWD_SECONDS = 10
# The system's own interpreter starts faster than a version manager's shim.
BARE_PYTHON = [
    shutil.which("python3", path="/usr/bin") or sys.executable,
    "-c",
    "import json, sqlite3, urllib.request",
]

SHELL = "one question from the shell, ms"
MEMORY = "its peak memory, MB"
CALLS = "model calls"
SENT = "characters sent to the model"
RATE = f"questions a second, {CLIENTS} at once"
PROCESSOR = "processor time a question, ms"
DONE = f"of {CROWD} at once, with 1 s a call: done in {CROWD_SECONDS} s"
# Each with its decimals, and whether more is better.
ROWS = {
    SHELL: (1, False),
    MEMORY: (1, False),
    CALLS: (0, False),
    SENT: (0, False),
    RATE: (1, True),
    PROCESSOR: (2, False),
    DONE: (0, True),
}
FIRST = "the first question on a database, ms"
PYTHON = "Python's start-up, ms"
STATEMENT = "the statement alone, ms"
BEYOND = "processor time beyond the statement, ms"

Samples = defaultdict[str, list[float]]
Entrants = list[tuple[Setup, Samples]]


async def measure_shell(entrants: Entrants, rounds: int) -> None:
    """The tools take turns, so that a slow spell of the machine falls on all of them."""
    for setup, samples in entrants:
        samples[FIRST].append(await setup.ask_from_shell())
        samples[CALLS].append(setup.model.calls)
        samples[SENT].append(setup.model.bytes_received)
        samples[MEMORY].append(await setup.shell_megabytes())
    for _ in range(rounds):
        for setup, samples in entrants:
            for _ in range(ASKDB_RUNS_A_ROUND if setup.tool is ASKDB else 1):
                samples[SHELL].append(await setup.ask_from_shell())
                if setup.tool is ASKDB:
                    samples[PYTHON].append(setup.run(BARE_PYTHON)[0])


async def measure_servers(entrants: Entrants, rounds: int) -> None:
    async with AsyncExitStack() as stack:
        servers = [
            (await stack.enter_async_context(setup.served()), samples)
            for setup, samples in entrants
        ]
        for server, _ in servers:
            await server.ask_at_once(CLIENTS)
        for _ in range(rounds):
            for server, samples in servers:
                samples[RATE].append(await server.rate(LOAD_SECONDS))
                cost = await server.load(LOAD_SECONDS)
                samples[PROCESSOR].append(cost.processor_ms)
                samples[STATEMENT].append(cost.statement_ms)
                samples[BEYOND].append(cost.processor_ms - cost.statement_ms)


async def measure_crowd(setup: Setup) -> int:
    async with setup.served() as server:
        await server.ask()
        setup.model.delay, server.answered = 1, 0
        with suppress(TimeoutError):
            await asyncio.wait_for(server.ask_at_once(CROWD), CROWD_SECONDS)
        return server.answered


def lead(row: str, figures: list[dict[str, float]]) -> float:
    """How many times better askdb is than the better peer."""
    own, *peers = (each[row] for each in figures)
    if ROWS[row][1]:
        return own / max(peers) if max(peers) else float("inf")
    return min(peers) / own


def report(names: list[str], figures: list[dict[str, float]]) -> None:
    print_row("", *names, "askdb's lead")
    for row, (decimals, _) in ROWS.items():
        cells = (f"{each[row]:,.{decimals}f}" for each in figures)
        print_row(row, *cells, f"{lead(row, figures):.1f}")
    print()
    for row in (FIRST, PYTHON, STATEMENT):
        print_row(row, f"{figures[0][row]:.2f}")


def report_targets(figures: list[dict[str, float]]) -> None:
    own = figures[0]
    print()
    for name, figure, side, bound in (
        ("lead from the shell", lead(SHELL, figures), "least", 100),
        ("time from the shell, as a share of Python's", own[SHELL] / own[PYTHON], "most", 0.5),
        (MEMORY, own[MEMORY], "most", 25),
        (SENT, own[SENT], "most", 16_000),
        ("lead in questions a second", lead(RATE, figures), "least", 10),
        (BEYOND, own[BEYOND], "most", 1),
    ):
        holds = figure >= bound if side == "least" else figure <= bound
        print_row(name, f"{figure:,.2f}", f"at {side} {bound:,}", "holds" if holds else "MISSED")


async def main() -> None:
    parser = parser_with_chinook(__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    subject = Subject(existing(arguments.chinook))
    install()
    async with AsyncExitStack() as stack:
        entrants: Entrants = [
            (await stack.enter_async_context(set_up(tool, subject)), defaultdict(list))
            for tool in (ASKDB, LANGCHAIN, VANNA)
        ]
        await measure_shell(entrants, arguments.rounds)
        await measure_servers(entrants, arguments.rounds)
        for setup, samples in entrants:
            samples[DONE].append(await measure_crowd(setup))
    figures = [{row: median(each) for row, each in samples.items()} for _, samples in entrants]
    report([setup.tool.name for setup, _ in entrants], figures)
    report_targets(figures)


if __name__ == "__main__":
    asyncio.run(main())
