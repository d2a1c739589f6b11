"""`askdb serve` alone, under load: one question on Chinook, default settings, a scripted model.

Usage: .venv/bin/python -m bench.server [CHINOOK] [--questions N] [--only PART]
"""

import asyncio
import time
from statistics import median

from bench.common import existing, parser_with_chinook
from bench.question import Subject
from bench.running import ASKDB, CLIENTS, Setup, set_up

AT_ONCE = 1000
ROUNDS = 5
ROUND_SECONDS = 2


async def measure_burst(setup: Setup, _: int) -> None:
    setup.model.delay = 1
    async with setup.served() as server:
        start = time.monotonic()
        await server.ask_at_once(AT_ONCE)
        seconds, peak = time.monotonic() - start, server.megabytes("VmHWM")
    print(f"{AT_ONCE} at once, 1 s a call: {seconds:.1f} s (aim 10), {peak:.0f} MB (aim 200)")


async def measure_crowd(setup: Setup, _: int) -> None:
    """A burst's memory at its worst, whatever the machine's speed."""
    setup.model.barrier = asyncio.Barrier(AT_ONCE)
    async with setup.served() as server:
        await server.ask_at_once(AT_ONCE)
        await asyncio.sleep(1)
        peak, after = server.megabytes("VmHWM"), server.megabytes("VmRSS")
    print(f"{AT_ONCE} at once, each call held until all have come: {peak:.0f} MB (aim 200)")
    print(f"  {after:.0f} MB a second later")


async def measure_cost(setup: Setup, _: int) -> None:
    async with setup.served() as server:
        await server.ask_at_once(CLIENTS, 2)
        costs = [await server.load(ROUND_SECONDS) for _ in range(ROUNDS)]
        rate = median([await server.rate(ROUND_SECONDS) for _ in range(ROUNDS)])
    statement = median(cost.statement_ms for cost in costs)
    rest = median(cost.processor_ms - cost.statement_ms for cost in costs)
    print(f"{CLIENTS} at once: {rate:.0f} questions a second")
    print(f"  the statement {statement:.2f} ms, the rest {rest:.2f} ms (aim 1)")


async def measure_memory(setup: Setup, questions: int) -> None:
    sizes = []
    async with setup.served() as server:
        for _ in range(10):
            await server.ask_at_once(CLIENTS, questions // 10 // CLIENTS)
            sizes.append(f"{server.megabytes('VmRSS'):.1f}")
    print(f"MB after each tenth of {questions} questions: {', '.join(sizes)}")


PARTS = {
    "burst": measure_burst,
    "crowd": measure_crowd,
    "cost": measure_cost,
    "memory": measure_memory,
}


async def main() -> None:
    parser = parser_with_chinook(__doc__)
    parser.add_argument("--questions", type=int, default=100_000, help="for the part memory")
    parser.add_argument("--only", choices=PARTS, nargs="+", default=list(PARTS))
    arguments = parser.parse_args()
    subject = Subject(existing(arguments.chinook))
    for part in arguments.only:
        async with set_up(ASKDB, subject) as setup:
            await PARTS[part](setup, arguments.questions)


if __name__ == "__main__":
    asyncio.run(main())
