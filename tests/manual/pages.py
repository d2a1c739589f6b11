"""The README and the pages of docs/, taken apart into examples, inline code and links."""

import re
import shlex
import textwrap
from dataclasses import dataclass

from tests.support.program import ROOT

PAGES = ["README.md", *sorted(f"docs/{path.name}" for path in ROOT.glob("docs/*.md"))]
FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)


@dataclass
class Example:
    place: str
    language: str
    text: str
    quoted_after: str  # the block quotation right under it, on one line


def read(page):
    return (ROOT / page).read_text()


def examples_of(page):
    text = read(page)
    found = []
    for block in FENCED.finditer(text):
        line = text.count("\n", 0, block.start()) + 1
        quotation = re.match(r"\s*((?:>.*\n)*)", text[block.end() :])[1]
        words = " ".join(re.sub(r"(?m)^>", "", quotation).split())
        found.append(Example(f"{page}:{line}", block[1], textwrap.dedent(block[2]), words))
    return found


def prose_of(page):
    prose = FENCED.sub("", read(page))
    assert not re.search(r"^ *(```|~~~)", prose, re.MULTILINE), "a fence that is not understood"
    return prose


def inline_code_of(page):
    return [" ".join(code.split()) for code in re.findall(r"`([^`]+)`", prose_of(page))]


def links_of(page):
    return re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`]+`", "", prose_of(page)))


def anchors_of(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def words_of(command):
    return shlex.split(command.replace("\\\n", " "), comments=True)


def commands_in(script):
    """A command goes on past a backslash, and while a quotation is open."""
    command = ""
    for line in script.splitlines(keepends=True):
        command += line
        try:
            words = words_of(command)
        except ValueError:
            continue
        if not line.endswith("\\\n"):
            if words:
                yield command.strip()
            command = ""
    assert command == "", "a command does not end"


def is_assignment(word):
    return re.match(r"[A-Za-z_]\w*=", word) is not None


def without_assignments(words):
    while words and is_assignment(words[0]):
        words = words[1:]
    return words
