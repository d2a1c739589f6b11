"""What askdb's work costs at a usual size, and at ten times that. It fails if a cost grows faster.

Usage: .venv/bin/python -m bench.growth [--only PART...]
"""

import argparse
import asyncio
import json
import shutil
import sys
import tempfile
from collections.abc import Awaitable, Callable
from pathlib import Path
from statistics import median

from bench.common import print_row
from bench.load import connected
from bench.question import Subject, make_store
from bench.running import ASKDB, Server, set_up
from tests.support.mail import Mail

FACTOR = 10
# A shared processor's speed drifts between the two sizes. A quadratic cost would grow 100 times.
TOLERANCE = 1.5
STATEMENT = "the statement in SQLite alone, ms"
RUNS = 3
QUESTIONS = 9
QUESTIONS_A_USER = 4

Costs = dict[str, float]


async def processor_ms(server: Server, work: Awaitable[None]) -> float:
    before = server.processor_ms()
    await work
    return server.processor_ms() - before


async def costs_of_questions(subject: Subject) -> Costs:
    async with set_up(ASKDB, subject) as setup:
        first = []
        for _ in range(RUNS):
            shutil.rmtree(setup.home / ".cache", ignore_errors=True)
            first.append(await setup.shell_processor_ms())
        later = [await setup.shell_processor_ms() for _ in range(RUNS)]
        megabytes = await setup.shell_megabytes()
        async with setup.served() as server:
            await server.ask()
            served = [await processor_ms(server, server.ask()) for _ in range(QUESTIONS)]
    return {
        "the first question from the shell, ms": median(first),
        "a later one, ms": median(later),
        "its peak memory, MB": megabytes,
        "a question to the server, ms": median(served),
    }


async def with_tables(folder: Path, count: int) -> Costs:
    return await costs_of_questions(Subject(make_store(folder / "db", tables=count)))


async def with_rows(folder: Path, count: int) -> Costs:
    subject = Subject(make_store(folder / "db", rows=count))
    with subject.connect() as db:
        alone = median(subject.time_statement(db) for _ in range(RUNS))
    return {STATEMENT: alone} | await costs_of_questions(subject)


async def with_result(folder: Path, count: int) -> Costs:
    sql = f"SELECT Name, TrackId * 1.5 AS revenue FROM Track ORDER BY TrackId DESC LIMIT {count}"
    return await costs_of_questions(Subject(make_store(folder / "db"), sql))


async def with_turns(folder: Path, count: int) -> Costs:
    async with set_up(ASKDB, Subject(make_store(folder / "db"))) as setup, setup.served() as server:
        await server.ask()
        turns = [await processor_ms(server, server.ask(conversation="long")) for _ in range(count)]
    return {"one of its last tenth, ms": median(turns[-count // FACTOR :])}


async def sign_in(server: Server, mail: Mail, number: int) -> str:
    """Through a proxy, since one network address gets only so many codes."""
    address = f"user{number}@example.test"
    proxy = f"X-Forwarded-For: 10.0.{number // 256}.{number % 256}"
    async with connected(server.port) as client:
        await client.post("/api/v1/auth/send-otp", {"email": address}, proxy)
        body = {"email": address, "otp": await asyncio.to_thread(mail.take_code, address)}
        reply = await client.post("/api/v1/auth/signin", body, proxy)
    return str(json.loads(reply)["access_token"])


async def with_users(folder: Path, count: int) -> Costs:
    async def ask_together(tokens: list[str]) -> None:
        await asyncio.gather(*(server.ask(QUESTIONS_A_USER, token) for token in tokens))

    with Mail() as mail:
        team = mail.env | {"ASKDB_ALLOW_USERS": "example.test"}
        async with (
            set_up(ASKDB, Subject(make_store(folder / "db"))) as setup,
            setup.served(**team) as server,
        ):
            await server.ask()
            before = server.processor_ms()
            tokens = [await sign_in(server, mail, number) for number in range(count)]
            return {
                "signing all in, ms": server.processor_ms() - before,
                f"{QUESTIONS_A_USER} questions each, ms": await processor_ms(
                    server, ask_together(tokens)
                ),
                "the server's peak memory, MB": server.megabytes("VmHWM"),
            }


# What grows, its usual size, and how it is measured.
PARTS: dict[str, tuple[str, int, Callable[[Path, int], Awaitable[Costs]]]] = {
    "tables": ("tables", 200, with_tables),
    "rows": ("rows in the database", 20_000, with_rows),
    "result": ("rows in the result", 100, with_result),
    "turns": ("turns of a conversation", 30, with_turns),
    "users": ("users at once", 50, with_users),
}


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, nargs="+", default=list(PARTS))
    too_fast = []
    for part in parser.parse_args().only:
        title, usual, measure = PARTS[part]
        with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
            small = await measure(Path(one), usual)
            large = await measure(Path(other), usual * FACTOR)
        print_row(title, f"{usual:,}", f"{usual * FACTOR:,}", "times")
        job = max(FACTOR, large[STATEMENT] / small[STATEMENT]) if STATEMENT in small else FACTOR
        for name, cost in small.items():
            growth = large[name] / cost
            print_row(f"  {name}", f"{cost:,.1f}", f"{large[name]:,.1f}", f"{growth:.1f}")
            if growth > TOLERANCE * job:
                too_fast.append(f"{title}: {name}")
    if too_fast:
        sys.exit(f"These grew faster than the job: {'; '.join(too_fast)}")


if __name__ == "__main__":
    asyncio.run(main())
