"""A program that is told to exit leaves no statement running."""

import signal
import uuid

import pytest

from tests.support.dialogue import Dialogue
from tests.support.engines import SERVER_ENGINES
from tests.support.program import wait_until


@pytest.mark.parametrize("engine", SERVER_ENGINES)
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_the_statement_stops_on_the_server(askdb, server, shop, number):
    marker = uuid.uuid4().hex
    flags = ["--db", shop.url, "--timeout", 600, "--max-cost", 10**18]
    with askdb.start("chat", *flags) as process:
        try:
            Dialogue(process).send("/sql " + server.slow.replace(" ", f" /* {marker} */ ", 1))
            wait_until(lambda: server.running(marker) > 0)
            process.send_signal(number)
            assert process.wait(20) == -number
        finally:
            process.kill()
    wait_until(lambda: server.running(marker) == 0, 10)
