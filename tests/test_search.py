"""`askdb tables --search`, on words and keys."""

import random

import pytest

from tests.support.ollama import Ollama
from tests.support.program import make_database

COMPANY = """
CREATE TABLE students (id integer PRIMARY KEY, surname text, passwordHash text);
CREATE TABLE courses (id integer PRIMARY KEY, title text);
CREATE TABLE x17 (a REFERENCES students, b REFERENCES COURSES);
CREATE TABLE dim_supplier (id, legal_form);
CREATE TABLE f9 (main_supplier_key, qty);
CREATE TABLE "HTTPRequestLog" (statusCode, "Durée");
CREATE TABLE lineitem (discount);
CREATE TABLE countrylanguage (official);
CREATE TABLE cust_master (segment);
CREATE TABLE show (episode);
CREATE TABLE archive (invoice, warehouse, note, stamp);
CREATE TABLE invoices (due);
CREATE TABLE stats (average, total, number);
CREATE TABLE 销售订单 (金额, 日期);
CREATE TABLE 税 (比率);
CREATE TABLE vaults (ssn PRIMARY KEY);
CREATE TABLE z3 (owner REFERENCES vaults (ssn));
"""


@pytest.fixture
def company(askdb, tmp_path):
    askdb.env["ASKDB_DB"] = str(make_database(tmp_path / "company.db", COMPANY))


def search(askdb, text, *flags):
    outcome = askdb("tables", "--json", "--search", text, *flags)
    assert (outcome.status, outcome.err) == (0, "")
    return [table["name"] for table in outcome.json["tables"]]


@pytest.mark.parametrize(
    ("text", "best"),
    [
        ("Which requests failed?", "HTTPRequestLog"),
        ("STATUS CODES", "HTTPRequestLog"),
        ("duree", "HTTPRequestLog"),
        ("ｃｏｕｒｓｅ", "courses"),
        ("How many line items are there?", "lineitem"),
        ("languages", "countrylanguage"),
        ("countries", "countrylanguage"),
        ("our customers", "cust_master"),
        ("show", "show"),
        ("Show the invoice", "invoices"),
        ("the average and total number of discounts", "lineitem"),
        ("上个月的订单金额是多少", "销售订单"),
        ("去年交了多少税", "税"),
    ],
)
def test_finds_a_table_by_any_form_of_its_words(askdb, company, text, best):
    assert search(askdb, text)[0] == best


def test_the_table_that_joins_two_others_comes_with_them(askdb, company):
    found = search(askdb, "surnames by title")
    assert sorted(found) == ["courses", "students", "x17"]


def test_a_column_that_names_a_table_joins_it_without_a_key(askdb, company):
    assert search(askdb, "legal form") == ["dim_supplier", "f9"]


def test_reads_the_descriptions_of_the_metrics_file(askdb, company, tmp_path):
    path = tmp_path / "described.yaml"
    path.write_text("tables:\n  x17:\n    description: Enrolments\n    columns: {b: 所选课程}\n")
    assert search(askdb, "enrolment") == []
    assert search(askdb, "enrolment", "--metrics", path)[0] == "x17"
    assert search(askdb, "有哪些课程", "--metrics", path)[0] == "x17"


def test_hidden_columns_neither_match_nor_join(askdb, company):
    assert search(askdb, "password hash") == []
    assert search(askdb, "vaults") == ["vaults"]
    askdb.env["ASKDB_HIDE_PRESET"] = "none"
    assert search(askdb, "password hash")[0] == "students"
    assert search(askdb, "vaults") == ["vaults", "z3"]


def test_prints_the_best_with_their_columns(askdb, company):
    outcome = askdb("tables", "--search", "course titles", "--limit", 1, "--json")
    columns = [{"name": "id", "type": "INTEGER"}, {"name": "title", "type": "TEXT"}]
    table = {"schema": "main", "name": "courses", "kind": "table", "columns": columns}
    assert outcome.json == {"tables": [table]}
    outcome = askdb("tables", "--search", "course titles", "--limit", 1)
    assert outcome.out == "courses\n  id INTEGER, title TEXT\n"


def test_a_limit_cuts_the_same_order(askdb, tmp_path):
    draw = random.Random(7)
    words = ["red", "green", "blue", "pink", "grey"]
    script = "".join(
        f"CREATE TABLE t{n} ({', '.join(draw.sample(words, draw.randint(1, 4)))});"
        for n in range(60)
    )
    askdb.env["ASKDB_DB"] = str(make_database(tmp_path / "many.db", f"BEGIN; {script} COMMIT"))
    everything = search(askdb, "red, green or blue")
    assert len(everything) > 40
    for limit in (1, 7, 1000):
        assert search(askdb, "red, green or blue", "--limit", limit) == everything[:limit]


def test_says_when_nothing_matches(askdb, company):
    outcome = askdb("tables", "--search", "what is the weather?")
    assert (outcome.status, outcome.out) == (0, "")
    assert "No table matches" in outcome.err


def test_refuses_a_text_that_is_empty_or_too_long(askdb, company):
    askdb("tables", "--search", " ").assert_fails(2, "empty")
    askdb("tables", "--search", "a" * 20001).assert_fails(2, "longer than 20000 bytes")
    assert search(askdb, "invoices " + "a" * 19991)[0] == "invoices"
    outcome = askdb("tables", "--json", "--search", "")
    assert (outcome.json["tables"], outcome.json["error"]["code"]) == ([], "config")


def test_any_text_is_only_words(askdb, company):
    pieces = [*"aZ9_ '\"%\\订ひカİß\u0301\u200d\ufdfa😀", "IDs", "; DROP TABLE x17"]
    pieces = [piece.encode() for piece in pieces] + [b"\xff", b"\xe8\xae"]
    for seed in range(10):
        noise = b"".join(random.Random(seed).choices(pieces, k=300))
        assert "invoices" in search(askdb, b"invoices " + noise)


def test_asks_and_fetches_nothing_without_an_embedding_model(askdb, company):
    with Ollama() as ollama:
        askdb.env["OLLAMA_HOST"] = ollama.origin
        assert search(askdb, "invoices")[0] == "invoices"
    assert ollama.requests == []


def test_reads_comments_and_schemas(askdb, postgres):
    database = postgres.create("""
        CREATE TABLE t1 (a int); COMMENT ON TABLE t1 IS 'Parcels that were shipped';
        CREATE TABLE t2 (a int); COMMENT ON COLUMN t2.a IS '客户的退款原因';
        CREATE TABLE t3 (api_key text); COMMENT ON COLUMN t3.api_key IS 'For the gateway';
        CREATE SCHEMA clinic; CREATE TABLE clinic.people (a int); CREATE TABLE clinic.wards (a int);
        CREATE SCHEMA zoo; CREATE TABLE zoo.people (a int); CREATE TABLE zoo.cages (a int);
    """)
    askdb.env["ASKDB_DB"] = database.url

    def find(text):
        tables = askdb("tables", "--json", "--search", text).json["tables"]
        return [f"{table['schema']}.{table['name']}" for table in tables]

    assert find("shipping a parcel")[0] == "public.t1"
    assert find("为什么退款")[0] == "public.t2"
    assert find("gateway") == []
    assert find("people at the zoo")[0] == "zoo.people"
    assert sorted(find("people and cages")[:2]) == ["zoo.cages", "zoo.people"]
