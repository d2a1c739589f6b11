import pytest

from tests.support.model import answers_after
from tests.support.serving import Served

COUNT = "SELECT count(*) AS n FROM products"


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent.name == "server":
            item.add_marker(pytest.mark.threads)


@pytest.fixture
def served(askdb, model):
    """A single user's server on the demo shop, with a model that counts the products."""
    model.script(answers_after(COUNT, "There are some."))
    with Served(askdb) as server:
        yield server
