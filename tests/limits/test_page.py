"""The page and the tests cannot drift apart, and the caps bite."""

import re
import resource

import pytest

from tests.limits.figures import listed
from tests.support.program import ROOT

pytestmark = pytest.mark.plain_build


def test_every_listed_limit_is_tried():
    tests = "".join(path.read_text() for path in (ROOT / "tests").glob("*/test_*.py"))
    assert set(re.findall(r'\blimit\(\s*"([^"]+)"', tests)) == set(listed())
    page = (ROOT / "docs/limits.md").read_text().partition("## Waits")[0]
    assert len(re.findall(r"^\| (?!Input )", page, re.MULTILINE)) == len(listed())


def test_the_caps_bite(askdb):
    askdb.megabytes = 50
    with askdb.start("sql", "SELECT length(randomblob(60000000))") as process:
        assert resource.prlimit(process.pid, resource.RLIMIT_CPU) == (askdb.seconds,) * 2
        assert process.wait(60) != 0
