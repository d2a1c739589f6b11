"""The habits of a small model that askdb corrects, each beside a look-alike that must stay."""

import pytest

from tests.support.model import says
from tests.support.program import make_database

LIBRARY = """
CREATE TABLE readers (id INTEGER PRIMARY KEY, name TEXT, town TEXT, age INT, sex TEXT, status TEXT);
CREATE TABLE books (id INTEGER PRIMARY KEY, title TEXT, genre TEXT, pages INT);
CREATE TABLE loans (id INTEGER PRIMARY KEY, reader_id INTEGER NOT NULL REFERENCES readers (id),
    book_id INTEGER NOT NULL REFERENCES books (id), year INT);
CREATE TABLE staff (id INTEGER PRIMARY KEY, last_name TEXT, title TEXT, country TEXT, phone TEXT,
    grade TEXT, reports_to INT REFERENCES staff (id));
CREATE TABLE order_lines (id INTEGER PRIMARY KEY, book_id INT REFERENCES books (id),
    staff_id INT REFERENCES staff (id), outcome TEXT, refund TEXT, paid_on TEXT, is_void INT);
CREATE TABLE fines (id INTEGER PRIMARY KEY, loan_id INTEGER REFERENCES loans (id), amount INT);
INSERT INTO readers VALUES (1, 'Ana', 'Leeds', 30, 'F', 'open'),
    (2, 'Boris', 'Leeds', 50, 'M', 'open'), (3, 'Cyril', 'York', 70, 'M', 'shut'),
    (4, 'Dora', 'York', 20, 'F', 'open');
INSERT INTO books VALUES (1, 'Dune', 'novel', 600), (2, 'Odes', 'verse', 90),
    (3, 'Emma', 'novel', 400);
INSERT INTO loans VALUES (1, 1, 1, 2024), (2, 1, 2, 2025), (3, 1, 3, 2025), (4, 2, 1, 2025);
INSERT INTO staff VALUES (1, 'Evans', 'Head', 'USA', '555', 'A', NULL),
    (2, 'Frost', 'Clerk', 'Peru', '556', 'B', 1);
INSERT INTO order_lines VALUES (1, 1, 1, 'no show', 'none', NULL, 0),
    (2, 1, 2, 'sent', 'due', '2025-01-01', 1);
INSERT INTO fines VALUES (1, 4, 5);
"""
NAMES = "SELECT name FROM readers"
LOANS = "readers JOIN loans ON loans.reader_id = readers.id"
BOOKS = f"{LOANS} JOIN books ON books.id = loans.book_id"
ORDERED = "books b JOIN order_lines ON book_id = b.id"
BORROWERS = "SELECT reader_id FROM loans"
OLDEST = "age = (SELECT max(age) FROM readers)"

# The question, the model's SQL, the cells of the answer, and words of the assumption.
CORRECTED = [
    ("How many readers are there?", "SELECT count(*) FROM readers WHERE sex = 'F'", "4", "sex"),
    ("What is the total age of readers?", f"SELECT sum(age) FROM {BOOKS}", "170", "JOIN loans"),
    (
        "What is the highest age of readers?",
        "SELECT max(r.age) FROM loans l JOIN readers r ON r.id = l.reader_id",
        "70",
        "JOIN loans",
    ),
    (
        "How many readers are in each town?",
        f"SELECT town, count(loans.reader_id) FROM {LOANS} GROUP BY town",
        "Leeds 2 York 2",
        "JOIN loans",
    ),
    (
        "What is the total of pages?",
        "SELECT sum(pages) FROM books GROUP BY genre;",
        "1090",
        "GROUP BY genre",
    ),
    (
        "Name the readers with loans",
        f"{NAMES} WHERE id NOT IN ({BORROWERS})",
        "Ana Boris",
        "NOT IN became IN",
    ),
    ("How many different towns are there?", "SELECT DISTINCT town FROM readers", "2", "COUNT"),
    (
        "How many readers have more than 2 loans?",
        "SELECT count(*) FROM loans GROUP BY reader_id HAVING count(*) > 2",
        "1",
        "a count of the groups",
    ),
    ("How many readers have loans?", f"SELECT count(*) FROM {LOANS}", "2", "DISTINCT readers.id"),
    ("How many readers have loans?", "SELECT count(*) FROM loans", "2", "DISTINCT loans.reader_id"),
    (
        "Name the readers with more than 2 loans",
        f"{NAMES} GROUP BY name HAVING count(*) > 2",
        "Ana",
        "loans was joined",
    ),
    (
        "Which towns have an average age above 42?",
        "SELECT town FROM readers WHERE age > 42 GROUP BY town",
        "York",
        "HAVING AVG(age) > 42",
    ),
    ("Name the 2 oldest readers", f"{NAMES} WHERE {OLDEST}", "Cyril Boris", "LIMIT 2"),
    (
        "Name the oldest reader in Leeds",
        f"{NAMES} WHERE town = 'Leeds' AND {OLDEST}",
        "Boris",
        "FROM readers WHERE town = 'Leeds')",
    ),
    (
        "Which loans of reader 1 have the latest year?",
        "SELECT id FROM loans l WHERE reader_id = 1 AND l.year = (SELECT max(year) FROM loans)",
        "2 3",
        "MAX(l.year) FROM loans l WHERE reader_id = 1",
    ),
    *(
        ("Name the readers who have no loans in 2024", sql, "Boris Cyril Dora", "NOT IN")
        for sql in (
            f"SELECT name FROM {LOANS} WHERE year <> 2024",
            f"SELECT name FROM {LOANS} WHERE year = 2024",
            f"{NAMES} WHERE id IN ({BORROWERS} WHERE year != 2024)",
        )
    ),
    (
        "How many readers have never had verse books?",
        f"SELECT count(*) FROM {BOOKS} WHERE genre <> 'verse'",
        "3",
        "NOT IN",
    ),
    (
        "Name the readers with loans in both 2024 and 2025",
        f"{NAMES} WHERE id IN ({BORROWERS} WHERE year IN (2024, 2025))",
        "Ana",
        "INTERSECT",
    ),
    (
        "How many readers have loans in both 2024 and 2025?",
        "SELECT count(*) FROM loans WHERE year IN (2024, 2025)",
        "1",
        "INTERSECT",
    ),
    (
        "How many loans does Boris have?",
        "SELECT count(*) FROM loans WHERE reader_id = 1",
        "1",
        "readers.name = 'Boris'",
    ),
    (
        "Name the readers with fines",
        "SELECT name FROM readers JOIN fines ON readers.id = fines.loan_id",
        "Boris",
        "loans was joined",
    ),
    (
        "Which titles contain 'm'?",
        "SELECT title FROM books WHERE title LIKE 'm%'",
        "Emma",
        "'%m%'",
    ),
    ("Name the readers with loans", f"SELECT name FROM {LOANS}", "Ana Boris", "DISTINCT"),
    (
        "Which reader has the most loans? Give the name and id.",
        f"SELECT name, count(*) FROM {LOANS} GROUP BY name ORDER BY count(*) DESC LIMIT 1",
        "Ana 1",
        "readers.id; the column count(*) was left out",
    ),
    (
        "For each reader, how many loans are there?",
        f"SELECT reader_id, count(*) FROM {LOANS} GROUP BY reader_id",
        "Ana 3 Boris 1",
        "reader_id became readers.name",
    ),
    ("List the different genres", "SELECT genre FROM books", "novel verse", "SELECT DISTINCT"),
    ("Name the readers in York", f"{NAMES} WHERE town = 'YORK'", "Cyril Dora", "'York'"),
]

LEFT_ALONE = [
    ("How many women are readers?", "SELECT count(*) FROM readers WHERE sex = 'F'"),
    ("How many readers are there?", "SELECT count(*) FROM readers WHERE status = 'open'"),
    ("What is the highest age of readers who borrowed?", f"SELECT max(age) FROM {LOANS}"),
    ("What is the total of pages by genre?", "SELECT sum(pages) FROM books GROUP BY genre"),
    ("Name the idle readers", f"{NAMES} WHERE id NOT IN ({BORROWERS})"),
    ("How many loans do readers have?", f"SELECT count(*) FROM {LOANS}"),
    (
        "What is the average age of readers above 42 in each town?",
        "SELECT town, avg(age) FROM readers WHERE age > 42 GROUP BY town",
    ),
    ("Name the oldest reader", f"{NAMES} WHERE {OLDEST}"),
    ("Name the readers who do not live in York", f"{NAMES} WHERE town <> 'York'"),
    (
        "Name the readers with loans that are not of 2024",
        f"{NAMES} WHERE id IN ({BORROWERS} WHERE year <> 2024)",
    ),
    ("How many loans does reader 2 have?", "SELECT count(*) FROM loans WHERE reader_id = 2"),
    ("Name the reader of each loan", f"SELECT name FROM {LOANS}"),
    (
        "How many loans are there for each reader id?",
        "SELECT reader_id, count(*) FROM loans GROUP BY reader_id",
    ),
    ("How many staff are in the US?", "SELECT count(*) FROM staff WHERE country = 'USA'"),
    ("How many staff have an A?", "SELECT count(*) FROM staff WHERE grade = 'A'"),
    ("How many order lines are there?", "SELECT count(*) FROM order_lines WHERE is_void = 0"),
    ("Which lines were refunded?", "SELECT id FROM order_lines WHERE refund = 'refunded'"),
    ("Which books have been ordered?", f"SELECT DISTINCT title FROM {ORDERED}"),
    (
        "Who are the top 2 readers?",
        f"SELECT name FROM {LOANS} GROUP BY readers.id ORDER BY count(*) DESC LIMIT 2",
    ),
    ("Name all readers but those with loans", f"{NAMES} WHERE id NOT IN ({BORROWERS})"),
    (
        "Name the readers with all their loans in 2025",
        f"{NAMES} WHERE id NOT IN ({BORROWERS} WHERE year <> 2025)",
    ),
    ("How many reader visits are there?", "SELECT count(*) FROM loans"),
    (
        "Show the phone number of staff with more than 1 order line",
        "SELECT phone FROM staff s JOIN order_lines ON staff_id = s.id GROUP BY s.id"
        " HAVING count(*) > 1",
    ),
    (
        "Count the fines with a total amount over 3 by loan id",
        "SELECT loan_id, count(*) FROM fines WHERE amount > 3 GROUP BY loan_id",
    ),
    (
        "Name the readers who do not live in York with verse books",
        f"SELECT DISTINCT name FROM {BOOKS} WHERE town <> 'York' AND genre = 'verse'",
    ),
    *(
        (question, f"SELECT DISTINCT name FROM {BOOKS} WHERE genre <> 'verse'")
        for question in (
            "Name the readers who had anything except verse",
            "Name the readers with books that do not count as verse",
        )
    ),
    (
        "Which books had a no show?",
        f"SELECT DISTINCT title FROM {ORDERED} WHERE outcome = 'no show'",
    ),
    (
        "Which books have order lines with no staff?",
        f"SELECT DISTINCT title FROM {ORDERED} WHERE staff_id IS NULL",
    ),
    (
        "Show both the book id and the year for readers 1 and 2",
        "SELECT book_id, year FROM loans WHERE reader_id IN (1, 2)",
    ),
    (
        "Which loans contain the book Dune?",
        "SELECT l.id FROM loans l JOIN books b ON b.id = l.book_id WHERE title LIKE 'Dune'",
    ),
    *(
        (question, f"{NAMES} WHERE name = 'York'")
        for question in ("Which readers are named York?", "有没有名字叫York的读者？")
    ),
    ("Is there a book called Boris?", "SELECT title FROM books WHERE title = 'Boris'"),
    ("Name the readers in the town Boris", f"{NAMES} WHERE town = 'Boris'"),
    ("Who reports to Evans?", "SELECT last_name FROM staff WHERE reports_to = 1"),
    (
        "Who reports to the Head?",
        "SELECT s.last_name FROM staff s JOIN staff b ON b.id = s.reports_to"
        " WHERE b.title = 'Head'",
    ),
    ("List the staff", "SELECT id FROM staff"),
    (
        "List the pages of books with loans",
        "SELECT pages FROM books b JOIN loans ON loans.book_id = b.id",
    ),
]


@pytest.fixture
def ask(askdb, model):
    path = make_database(askdb.folder / "library.db", LIBRARY)

    def run(question, sql):
        model.script(*[says(sql)] * 4, says("So."))
        flags = ("--db", path, "--mode", "direct", "--model", "tiny-1.5b", "--json")
        return askdb("ask", *flags, question).json

    return run


@pytest.mark.parametrize(("question", "sql", "cells", "told"), CORRECTED)
def test_a_habit_is_corrected_and_told(ask, question, sql, cells, told):
    answer = ask(question, sql)
    query = answer["queries"][0]
    assert [str(cell) for row in query["rows"] for cell in row] == cells.split(), query["sql"]
    assert told in " ".join(answer["assumptions"])


@pytest.mark.parametrize(("question", "sql"), LEFT_ALONE)
def test_what_may_be_meant_stays(ask, question, sql):
    assert ask(question, sql)["queries"][0]["sql"] == sql


def test_namesakes_keep_their_own_groups(ask):
    sql = f"SELECT reader_id, count(*) FROM {LOANS} GROUP BY 1"
    answer = ask("For each reader, how many loans are there?", sql)
    assert answer["queries"][0]["sql"].endswith("GROUP BY reader_id, readers.name")


@pytest.mark.parametrize(
    ("question", "sql"),
    [
        ("Which order lines are not paid?", "SELECT id FROM order_lines WHERE paid_on IS NULL"),
        ("How many staff are in the US?", "SELECT count(*) users FROM staff WHERE country = 'USA'"),
    ],
)
def test_a_right_statement_is_not_doubted(ask, question, sql):
    assert [warning["code"] for warning in ask(question, sql)["warnings"]].count("may_not_fit") == 0


def test_a_filter_stays_where_the_business_has_rules(askdb, ask):
    (askdb.folder / "metrics.yaml").write_text("rules:\n  - Leave out the men.\n")
    sql = "SELECT count(*) FROM readers WHERE sex = 'F'"
    assert ask("How many readers are there?", sql)["queries"][0]["sql"] == sql
