"""Real Chromium, kept to loopback, and a person at askdb's page in it."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.support.program import ROOT

AXE = ROOT / "web/node_modules/axe-core/axe.min.js"
PAGE_PACK = ROOT / "web/dist/page.pack"
# Without a graphics card, a spinner keeps a core busy.
DESKTOP = {"viewport": {"width": 1280, "height": 860}, "reduced_motion": "reduce"}
PHONE = {"viewport": {"width": 375, "height": 740}, "is_mobile": True, "has_touch": True}
PATIENCE_MS = 30_000
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@contextmanager
def chromium():
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        yield browser
        browser.close()


class Person:
    """One tab. `faults` collects its console's errors, and requests to other hosts."""

    def __init__(self, page):
        self.page = page
        self.faults = []
        self.requests = []
        self.expects_failed_requests = False
        self.question = page.get_by_role("textbox", name="Question", exact=True)
        self.turn = page.get_by_role("article").last
        self.dialog = page.get_by_role("dialog").last
        page.set_default_timeout(PATIENCE_MS)
        page.on("console", self.note_message)
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("request", self.note_request)

    def note_message(self, message):
        is_expected = self.expects_failed_requests and "Failed to load resource" in message.text
        if message.type in ("error", "warning") and not is_expected:
            self.faults.append(f"{message.text} at {message.location['url']}")

    def note_request(self, request):
        self.requests.append(request.url)
        if not request.url.startswith(("http://127.0.0.1:", "blob:")):
            self.faults.append(f"a request for {request.url}")

    def enter(self, served, path="/"):
        self.page.goto(f"{served.origin}{path}#token={served.token}")
        return self

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True).last

    def press(self, name):
        self.button(name).click()

    def fill(self, label, text):
        self.page.get_by_label(label, exact=True).last.fill(text)

    def sees(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    def send(self, question):
        self.question.fill(question)
        expect(self.button("Ask")).to_be_enabled()
        self.question.press("Enter")

    def ask(self, question):
        """Waits for the end of it, whatever that is."""
        before = self.page.get_by_role("article").count()
        self.send(question)
        expect(self.page.get_by_role("article")).to_have_count(before + 1)
        expect(self.button("Ask")).to_be_visible()

    def cells(self, column, within=None):
        return (within or self.turn).locator(f"td[aria-colindex='{column}']")

    def download(self, button):
        with self.page.expect_download() as arrival:
            self.press(button)
        return arrival.value.path().read_bytes()

    def clipboard(self):
        self.page.context.grant_permissions(["clipboard-read"])
        return self.page.evaluate("navigator.clipboard.readText()")

    def check_accessibility(self):
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE.read_text() + ";null")
        found = self.page.evaluate(
            "axe.run({resultTypes: ['violations'], preload: false}).then((all) => all.violations)"
        )
        serious = [
            (each["id"], [node["html"] for node in each["nodes"]])
            for each in found
            if each["impact"] in ("serious", "critical")
        ]
        assert serious == []
