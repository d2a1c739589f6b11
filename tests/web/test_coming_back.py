"""The history, addresses and reloads."""

import re
import threading

from playwright.sync_api import expect

from tests.support.model import answers_after, delta, runs, says, stream
from tests.support.serving import Served
from tests.web.conftest import COUNTRIES, PROSE, QUESTION


def test_the_history_is_searched_renamed_and_deleted(served, open_tab):
    for name, question in [("月报/1", "Where do they live?"), ("other", "Who buys coffee?")]:
        served.post("/api/v1/prompt", {"question": question, "conversation": name})
    person = open_tab().enter(served)
    links = person.page.get_by_role("navigation", name="History").get_by_role("link")
    expect(links).to_have_text(["Who buys coffee?", "Where do they live?"])
    person.fill("Search history", "LIVE")
    expect(links).to_have_text(["Where do they live?"])
    links.click()
    person.sees(PROSE)
    assert person.page.url.endswith("/c/%E6%9C%88%E6%8A%A5%2F1")
    person.fill("Search history", "")
    expect(links).to_have_count(2)

    keyboard = person.page.keyboard
    links.last.focus()
    for key in ("Tab", "Enter"):
        keyboard.press(key)
    keyboard.insert_text("Homes")
    keyboard.press("Enter")
    expect(links.filter(has_text="Homes")).to_have_count(1)
    expect(person.page).to_have_title("Homes · askdb")
    expect(person.button("Rename “Homes”")).to_be_focused()

    person.press("Delete “Homes”")
    keyboard.press("Escape")
    person.press("Delete “Homes”")
    person.press("Delete")
    expect(links).to_have_text(["Who buys coffee?"])
    person.expects_failed_requests = True
    person.page.go_back()
    person.sees("There is no conversation here")

    person.page.get_by_role("button", name="Settings").click()
    person.press("Delete all")
    expect(person.dialog).to_contain_text("go for good")
    person.press("Delete all")
    expect(links).to_have_count(0)
    assert served.get("/api/v1/conversations").json["conversations"] == []


def test_a_reload_keeps_answers_drafts_and_the_question_in_hand(person, served, model):
    person.ask(QUESTION)
    conversation = person.page.url.rpartition("/")[2]
    served.post("/api/v1/prompt", {"question": "Asked elsewhere?", "conversation": conversation})
    person.send("And again?")
    questions = person.page.get_by_role("article").get_by_role("heading")
    expect(questions).to_have_text([QUESTION, "Asked elsewhere?", "And again?"])
    expect(person.button("Ask")).to_be_visible()

    gate = threading.Event()
    model.script(stream(gate))
    person.send("A slow one")
    person.sees("Writing the query")
    person.question.fill("Half a thought")
    person.page.reload()
    expect(questions).to_have_text([QUESTION, "Asked elsewhere?", "And again?", "A slow one"])
    expect(person.turn).to_contain_text("stopped")
    expect(person.button("Try again")).to_be_in_viewport()
    expect(person.question).to_have_value("Half a thought")
    gate.set()


def test_a_long_conversation_opens_at_its_end(served, model, open_tab):
    model.script(says("Hello."))
    for number in range(21):
        served.post("/api/v1/prompt", {"question": f"Hi, {number}", "conversation": "long"})
    person = open_tab().enter(served, "/c/long")
    questions = person.page.get_by_role("article").get_by_role("heading")
    expect(questions).to_have_text([f"Hi, {number}" for number in range(10, 21)])
    expect(questions.last).to_be_in_viewport()
    person.press("Show 10 earlier questions")
    expect(questions).to_have_count(21)


def test_a_question_goes_on_while_another_page_is_shown(person, model):
    gate = threading.Event()
    model.script(runs(COUNTRIES), stream(gate, delta(content=PROSE)))
    person.send(QUESTION)
    person.sees("Reading the rows")
    person.page.get_by_role("link", name="New conversation").click()
    person.sees("In progress")
    gate.set()
    person.sees("Today")
    person.page.get_by_role("link", name=QUESTION).click()
    person.sees(PROSE)


def test_without_a_store_or_sign_in_the_answer_is_whole(askdb, model, open_tab):
    model.script(answers_after(COUNTRIES, PROSE))
    with Served(askdb, "--store", "off", env={"ASKDB_NO_SIGN_IN": "true"}, token=None) as served:
        person = open_tab()
        person.expects_failed_requests = True
        person.page.goto(served.origin)
        person.ask(QUESTION)
        person.turn.get_by_label("Chart type").select_option("pie")
        expect(person.turn.get_by_role("img", name=re.compile("^Pie chart"))).to_be_visible()
        expect(person.page.get_by_role("alert")).to_have_count(0)
