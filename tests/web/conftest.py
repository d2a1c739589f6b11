import shutil

import pytest

from tests.support.browser import DESKTOP, PAGE_PACK, Person, chromium
from tests.support.model import answers_after
from tests.support.serving import Served

QUESTION = "Which 4 countries have the most customers?"
PROSE = "Germany has 87 customers, which is 31.3% of the total."
COUNTRIES = (
    "SELECT country, count(*) AS customers FROM customers WHERE country IS NOT NULL "
    "GROUP BY country ORDER BY customers DESC LIMIT 4"
)


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent.name == "web":
            item.add_marker(pytest.mark.plain_build)


# Not for the whole session: Playwright holds the thread's event loop, which other tests need.
@pytest.fixture(scope="package")
def browser():
    if not PAGE_PACK.exists() or not shutil.which("chromium"):
        pytest.skip("the page or Chromium is missing; make test provides both")
    with chromium() as started:
        yield started


@pytest.fixture
def open_tab(browser):
    """In a fresh profile, or `beside` someone. No tab may end with a fault."""
    people = []

    def start(beside=None, **options):
        context = beside.page.context if beside else browser.new_context(**(DESKTOP | options))
        people.append(Person(context.new_page()))
        return people[-1]

    yield start
    faults = [fault for person in people for fault in person.faults]
    for context in browser.contexts:
        context.close()
    assert faults == []


@pytest.fixture
def served(askdb, model):
    model.script(answers_after(COUNTRIES, PROSE))
    with Served(askdb) as server:
        yield server


@pytest.fixture
def person(served, open_tab):
    """Signed in to the demo shop, at the start page."""
    return open_tab().enter(served)
