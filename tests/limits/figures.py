"""The figures of docs/limits.md, so that what the page says is what is tried."""

import re
from functools import cache

from tests.support.program import ROOT


@cache
def listed():
    page = (ROOT / "docs/limits.md").read_text().partition("## Waits")[0]
    rows = re.findall(r"^\| (.+?) \| (?:about )?(\d[\d,]*)( MiB)?", page, re.MULTILINE)
    return {name: int(n.replace(",", "")) << (20 if unit else 0) for name, n, unit in rows}


def limit(name):
    """`name` is a row's first cell."""
    return listed()[name]
