"""Signing in and out, and connecting databases."""

import re
import threading

from playwright.sync_api import expect

from tests.support.model import answers_after
from tests.support.oidc import CALLBACK, provider_env, real_provider
from tests.support.ollama import Hub, Ollama
from tests.support.program import free_port, make_database
from tests.support.server import Response
from tests.support.serving import Served
from tests.support.team import ANA, BEN, shared_mail, team_env
from tests.web.conftest import COUNTRIES, PROSE, QUESTION

KEPT_TOKENS = """(change) => new Promise((resolve) => {
    const name = "credentials";
    indexedDB.open("askdb").onsuccess = ({target}) => {
        const table = target.result.transaction(name, "readwrite").objectStore(name);
        table.get(name).onsuccess = ({target: {result}}) => {
            table.put({...result, ...change}, name).onsuccess = () => resolve(result);
        };
    };
})"""
RECORD_STATUS = """() => {
    window.statuses = [];
    new MutationObserver(() => {
        statuses.push(document.querySelector("dialog [role=status]")?.textContent ?? "");
    }).observe(document, {subtree: true, childList: true, characterData: true});
}"""


def sign_in_by_mail(person, address):
    person.fill("Email", address)
    person.press("Email me a code")
    person.fill("6-digit code", shared_mail().take_code(address))
    person.press("Sign in")
    expect(person.question).to_be_visible()


def expire_access_token(person):
    """The server then refuses it, as it does one whose time is up."""
    return person.page.evaluate(KEPT_TOKENS, {"access": "expired"})


def sign_out(person):
    person.page.get_by_role("button", name="Settings").click()
    person.press("Sign out")
    expect(person.page.get_by_role("heading", name="Sign in")).to_be_visible()


def test_the_printed_link_signs_in_until_signing_out(askdb, model, open_tab):
    person = open_tab()
    person.expects_failed_requests = True
    with Served(askdb, token=None) as served:
        person.page.goto(f"{served.origin}/#token=stale")
        person.sees("That link no longer works")
        person.check_accessibility()
        person.fill("Link or token", "错")
        person.press("Sign in")
        person.sees("That token does not work")

        person.page.goto(served.link)
        expect(person.question).to_be_focused()
        assert person.page.url == served.origin + "/"
        person.page.goto(f"{served.origin}/#token=stale")
        person.page.reload()
        expect(person.question).to_be_visible()

        sign_out(person)
        person.fill("Link or token", served.link)
        person.press("Sign in")
        expect(person.question).to_be_visible()


def test_a_mailed_code_and_two_tabs_that_refresh_once(askdb, model, open_tab):
    model.script(answers_after(COUNTRIES, PROSE))
    with Served(askdb, env=team_env(), token=None) as served:
        first = open_tab()
        second = open_tab(beside=first)
        for tab in (first, second):
            tab.expects_failed_requests = True
            tab.page.goto(served.origin)
        first.fill("Email", BEN)
        first.press("Email me a code")
        code = shared_mail().take_code(BEN)
        first.fill("6-digit code", f"{(int(code) + 1) % 10**6:06}")
        first.press("Sign in")
        expect(first.page.get_by_role("alert")).to_contain_text("code")
        first.fill("6-digit code", code)
        first.press("Sign in")
        for tab in (first, second):
            tab.sees("How many customers are there?")

        # The refresh is held back until both tabs have been refused.
        expire_access_token(first)
        held = []
        first.page.route("**/auth/refresh", lambda route: held.append(route))
        with first.page.expect_request("**/auth/refresh"):
            first.send(QUESTION)
        with second.page.expect_response(lambda response: response.status == 401):
            second.send(QUESTION)
        held[0].continue_()
        for tab in (first, second):
            tab.sees("Re-run and compare")
        assert [line.get("route") for line in served.log].count("/api/v1/auth/refresh") == 1
        expect(first.button("Mark as verified")).to_have_count(0)

        tokens = first.page.evaluate(KEPT_TOKENS, {})
        sign_out(first)
        expect(second.page.get_by_role("heading", name="Sign in")).to_be_visible()
        assert served.get("/api/v1/me", token=tokens["access"]).status == 401


def test_an_ended_sign_in_keeps_the_question_for_the_same_person_only(askdb, model, open_tab):
    with Served(askdb, env=team_env(), token=None) as served:
        person = open_tab()
        person.expects_failed_requests = True
        person.page.goto(served.origin)
        sign_in_by_mail(person, ANA)
        for address, kept in [(ANA, "A secret question"), (BEN, "")]:
            person.sees("How many customers are there?")
            refresh = expire_access_token(person)["refresh"]
            served.post("/api/v1/auth/signout", {"refresh_token": refresh}, token=None)
            person.send("A secret question")
            person.sees("Your sign-in has ended")
            sign_in_by_mail(person, address)
            person.sees(address)
            expect(person.question).to_have_value(kept)


def test_a_real_provider_leads_back_to_the_conversation(askdb, model, open_tab):
    port = free_port()
    env = team_env() | provider_env(f"http://127.0.0.1:{port}")
    with (
        Served(askdb, env=env, token=None) as served,
        real_provider(port, served.origin + CALLBACK),
    ):
        person = open_tab()
        page = person.page
        person.expects_failed_requests = True
        # The provider's own forms name a font on another host, which is never to be asked for.
        page.route(re.compile(r"^https://"), lambda route: route.fulfill(content_type="text/css"))
        page.goto(f"{served.origin}/c/report#sign_in_error=not_allowed")
        person.sees("That account may not use this askdb")
        person.press("Continue with 127.0.0.1")
        page.locator("[name=login]").fill(BEN)
        page.locator("[name=password]").fill("any")
        person.press("Sign-in")
        person.press("Continue")
        person.sees("There is no conversation here")
        assert page.url == f"{served.origin}/c/report"
        person.sees(BEN)
        person.faults = [fault for fault in person.faults if "fonts.googleapis" not in fault]


def test_databases_are_connected_switched_and_disconnected(askdb, model, postgres, open_tab):
    del askdb.env["ASKDB_DB"]
    file = make_database(askdb.folder / "zoo.db", "CREATE TABLE animals (name TEXT)")
    shop = postgres.create("CREATE TABLE parcels (id integer); INSERT INTO parcels VALUES (1)")
    password = "SECRET#a@b/c?d:e%f é"
    postgres.admin(f"CREATE ROLE visitor LOGIN PASSWORD '{password}' IN ROLE pg_read_all_data")
    with Served(askdb) as served:
        person = open_tab().enter(served)
        switcher = person.page.get_by_role("button", name="Database:")
        person.expects_failed_requests = True
        person.fill("Database URL", str(askdb.folder / "absent.db"))
        person.press("Connect")
        expect(person.page.get_by_role("alert")).to_contain_text("no such file")
        person.check_accessibility()
        person.press("Try the demo shop")
        person.sees("How many customers are there?")

        switcher.click()
        person.fill("Database URL", str(file))
        person.press("Connect")
        expect(switcher).to_contain_text("zoo.db")
        model.script(answers_after("SELECT count(*) AS n FROM animals", "There are none."))
        person.ask("How many animals?")

        switcher.click()
        person.dialog.get_by_label("Form").check()
        details = {"Host": "127.0.0.1", "Port": str(postgres.port), "User": "visitor"}
        details |= {"Password": password, "Database": shop.name, "Name (optional)": "Post"}
        for label, text in details.items():
            person.fill(label, text)
        person.check_accessibility()
        person.page.evaluate(RECORD_STATUS)
        person.press("Connect")
        person.sees("How many parcels are there?")
        assert any("schema" in text or "table" in text for text in person.page.evaluate("statuses"))
        assert "SECRET" not in person.page.evaluate(
            "JSON.stringify([localStorage, sessionStorage])"
        )

        person.page.get_by_role("link", name="How many animals?").click()
        expect(switcher).to_contain_text("zoo.db")
        switcher.click()
        person.press("Disconnect zoo.db")
        person.press("Disconnect")
        person.sees("A new question here goes to Post")
        person.dialog.get_by_role("button", name=re.compile("^Demo shop")).click()
        person.sees("How many customers are there?")


def test_a_first_download_of_the_model_shows_its_progress(askdb, open_tab):
    gate = threading.Event()
    with Ollama() as ollama, Hub() as hub:

        def pull(request):
            ollama.models.add(request.json["model"].removeprefix("http://"))
            half = b'{"completed": 1000000000, "total": 2500000000}\n'
            return Response([half, gate, b'{"status": "success"}\n'])

        ollama.pull = pull
        env = {"OLLAMA_HOST": ollama.origin.removeprefix("http://"), "HF_ENDPOINT": hub.origin}
        with Served(askdb, "--db", "demo", env=env) as served:
            person = open_tab().enter(served)
            person.send("How many products?")
            expect(person.page.get_by_role("progressbar")).to_have_attribute("aria-valuenow", "40")
            person.sees("1.0 GB of 2.5 GB")
            gate.set()
            expect(person.cells(1)).to_have_text(["20"])
