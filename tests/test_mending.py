"""askdb's own corrections of a statement that fails on a name."""

import json
import random
import re

import pytest

from tests.support.model import runs, says
from tests.support.program import make_database

LIBRARY = """
CREATE TABLE towns (id INTEGER PRIMARY KEY, town_name TEXT, region TEXT);
CREATE TABLE members (id INTEGER PRIMARY KEY, first_name TEXT, last_name TEXT, password TEXT,
    town_id INTEGER REFERENCES towns (id));
CREATE TABLE books (id INTEGER PRIMARY KEY, name TEXT, pages INTEGER, shipped_at TEXT);
CREATE TABLE loans (id INTEGER PRIMARY KEY, member_id INTEGER REFERENCES members (id),
    book_id INTEGER REFERENCES books (id), fee INTEGER, lent_on DATE);
CREATE TABLE reviews (id INTEGER PRIMARY KEY, book_id INTEGER REFERENCES books (id), stars INTEGER);
CREATE TABLE transfers (id INTEGER PRIMARY KEY, from_town INTEGER REFERENCES towns (id),
    to_town INTEGER REFERENCES towns (id), crates INTEGER);
CREATE TABLE town_halls (id INTEGER PRIMARY KEY, seats INTEGER, opened TEXT);
INSERT INTO town_halls VALUES (1, 90, '03/04/2025');
INSERT INTO towns VALUES (1, 'Ayr', 'North'), (2, 'Bath', 'South');
INSERT INTO members VALUES (1, 'Ana', 'Ek', 'x', 1), (2, 'Bo', 'Li', 'y', NULL);
INSERT INTO books VALUES (1, 'Dune', 400, NULL), (2, 'Emma', 300, NULL);
INSERT INTO loans VALUES (1, 1, 1, 5, '2025-03-01'), (2, 2, 1, 7, '2026-01-02');
INSERT INTO reviews VALUES (1, 1, 5), (2, 1, 4);
INSERT INTO transfers VALUES (1, 1, 2, 3);
"""


@pytest.fixture
def ask(askdb, model):
    path = make_database(askdb.folder / "library.db", LIBRARY)

    def run(sql, *flags, **env):
        model.script(says(sql), says("So."))
        env = {"ASKDB_MAX_REPAIRS": "0", **env}
        return askdb("ask", "--db", path, "--mode", "direct", "--json", *flags, "What?", env=env)

    return run


@pytest.mark.parametrize(
    ("sql", "rows", "told"),
    [
        ("SELECT count(*) FROM Book", [[2]], "Book became books"),
        ("SELECT max(book.pages) FROM book", [[400]], "book.pages became books.pages"),
        ("SELECT book_name FROM books WHERE id = 1", [["Dune"]], "became books.name"),
        ("SELECT name FROM towns WHERE id = 2", [["Bath"]], "became towns.town_name"),
        ("SELECT FirstName FROM members WHERE id = 1", [["Ana"]], "became members.first_name"),
        ("SELECT max(books.pages) FROM books b", [[400]], "became books.pages"),
        ("SELECT max(l.pages) FROM loans l JOIN books b ON b.id = l.book_id", [[400]], "l.pages"),
        ("SELECT id FROM loans WHERE last_name = 'Li'", [[2]], "members was joined"),
        ("SELECT fee FROM loans WHERE towns.region = 'North'", [[5]], "towns was joined"),
        ("SELECT sum(fee) FROM books WHERE name = 'Dune'", [[12]], "loans was joined"),
        ("SELECT book_id FROM loans WHERE fee > 1 AND count(*) > 1", [[1]], "HAVING count(*) > 1"),
        ("SELECT book_id FROM loans WHERE sum(fee) > 9 GROUP BY 1", [[1]], "became HAVING"),
        ("SELECT name FROM books ORDER BY sum(fee) DESC LIMIT 1", [["Dune"]], "GROUP BY name"),
        # A member without a town stays.
        ("SELECT first_name, region FROM members", [["Ana", "North"], ["Bo", None]], "joined"),
        ("SELECT region, id FROM members WHERE FirstName = 'Bo'", [[None, 2]], "joined"),
        ("SELECT first_name FROM members WHERE region IS NULL", [["Bo"]], "joined"),
        ("SELECT id FROM members WHERE region = 'North' OR id = 2", [[1], [2]], "joined"),
        ("SELECT name FROM books WHERE stars IS NULL", [["Emma"]], "joined"),
        (
            "SELECT b.name FROM members m JOIN books b ON m.book_id = b.id WHERE m.id = 2",
            [["Dune"]],
            "loans was joined",
        ),
        (
            "SELECT max(fee) FROM books b JOIN loans l ON b.book_number = l.book_id",
            [[7]],
            "became b.id = l.book_id",
        ),
    ],
)
def test_one_reading_is_taken_and_told(ask, sql, rows, told):
    answer = ask(sql).json
    assert (answer["queries"][0]["rows"], answer["usage"]["model_calls"]) == (rows, 2)
    assert told in answer["assumptions"][0]
    assert told in answer["answer"]


@pytest.mark.parametrize(
    ("sql", "rows"),
    [
        ("SELECT fee FROM loans WHERE YEAR(lent_on) = 2026", [[7]]),
        ("SELECT fee FROM loans WHERE EXTRACT(MONTH FROM lent_on) = '3'", [[5]]),
        ("SELECT max(book_id) FROM loans l JOIN reviews r ON l.book_id = r.book_id", [[1]]),
    ],
)
def test_what_cannot_change_the_meaning_needs_no_telling(ask, sql, rows):
    answer = ask(sql).json
    assert (answer["queries"][0]["rows"], answer.get("assumptions", [])) == (rows, [])


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT name FROM members",
        "SELECT m.name FROM members m JOIN loans l ON l.member_id = m.id"
        " JOIN books b ON b.id = l.book_id",
        "SELECT region FROM transfers",
        "SELECT stars FROM loans",
        "SELECT count(*) FROM books WHERE stars > 3",
        "SELECT * FROM loans WHERE last_name = 'Li'",
        "SELECT id FROM loans JOIN books ON books.id = loans.book_id",
        "SELECT max(book_id) FROM loans l LEFT JOIN reviews r ON l.book_id = r.book_id",
        "SELECT shipping_at FROM books",
        "SELECT page_count FROM books",
        "SELECT book_id FROM loans WHERE fee > 6 OR count(*) > 1",
        "SELECT pagse FROM books",
        "SELECT member_password FROM members",
        "SELECT fee FROM loans WHERE password = 'x'",
        "SELECT book_name, nothing_like_it FROM books",
        "SELECT crates FROM transfers t JOIN towns w ON t.town_id = w.id",
        "SELECT name FROM books WHERE pages > avg(pages)",
        "SELECT name FROM books WHERE pages = max(pages)",
        "SELECT sum(pages) FROM books WHERE stars > 3",
        "SELECT count(1) FROM books WHERE stars > 3",
        "SELECT sum(fee), sum(stars) FROM books",
        "SELECT m.id FROM members m, loans l WHERE m.fee = l.fee",
        "SELECT name FROM books WHERE EXISTS (SELECT 1 FROM loans WHERE book_id = BookId)",
        "SELECT id FROM books WHERE EXISTS (SELECT 1 FROM loans WHERE fee * 70 > Page)",
        "SELECT fee * 2 AS pages FROM loans WHERE pages > 12 AND shipped_at IS NULL",
        "SELECT b.name FROM members m RIGHT JOIN books b ON m.book_id = b.id",
        "SELECT town_id FROM town_halls",
        "SELECT YEAR(seats) FROM town_halls",
        "SELECT id FROM town_halls WHERE YEAR(opened) = 2025",
    ],
)
def test_with_two_readings_or_none_the_error_stands(ask, sql):
    answer = ask(sql).json
    assert (answer["status"], answer["queries"]) == ("failed", [])


def test_a_table_that_may_not_be_read_is_not_joined(ask):
    answer = ask("SELECT fee FROM loans WHERE last_name = 'Li'", ASKDB_DENY_TABLES="members").json
    assert answer["status"] == "failed"
    assert "members" not in answer["error"]["message"]


def test_a_hidden_key_is_not_joined_on_or_named(ask, model):
    sql = "SELECT fee FROM loans WHERE last_name = 'Li'"
    outcome = ask(sql, ASKDB_HIDE_COLUMNS="loans.member_id", ASKDB_MAX_REPAIRS="1")
    assert "no such column: last_name" in model.last_told(1)
    assert "member_id" not in outcome.out + json.dumps([sent.json for sent in model.requests])


def test_it_can_be_turned_off(ask):
    assert "no such table" in ask("SELECT 1 FROM Book", ASKDB_MEND="false").json["error"]["message"]


def test_a_model_with_tools_is_told_what_ran(askdb, model):
    model.script(runs("SELECT count(*) FROM product"), says("Twenty."))
    assert askdb("ask", "--json", "How many?").json["queries"][0]["rows"] == [[20]]
    assert "ran as:\nSELECT count(*) FROM products" in model.last_told()


def test_the_user_s_own_sql_is_left_alone(askdb):
    assert askdb("sql", "--db", "demo", "SELECT count(*) FROM product").status == 1


@pytest.mark.parametrize("engine", ["postgres", "mysql"])
def test_other_engines(askdb, model, servers, engine):
    server = servers(engine)
    model.script(runs("SELECT total FROM `order` WHERE customer_name = 'Bo'"), says("So."))
    if engine == "postgres":
        model.script(runs("SELECT total FROM \"order\" WHERE customer_name = 'Bo'"), says("So."))
    answer = askdb("ask", "--db", server.create(server.shop).url, "--json", "What?").json
    assert answer["queries"][0]["rows"] == [[30]]


def test_postgres_names_get_their_quotes(askdb, model, postgres):
    shop = postgres.create('CREATE TABLE "Album" ("AlbumId" int); INSERT INTO "Album" VALUES (4)')
    model.script(runs("SELECT Album.AlbumId FROM Album"), says("So."))
    answer = askdb("ask", "--db", shop.url, "--json", "What?").json
    assert answer["queries"][0]["sql"] == 'SELECT "Album"."AlbumId" FROM "Album"'


def test_an_example_for_the_model_is_not_run(askdb, model, postgres):
    shop = postgres.create("CREATE TABLE t (condition bool, a int, b int)")
    model.script(runs("SELECT IIF(a > 1, 7, 8) FROM t"), runs("SELECT 1"), says("So."))
    answer = askdb("ask", "--db", shop.url, "--json", "What?").json
    assert [query["sql"] for query in answer["queries"]] == ["SELECT 1"]


def test_scrambled_statements_end_cleanly_and_show_no_hidden_value(askdb, model):
    """Also the property test of the coach's checks, which read the same statements."""
    chance = random.Random(9)
    path = make_database(askdb.folder / "library.db", LIBRARY.replace("'x'", "'SECRET'"))
    names = [*sorted(set(re.findall(r"\b[a-z][a-z_]+\b", LIBRARY))), "book", "m.name", "1", "*"]
    frames = [
        "SELECT _, _ FROM _ WHERE _ = 'Li' ORDER BY _ LIMIT 1",
        "SELECT _, count(*) AS n FROM _ m LEFT JOIN _ b ON m._ = b._ GROUP BY 1 ORDER BY n",
        "SELECT _ FROM _ WHERE _ IN (SELECT _ FROM _) UNION SELECT max(_) FROM _",
        "WITH w AS (SELECT _ FROM _) SELECT _._ FROM w, _ JOIN _ USING (_)",
        "SELECT DISTINCT _, _ FROM (SELECT * FROM _) RIGHT JOIN _ ON _ = _ WHERE _ > avg(_)",
    ]
    tables = re.findall(r"TABLE (\w+)", LIBRARY)

    def fill(match):
        return match[1] + chance.choice(tables) if match[1] else chance.choice(names)

    statements = [re.sub(r"(FROM |JOIN )?_", fill, chance.choice(frames)) for _ in range(400)]
    model.script(*map(says, statements))
    questions = [
        f"Which {chance.choice(names)} has the most {chance.choice(names)}, and what is its name?"
        for _ in range(100)
    ]
    env = {"ASKDB_COACH": "true", "ASKDB_STORE": "off"}
    flags = ("--db", path, "--mode", "direct", "--json")
    outcome = askdb("chat", *flags, stdin="\n".join(questions), env=env)
    assert len(outcome.lines) == len(questions)
    assert {"answered", "failed"} <= {answer["status"] for answer in outcome.lines}
    assert "SECRET" not in outcome.out + json.dumps([sent.json for sent in model.requests])
