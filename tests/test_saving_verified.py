"""What /verify does to the user's file. tests/unit/metrics_properties.c tries more layouts."""

import os
import stat

import pytest

from tests.support.dialogue import Dialogue
from tests.support.model import answers_after
from tests.support.program import finish

SQL = "SELECT COUNT(*) AS n\nFROM orders"
FILE = """\
# Ours.
verified_queries:
- name: old   # since May
  question: How many refunds?
  sql: SELECT 0  # checked

# Money.
rules: [In euros.]
"""


@pytest.fixture
def path(askdb, model):
    model.script(answers_after(SQL, "Here it is."))
    path = askdb.folder / "metrics.yaml"
    path.write_text(FILE)
    return path


@pytest.mark.parametrize(("mark", "end"), [("", "\n"), ("\ufeff", "\r\n"), ("", "\r")])
def test_a_query_is_added_or_replaced_in_place(askdb, path, mark, end):
    path.write_text(mark + FILE, newline=end)
    askdb("chat", stdin="How many orders?\n/verify\n/verify how many REFUNDS\n")
    block = "\n    SELECT COUNT(*) AS n\n    FROM orders"
    expected = mark + FILE.replace(
        "SELECT 0  # checked",
        f'|  # checked{block}\n- name: "how_many_orders"\n  question: "How many orders?"\n'
        f"  sql: |{block}",
    )
    assert path.read_bytes() == expected.replace("\n", end).encode()


@pytest.mark.parametrize(
    "content",
    [
        "rules:\n  - |\n    In euros.",
        "rules: [“In euros.”] \r\n\r\n\r\n",
        "---\nVerified Queries:\n\n    -   Question: “Why?”\n        SQL: SELECT 1\n    -\n...\n",
        "# Ours\r\nrules: [In euros.]\n",
    ],
    ids=["no last line end", "curly quotes", "loose layout", "mixed line ends"],
)
def test_what_a_person_wrote_stays_to_the_byte(askdb, path, content):
    path.write_bytes(content.encode())
    askdb("chat", stdin="How many orders?\n/verify\n")
    saved = path.read_bytes().decode()
    kept = len(os.path.commonprefix([content, saved]))
    assert saved.endswith(content[kept:])
    assert askdb("ask", "--json", "How many orders?").json["verified"]


def test_an_edit_made_meanwhile_is_kept(askdb, path):
    with Dialogue(askdb.start("chat", "--json")) as chat:
        chat("How many orders?")
        path.write_text(FILE + "# Added since.\n")
        chat.send("/verify")
    assert "how_many_orders" in path.read_text()
    assert path.read_text().endswith("# Added since.\n")


def test_a_link_and_the_rights_are_kept(askdb, path):
    real = path.rename(askdb.folder / "real.yaml")
    real.chmod(0o660)
    if os.geteuid() == 0:
        os.chown(real, 4321, 4321)
    before = real.stat()
    path.symlink_to(real)
    askdb("chat", stdin="How many orders?\n/verify\n")
    assert path.is_symlink()
    assert "how_many_orders" in real.read_text()
    assert stat.S_IMODE(real.stat().st_mode) == 0o660
    assert (real.stat().st_uid, real.stat().st_gid) == (before.st_uid, before.st_gid)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (FILE.encode("utf-16"), "UTF-16"),
        (b"verified_queries:\n  question: a\n  sql: b\n", "without disturbing it"),
        (b"meta: &all [{question: a, sql: b}]\nverified_queries: *all\n", "without disturbing"),
        (b"meta: &q {question: How many orders, sql: x}\nverified_queries: [*q]", "disturbing"),
    ],
    ids=["utf-16", "no list", "aliased list", "aliased query"],
)
def test_a_file_that_cannot_be_edited_is_left_alone(askdb, path, content, cause):
    path.write_bytes(content)
    assert cause in askdb("chat", stdin="How many\n/verify How many orders\n").err
    assert path.read_bytes() == content


def test_two_processes_lose_nothing(askdb, path):
    chats = [askdb.start("chat") for _ in range(2)]
    for number, chat in enumerate(chats):
        lines = "".join(f"/verify Question {number} {n}\n" for n in range(5))
        chat.stdin.write(f"How many orders?\n{lines}".encode())
        chat.stdin.flush()
    for chat in chats:
        finish(chat)
    assert path.read_text().count('question: "Question') == 10
    assert askdb("check").status == 0
