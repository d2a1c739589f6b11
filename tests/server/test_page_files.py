"""How the web page's files are served. tests/web has what they do in a browser."""

import gzip
import re

import pytest

from tests.support.program import ROOT

PAGE_PACK = ROOT / "web/dist/page.pack"
MAX_FIRST_SCRIPT_BYTES = 150_000
GZIP = {"Accept-Encoding": "br, gzip;q=0.5"}


@pytest.mark.skipif(not PAGE_PACK.exists(), reason="the page is not built; make test builds it")
def test_the_page_is_small_open_and_under_a_strict_policy(served):
    home = served.get("/", token=None)
    assert served.get("/c/any%2Fid", token=None).body == home.body
    assert home.headers["Cache-Control"] == "no-cache"
    policy = home.headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'; script-src 'self';")
    assert not re.search(r"unsafe|\*|https?:", policy)

    script_bytes = 0
    for path in re.findall(r'(?:src|href)="([^"]*)"', home.body.decode()):
        packed = served.get(path, token=None, headers=GZIP)
        plain = served.get(path, token=None, headers={"Accept-Encoding": "gzip;q=0, identity"})
        assert (packed.headers["Content-Encoding"], plain.headers["Content-Encoding"]) == (
            "gzip",
            None,
        )
        assert gzip.decompress(packed.body) == plain.body
        assert "immutable" in packed.headers["Cache-Control"]
        script_bytes += len(packed.body) if path.endswith(".js") else 0
    assert 0 < script_bytes <= MAX_FIRST_SCRIPT_BYTES

    notices = served.get("/assets/licenses.txt", token=None)
    assert notices.headers["Cache-Control"] == "no-cache"
    assert {b"react", b"vega", b"tailwindcss"} <= set(re.findall(rb"== (\S+)", notices.body))


def test_a_file_of_another_release_is_not_found(served):
    served.get("/assets/index-00000000.js", token=None).assert_problem(404, "no such file")


def test_only_a_build_without_the_page_says_what_is_missing(served):
    assert (b"Node.js" in served.get("/", token=None).body) == (not PAGE_PACK.exists())
