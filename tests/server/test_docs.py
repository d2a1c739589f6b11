"""The page at /docs is open, whole in itself, and shows only text."""

import re


def test_the_page_needs_no_token_and_nothing_from_elsewhere(served):
    page = served.get("/docs", token=None)
    policy = dict(
        rule.split(maxsplit=1) for rule in page.headers["Content-Security-Policy"].split(";")
    )
    assert policy["default-src"] == policy["trusted-types"] == "'none'"
    assert set(policy.values()) == {"'none'", "'self'", "'self' data:", "'script'"}

    links = set(re.findall(r'(?:src|href)="([^"]*)"', page.body.decode())) - {"data:,"}
    assert links == {"/docs/script.js", "/docs/style.css", "/openapi.json"}
    for link, kind in [("/docs/script.js", "text/javascript"), ("/docs/style.css", "text/css")]:
        file = served.get(link, token=None)
        assert (file.status, file.headers.get_content_type()) == (200, kind)
        assert not re.search(rb"https?:|@import|innerHTML|insertAdjacentHTML", file.body)
