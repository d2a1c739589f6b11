"""The web page in Chromium: its first load, a table of 1,000 by 50, and 100 answers.

Times are the processor time of the page's main thread, so other work on the machine counts little.

Usage: python3 -m bench.page
"""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from bench.common import PROGRAM
from tests.support.browser import DESKTOP, Person, chromium
from tests.support.model import Model, answers_after
from tests.support.program import Program
from tests.support.serving import Served

COUNTRIES = (
    "SELECT country, count(*) AS customers FROM customers GROUP BY 1 ORDER BY 2 DESC LIMIT 4"
)
PROSE = "Germany has 87 customers."
FRAMES = 120
KEYS = "And how many of them ordered in June?"
SCROLL = """async ([frames, down, right]) => {
    const scroller = document.querySelector("[role=grid]").parentElement;
    for (let frame = 0; frame < frames; frame++) {
        scroller.scrollBy(right, down);
        await new Promise(requestAnimationFrame);
    }
}"""
SCRIPT_BYTES = """performance.getEntriesByType("resource")
    .filter((entry) => entry.name.endsWith(".js")).map((entry) => entry.encodedBodySize)"""


class Tab:
    def __init__(self, browser: Any, served: Served) -> None:
        self.person = Person(browser.new_page(**DESKTOP))
        self.page = self.person.page
        self.served = served
        self.devtools = self.page.context.new_cdp_session(self.page)
        self.devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
        self.person.enter(served)
        self.person.question.wait_for()

    def spent(self) -> float:
        metrics = self.devtools.send("Performance.getMetrics")["metrics"]
        return 1000 * float(
            next(each["value"] for each in metrics if each["name"] == "TaskDuration")
        )

    def milliseconds(self, work: Callable[[], object]) -> float:
        before = self.spent()
        work()
        return self.spent() - before

    def open(self, title: str, last_part: str) -> None:
        self.page.locator(f"nav a[title='{title}']").click()
        self.page.locator(f"article:last-child {last_part}").wait_for()


def store(served: Served, model: Model, title: str, sql: str, answers: int) -> None:
    model.script(answers_after(sql, PROSE))
    for _ in range(answers):
        answer = served.post("/api/v1/prompt", {"question": title, "conversation": title}).json
        assert answer["status"] == "answered", answer


def table_sql(rows: int, columns: int) -> str:
    values = (f"total * {n} AS c{n}" if n % 2 else f"ordered_at AS c{n}" for n in range(columns))
    return f"SELECT {', '.join(values)} FROM orders ORDER BY id LIMIT {rows}"


def measure_table(tab: Tab, title: str) -> None:
    opening = tab.milliseconds(lambda: tab.open(title, "[role=grid]"))
    down = tab.milliseconds(lambda: tab.page.evaluate(SCROLL, [FRAMES, 32, 0])) / FRAMES
    across = tab.milliseconds(lambda: tab.page.evaluate(SCROLL, [FRAMES, 0, 32])) / FRAMES
    print(f"{title}: opens in {opening:.0f} ms; a frame {down:.1f} ms down, {across:.1f} ms across")


def measure_conversation(tab: Tab, title: str) -> None:
    page = tab.page

    def type_question() -> float:
        page.wait_for_timeout(2000)
        page.focus("textarea")
        return tab.milliseconds(lambda: page.keyboard.type(KEYS, delay=30)) / len(KEYS)

    def answer() -> None:
        page.keyboard.press("Enter")
        page.locator("article:last-child", has_text=KEYS).locator("svg.marks").wait_for()

    opening = tab.milliseconds(lambda: tab.open(title, "svg.marks"))
    key = type_question()
    one_more = tab.milliseconds(answer)
    print(f"{title}: opens in {opening:.0f} ms; a key {key:.1f} ms; one more {one_more:.0f} ms")
    earlier = page.get_by_text("earlier questions")
    if earlier.count() > 0:
        showing = tab.milliseconds(earlier.click)
        print(f"  showing all of them: {showing:.0f} ms; then a key {type_question():.1f} ms")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Model() as model, chromium() as browser:
        env = {"ASKDB_BASE_URL": model.url, "ASKDB_MODEL": "scripted", "ASKDB_DB": "demo"}
        with Served(Program(PROGRAM, Path(folder)), env=env) as served:
            tables = {
                "200 by 5, without a chart": (200, 5),
                "1000 by 50, without a chart": (1000, 50),
            }
            conversations = {"Warming up": 1, "1 answer": 1, "100 answers": 100}
            for title, shape in tables.items():
                store(served, model, title, table_sql(*shape), 1)
            for title, answers in conversations.items():
                store(served, model, title, COUNTRIES, answers)

            tab = Tab(browser, served)
            print(f"script at first load: {sum(tab.page.evaluate(SCRIPT_BYTES)) / 1000:.0f} kB")
            for title in tables:
                measure_table(tab, title)
            for title in conversations:
                measure_conversation(tab, title)
            print(f"script for charts: {tab.page.evaluate(SCRIPT_BYTES)[-1] / 1000:.0f} kB")


if __name__ == "__main__":
    main()
