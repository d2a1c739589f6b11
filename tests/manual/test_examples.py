"""The examples, flags and links of the README, of docs/ and of --help."""

import os
import re
import subprocess

import pytest

from tests.manual import not_run
from tests.manual.pages import (
    PAGES,
    Example,
    anchors_of,
    examples_of,
    inline_code_of,
    links_of,
    read,
)
from tests.manual.reader import Reader
from tests.support.program import ROOT
from tests.support.surface import read_help

pytestmark = pytest.mark.plain_build


@pytest.fixture(scope="module")
def installed(build, tmp_path_factory):
    """The variables with which a compiler and Python find an installed askdb."""
    root = tmp_path_factory.mktemp("installed")
    install = ["meson", "install", "-C", build, "--no-rebuild", "--quiet", "--destdir", root]
    subprocess.run(install, check=True)
    (package,) = root.rglob("askdb.pc")
    (root / "askdb").mkdir()
    for path in *ROOT.glob("python/askdb/*.py"), build / "libaskdb.so":
        (root / "askdb" / path.name).write_bytes(path.read_bytes())
    return {
        "PKG_CONFIG_PATH": str(package.parent),
        "PKG_CONFIG_SYSROOT_DIR": str(root),
        "LD_LIBRARY_PATH": str(package.parents[1]),
        "PYTHONPATH": str(root),
    }


@pytest.fixture
def reader(askdb, servers, installed):
    with Reader(askdb, servers, installed) as someone:
        yield someone


@pytest.mark.parametrize("page", [page for page in PAGES if examples_of(page)])
def test_a_page_s_examples(reader, page, request):
    if "chinook.sqlite" in read(page):
        (reader.folder / "chinook.sqlite").symlink_to(request.getfixturevalue("chinook"))
    for example in examples_of(page):
        print(example.place)
        reader.follow(example)
    reader.finish_page()


def test_the_examples_of_the_help(askdb, reader):
    examples = askdb("--help").out.partition("Examples:\n")[2].partition("\n\n")[0]
    assert "askdb" in examples
    reader.follow(Example("--help", "sh", examples + "\n", ""))


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("sh", "askdb tables --db demo --serach orders\n"),
        ("sh", "make dmeo\n"),
        ("sh", "unheard-of --flag\n"),
        ("sh", "curl localhost:8000/api/v1/prompt -d '{}'\n"),
        ("console", '$ askdb sql --db demo "SELECT 1"\n2\n'),
        ("yaml", "max_rosw: 5\n"),
        ("yaml", "metrics:\n- name: no definition\n"),
        ("", "askdb tables\n"),
        ("ruby", "puts 1\n"),
    ],
)
def test_a_wrong_or_unknown_example_is_noticed(reader, language, text):
    with pytest.raises((AssertionError, AttributeError)):
        reader.follow(Example("nowhere", language, text, ""))


def test_the_commands_and_flags_in_the_prose_exist(askdb):
    commands, flags = read_help(askdb)
    of_scripts = not_run.sources("bench/**/*.py", "tests/conftest.py", "scripts/*.sh")
    unknown = []
    for page in PAGES:
        for code in inline_code_of(page):
            named = re.findall(r"(?<!\S)--[a-z][\w-]*", code)
            if code.startswith("askdb "):
                command = re.findall(r"^askdb ([a-z]+)", code)
                unknown += [(page, w) for w in command + named if w not in (*commands, *flags)]
            elif code.startswith("--"):
                unknown += [(page, w) for w in named if w not in flags and w not in of_scripts]
            elif code.startswith("make "):
                not_run.check_make(code.split()[:2])
    assert unknown == []


def test_every_link_leads_somewhere_and_every_page_is_linked():
    broken, linked = [], {"README.md"}
    for page in PAGES:
        for link in links_of(page):
            if link.startswith("https://"):
                continue
            path, _, anchor = link.partition("#")
            target = os.path.normpath(os.path.join(os.path.dirname(page), path)) if path else page
            linked |= {target} - {page}
            if not (ROOT / target).exists() or (anchor and anchor not in anchors_of(target)):
                broken.append((page, link))
    assert broken == []
    assert set(PAGES) - linked == set()
