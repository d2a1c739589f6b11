"""The page at /docs."""

from playwright.sync_api import expect


def test_a_route_is_tried_with_the_links_token(served, open_tab):
    person = open_tab().enter(served, "/docs")
    route = person.page.locator("details", has_text="/api/v1/sql")
    route.locator("summary").first.click()
    route.get_by_label("Body").fill('{"sql": "SELECT \'<b>text</b>\' AS t"}')
    route.get_by_role("button", name="Send").click()
    expect(route.get_by_role("status")).to_contain_text("200")
    expect(route.locator(".reply")).to_contain_text('"<b>text</b>"')
    assert person.page.url == f"{served.origin}/docs"
    person.check_accessibility()
