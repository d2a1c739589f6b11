"""Text that looks like markup, streams that break, and models that fail."""

import re
import socket
import threading
from pathlib import Path

import pytest
from playwright.sync_api import Error, expect

from tests.support.model import answers_after, calls, delta, refuses, runs, says, stream
from tests.support.program import make_database
from tests.support.relay import Relay
from tests.support.serving import Served
from tests.web.conftest import COUNTRIES, PROSE, QUESTION

MARKUP = "<img src=/seen onerror=alert()> ![x](/seen) <a href=/seen>y</a>"


def test_text_from_the_database_and_the_model_stays_text(askdb, model, open_tab):
    script = f"""CREATE TABLE "{MARKUP}" ("{MARKUP}" TEXT, __proto__ INTEGER);
                 INSERT INTO "{MARKUP}" VALUES ('{MARKUP}', 1), ('abc\u202edef', 2)"""
    database = make_database(askdb.folder / "odd.db", script)
    model.script(
        calls("ask_clarification", {"question": MARKUP, "options": [MARKUP]}),
        calls("execute_sql", {"sql": f'SELECT * FROM "{MARKUP}"', "intent": MARKUP}),
        says(MARKUP),
    )
    with Served(askdb, "--db", database) as served:
        person = open_tab().enter(served)
        person.ask(MARKUP)
        person.turn.get_by_role("group", name="Options").get_by_role("button").click()
        expect(person.cells(1)).to_have_text([MARKUP, r"abc\u202edef"])
        expect(person.turn.locator("[data-prose]")).to_have_text(MARKUP)
        person.turn.locator(".mark-rect path").first.hover()
        expect(person.page.get_by_role("tooltip")).to_contain_text("<img")
        person.press("Browse data")
        expect(person.page.get_by_role("complementary").last).to_contain_text(MARKUP)
        expect(person.page.locator("[src='/seen'], [href='/seen']")).to_have_count(0)
        assert b"<img" not in person.download("Save as SVG")
        assert not any(url.endswith("/seen") for url in person.requests)

        # The policy would stop it even if the page did not.
        with pytest.raises(Error, match="TrustedHTML"):
            person.page.evaluate("document.body.innerHTML = '<b>'")
        person.faults = [fault for fault in person.faults if "TrustedHTML" not in fault]


def test_events_that_are_split_anywhere_arrive_whole(served, model, open_tab):
    prose = "德国有 87 位客户 😀。\n\ndata: 不是事件。"
    model.script(answers_after(COUNTRIES.replace("country,", "country AS 国家,"), prose))
    person = open_tab()
    person.page.add_init_script(path=Path(__file__).with_name("split_reads.js"))
    # The stored answer must not stand in for the stream.
    person.page.route("**/conversations/*", lambda route: route.fulfill(json={"turns": []}))
    person.enter(served).ask("哪些国家的客户最多？")
    expect(person.turn.locator("[data-prose]")).to_have_text(prose)
    expect(person.turn.get_by_role("columnheader").first).to_have_text("国家")
    assert person.page.evaluate("splitReads") > 500


def test_a_failed_model_and_a_declined_change_say_so(person, model):
    model.script(refuses(401, "the key was revoked"), answers_after(COUNTRIES, PROSE))
    person.ask(QUESTION)
    expect(person.turn.get_by_role("alert")).to_contain_text(re.compile("revoked.*ASKDB_API_KEY"))
    person.check_accessibility()
    person.press("Try again")
    person.sees(PROSE)

    model.script(runs("DELETE FROM orders"), says("Done."))
    person.ask("Delete all orders")
    expect(person.turn).to_contain_text("Nothing was changed")


def test_a_dropped_connection_keeps_what_came_and_what_was_typed(served, model, open_tab):
    gate = threading.Event()
    model.script(runs(COUNTRIES), stream(delta(content=PROSE + " And "), gate))
    person = open_tab()
    person.expects_failed_requests = True
    with Relay(served.port) as relay:
        person.page.goto(f"http://127.0.0.1:{relay.port}/#token={served.token}")
        person.send(QUESTION)
        person.sees(PROSE)
        for each in relay.sockets:
            if each.fileno() >= 0:
                each.shutdown(socket.SHUT_RDWR)
        person.sees("The connection to askdb was lost")
        expect(person.cells(1)).to_have_count(4)
        gate.set()

        model.script(answers_after(COUNTRIES, PROSE))
        person.page.context.set_offline(True)
        person.send("And now?")
        person.sees("Could not reach askdb")
        expect(person.question).to_have_value("And now?")
        person.page.context.set_offline(False)
        person.press("Try again")
        person.sees("Re-run and compare")
        expect(person.page.get_by_role("article").get_by_role("heading")).to_have_text(
            [QUESTION, "And now?"]
        )
