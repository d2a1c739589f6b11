"""Starting, watching, stopping, and being asked."""

import re
import shutil
import threading

from playwright.sync_api import expect

from tests.support.model import answers_after, calls, delta, runs, says, stream
from tests.support.program import ENDLESS, ROOT, wait_until
from tests.support.serving import Served
from tests.web.conftest import COUNTRIES, PROSE, QUESTION


def test_suggestions_and_the_data_browser(askdb, model, open_tab):
    shutil.copy(ROOT / "examples/metrics.yaml", askdb.folder)
    with Served(askdb, env={"ASKDB_HIDE_COLUMNS": "email"}) as served:
        person = open_tab().enter(served)
        person.press("Browse data")
        panel = person.page.get_by_role("complementary", name="Data browser")
        expect(panel).to_contain_text(re.compile("5 tables.*7 metrics"))
        person.fill("Search the data", "EMAÍL")
        expect(panel.get_by_role("listitem")).to_have_text([re.compile("^email hidden")])
        person.fill("Search the data", "turnover")
        panel.get_by_text("revenue").click()
        person.sees("Gross order totals")
        person.check_accessibility()
        assert not any("/draw-" in url for url in person.requests)

        person.press("How many orders are there in each status? Verified")
        person.sees("Someone checked this query")
        expect(person.cells(2)).to_have_text(["1,757", "196", "55", "20"])
        assert model.requests == []


def test_steps_show_as_they_happen_fold_away_and_outlast_a_reload(person, model):
    gate = threading.Event()
    thought = delta(reasoning_content="Countries are in customers.")
    prose = stream(
        thought, delta(content=PROSE + " The "), gate, delta(content="rest are smaller.")
    )
    model.script(runs("SELECT zzz FROM customers"), runs(COUNTRIES), prose)
    steps = person.turn.get_by_role("list", name="Steps")
    story = re.compile(r"zzz.*No such column.*Repairing.*Running the query · 4 rows<?\d", re.DOTALL)

    person.send(QUESTION)
    person.sees(PROSE)
    expect(steps).to_contain_text(story)
    expect(person.cells(1)).to_have_count(4)
    person.check_accessibility()
    gate.set()
    person.sees("The rest are smaller.")
    expect(steps).to_have_count(0)
    person.sees(re.compile(r"\d steps · 1 repair · \d"))

    person.page.reload()
    person.turn.get_by_text("Steps ·").click()
    expect(steps).to_contain_text(story)
    steps.get_by_text("reasoning").click()
    person.sees("Countries are in customers.")


def test_a_corrected_statement_is_a_step_of_its_own(person, model):
    model.script(answers_after("SELECT count(customer_id) AS n FROM customers", "Several."))
    person.ask("How many customers?")
    steps = person.turn.get_by_role("list", name="Steps").get_by_role("listitem")
    story = [re.compile(each) for each in ("customer_id", "Repairing", r"1 row.*[.(]id")]
    for _ in ("live", "from the trace"):
        person.turn.locator("summary").first.click()
        expect(steps).to_contain_text(story)
        expect(steps.filter(has=person.page.get_by_label("Failed"))).to_contain_text("customer_id")
        person.page.reload()


def test_stop_ends_the_statement_on_the_server(person, served, model):
    model.script(runs(ENDLESS + "SELECT count(*) FROM n"))
    person.send("Count forever")
    person.sees("Running the query")
    person.press("Stop")
    person.sees("This question was stopped.")
    wait_until(lambda: [line["outcome"] for line in served.log if "sql" in line] == ["cancelled"])
    model.script(answers_after(COUNTRIES, PROSE))
    person.press("Try again")
    expect(person.cells(1)).to_have_count(4)


def test_a_clarifying_question_takes_an_option_or_words(askdb, model, open_tab):
    shutil.copy(ROOT / "examples/metrics.yaml", askdb.folder)
    model.script(answers_after("SELECT sum(total) AS revenue FROM orders", "That is all of it."))
    with Served(askdb) as served:
        person = open_tab().enter(served)
        person.ask("What is our revenue?")
        person.check_accessibility()
        option = person.page.get_by_role("button", name="Finance reports it net")
        option.click()
        expect(person.turn.get_by_role("heading")).to_contain_text("You chose: Finance reports")
        expect(option).to_be_disabled()
        assumption = person.turn.get_by_role("note").filter(has_text="Assumption")
        expect(assumption).to_contain_text("after subtracting refunds")
        expect(person.turn.locator("[data-prose]")).to_have_text("That is all of it.")
        person.turn.get_by_text("Uses the metric").click()
        expect(person.turn).to_contain_text("Cancelled orders do not count")

        model.script(calls("ask_clarification", {"question": "Which year?"}), says("I see."))
        person.ask("How many products were added?")
        expect(person.question).to_have_attribute("placeholder", "Reply in your own words")
        person.ask("The year of the dragon")
        assert "The year of the dragon" in model.last_told()

        person.page.get_by_role("button", name="Settings").click()
        person.press("Forget revenue")
        expect(person.button("Forget revenue")).to_have_count(0)
        assert served.get("/api/v1/readings").json["readings"] == []


def test_a_statement_is_approved_refused_or_edited(askdb, model, open_tab):
    model.script(answers_after("SELECT count(*) AS n FROM products", "Here it is."))
    with Served(askdb, "--approve") as served:
        person = open_tab().enter(served)
        person.send("How many products?")
        person.press("Don’t run")
        person.sees("The statement was not approved")

        person.send("How many products?")
        person.press("Run it")
        expect(person.cells(1)).to_have_text(["20"])

        person.send("How many products?")
        person.press("Edit")
        person.fill("SQL", "DELETE FROM products")
        person.press("Run my edit")
        expect(person.turn.get_by_role("alert")).to_contain_text("DELETE")
        person.check_accessibility()
        person.fill("SQL", "SELECT count(*) AS n FROM customers")
        person.press("Run my edit")
        expect(person.cells(1)).to_have_text(["400"])


def test_enter_does_not_send_while_composing_or_with_shift(person, model):
    expect(person.question).to_be_focused()
    keyboard = person.page.keyboard
    devtools = person.page.context.new_cdp_session(person.page)
    devtools.send(
        "Input.imeSetComposition", {"text": "kehu", "selectionStart": 4, "selectionEnd": 4}
    )
    enter = {"type": "rawKeyDown", "key": "Enter", "code": "Enter"}
    for code in (13, 229):
        devtools.send("Input.dispatchKeyEvent", enter | {"windowsVirtualKeyCode": code})
    devtools.send("Input.insertText", {"text": "客户"})
    keyboard.press("Shift+Enter")
    keyboard.insert_text("有多少？")
    expect(person.question).to_have_value("客户\n有多少？")
    keyboard.press("Enter")
    person.sees("Re-run and compare")
    assert "客户\n有多少？" in model.last_told(0)

    person.question.fill("客" * 7000)
    person.sees("Shorten this one")
    expect(person.button("Ask")).to_be_disabled()
