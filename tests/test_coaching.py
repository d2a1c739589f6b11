"""What askdb does for a small model, and voting."""

import pytest

from tests.support.model import says
from tests.support.program import make_database

COUNT = "SELECT count(*) FROM products"
IN_GERMANY = "SELECT count(*) FROM customers WHERE country = 'Germany'"


@pytest.fixture
def ask(askdb, model):
    def run(question, *statements, name="tiny-1.5b", **env):
        model.script(*map(says, statements), says("So."))
        flags = ("--mode", "direct", "--model", name, "--json")
        return askdb("ask", *flags, question, env=env).json

    return run


def misfits(answer):
    return [item["message"] for item in answer["warnings"] if item["code"] == "may_not_fit"]


@pytest.mark.parametrize(
    ("name", "is_coached"),
    [
        ("qwen2.5-coder:1.5b", True),
        ("SmolLM2-360M-Instruct", True),
        ("llama3.2:3b", True),
        ("qwen3-30b-a3b", False),
        ("llama-13b", False),
        ("qwen-turbo-1m", False),
        ("gpt-5.4-mini", False),
    ],
)
def test_only_a_small_model_is_coached(ask, model, name, is_coached):
    ask("How many products are there?", COUNT, name=name)
    assert ("CREATE TABLE products" in model.last_told(0)) == is_coached


def test_the_setting_overrides_the_name(ask, model):
    ask("How many products are there?", COUNT, ASKDB_COACH="false")
    ask("How many products are there?", COUNT, name="large", ASKDB_COACH="true")
    assert ["CREATE TABLE" in model.last_told(index) for index in (0, 2)] == [False, True]


def test_the_question_s_tables_come_with_the_joins_between_them(ask, model):
    ask("Which customers bought products?", "SELECT name FROM customers")
    told = model.last_told(0)
    assert "order_items.product_id = products.id" in told
    assert "orders.customer_id = customers.id" in told
    assert "refunds" not in told


def test_the_date_is_told_only_for_a_question_about_time(ask, model):
    ask("How many products are there?", COUNT)
    assert "Today" not in str(model.requests[0].json)
    ask("How many orders came last month?", "SELECT count(*) FROM orders")
    assert "Today is" in model.last_told(2)


def test_an_order_to_change_data_keeps_the_instruction_to_refuse(ask, model):
    assert ask("Delete all the products", "I cannot do that.")["status"] == "declined"
    assert "say that you cannot" in str(model.requests[0].json)


def test_a_statement_that_fits_costs_two_calls(ask):
    answer = ask("How many customers are in Germany?", IN_GERMANY)
    assert (answer["usage"]["model_calls"], answer["warnings"]) == (2, [])


@pytest.mark.parametrize(
    ("question", "sql", "finding"),
    [
        ("How many loyal customers are there?", IN_GERMANY, "which the question does not name"),
        ("How many customers are in Germany?", "SELECT count(*) FROM customers", '"Germany"'),
        ("List the products with a price over 50.", "SELECT name, price FROM products", '"50"'),
        ("What is the average price?", "SELECT max(price) FROM products", "an average"),
        ("Which product has the highest price?", "SELECT name, price FROM products", "the top"),
        ("Which customers have no orders?", "SELECT name FROM customers", "left out"),
        ("How many customers are there?", "SELECT name FROM customers", "a count"),
        ("List the prices in descending order.", "SELECT price FROM products ORDER BY 1", "order"),
        ("Total of orders per month?", "SELECT sum(total) FROM orders", "each period"),
        ("Show the name and worth of products.", "SELECT name FROM products", "more columns"),
    ],
)
def test_a_misfit_that_stays_is_told(ask, question, sql, finding):
    answer = ask(question, *[sql] * 4)
    assert any(finding in message for message in misfits(answer)), answer["warnings"]
    assert "may not be what you asked" in answer["answer"]
    assert answer["usage"]["model_calls"] == 5


@pytest.mark.parametrize(
    ("question", "sql"),
    [
        ("How many German customers are there?", IN_GERMANY),
        ("Which products have a price of at least 3?", "SELECT name FROM products WHERE price > 2"),
        ("德国有多少客户？", IN_GERMANY),
        (
            "List the products from the cheapest to the dearest.",
            "SELECT name FROM products ORDER BY price",
        ),
    ],
)
def test_other_words_for_the_same_thing_are_no_misfit(ask, question, sql):
    assert misfits(ask(question, sql, sql, sql)) == []


def test_a_better_statement_replaces_a_doubted_one(ask, model):
    answer = ask("How many customers are in Germany?", "SELECT count(*) FROM customers", IN_GERMANY)
    assert [query["sql"] for query in answer["queries"]] == [IN_GERMANY]
    assert "must filter on customers.country = 'Germany'" in model.last_told(1)
    assert answer["warnings"] == []


def test_a_worse_or_broken_statement_does_not(ask):
    first = "SELECT max(price) FROM products"
    answer = ask("What is the average price?", first, "SELECT name FROM products", "SELECT nope")
    assert (answer["status"], answer["queries"][0]["sql"]) == ("answered", first)


def test_a_value_that_no_row_has_is_not_traded_for_an_answer(ask):
    absent = "SELECT name FROM customers WHERE country = 'atlantis'"
    answer = ask("Name the customers in atlantis", absent, "SELECT name FROM customers", absent)
    assert answer["queries"][0]["rows"] == []


def test_a_reply_that_runs_on_is_not_shown_to_the_model_again(askdb, model):
    model.script(says("SELECT 1 + " * 50, finish="length"), says(COUNT), says("So."))
    flags = ("--mode", "direct", "--model", "tiny-1b", "--json")
    assert askdb("ask", *flags, "How many products?").json["queries"][0]["rows"] == [[20]]
    assert "1 + " not in str(model.requests[1].json)


@pytest.mark.parametrize(
    ("question", "written", "run"),
    [
        (
            "List the names of products, sorted by price.",
            "SELECT name, price FROM products ORDER BY 2",
            "SELECT name FROM products ORDER BY price",
        ),
        (
            "Which country has the most customers?",
            "SELECT country, count(*) n FROM customers GROUP BY country ORDER BY n DESC LIMIT 1",
            "SELECT country FROM customers GROUP BY country ORDER BY count(*) DESC LIMIT 1",
        ),
        (
            "Which 5 countries have the most customers?",
            "SELECT country, count(*) n FROM customers GROUP BY 1 ORDER BY n DESC LIMIT 5",
            None,
        ),
        (
            "List the names of products, sorted by price.",
            "SELECT name, id, price - 1 AS net FROM products ORDER BY -net",
            "SELECT name, price - 1 AS net FROM products ORDER BY -(price - 1)",
        ),
        (
            "Which category has the lowest price?",
            "SELECT DISTINCT category, price FROM products ORDER BY price LIMIT 1",
            "SELECT category FROM products ORDER BY price LIMIT 1",
        ),
        (
            "Name the dearest in categories with several products.",
            "SELECT name, max(price) FROM products GROUP BY category HAVING count(*) > 1",
            None,
        ),
        pytest.param(
            f"List the names of products {'so very ' * 100}and their prices.",
            "SELECT name, price FROM products",
            None,
            id="a long question",
        ),
        ("Show the name and worth of products.", "SELECT name, price FROM products", None),
        (
            "What are the different categories?",
            "SELECT category FROM products",
            "SELECT DISTINCT category FROM products",
        ),
    ],
)
def test_the_columns_are_those_that_were_asked_for(ask, question, written, run):
    assert ask(question, *[written] * 4)["queries"][0]["sql"] == (run or written)


@pytest.mark.parametrize("test", ["country = 'GERMANY'", "name = 'Germany'"])
def test_a_value_is_sought_where_and_as_it_is_stored(ask, test):
    answer = ask(
        "How many customers are in Germany?", f"SELECT count(*) FROM customers WHERE {test}"
    )
    assert (answer["queries"][0]["rows"], answer["usage"]["model_calls"]) == ([[87]], 2)


CLUB = """
CREATE TABLE players (id INTEGER PRIMARY KEY, name TEXT, is_active TEXT, level TEXT);
CREATE TABLE games (id INTEGER PRIMARY KEY, player_id INTEGER REFERENCES players (id), year INT);
INSERT INTO players VALUES (1, 'Ana', 'T', 'low'), (2, 'Bo', 'F', 'low'), (3, 'Cy', 'F', 'high');
INSERT INTO games VALUES (1, 1, 2024), (2, 1, 2025), (3, 2, 2025);
"""
NAMES = "SELECT name FROM players"
WITH_GAMES = f"{NAMES} JOIN games ON games.player_id = players.id"


@pytest.mark.parametrize(
    ("question", "sql", "names", "told"),
    [
        ("Which players are active?", f"{NAMES} WHERE is_active = 'Yes'", "Ana", "= 'T'"),
        ("Which players are active?", f"{NAMES} WHERE is_active = TRUE", "Ana", "= 'T'"),
        ("List the players", f"{NAMES} WHERE level = 'Level' AND id > 0", "Ana Bo Cy", "left out"),
        ("Which players have no games?", f"{WITH_GAMES} WHERE games.id IS NULL", "Cy", "LEFT JOIN"),
        (
            "Which players have no games?",
            f"{NAMES} WHERE id NOT IN (SELECT player_id FROM games WHERE id IS NULL)",
            "Cy",
            "id IS NULL was left out",
        ),
        *(
            ("Which players had games in both 2024 and 2025?", sql, "Ana", "INTERSECT")
            for sql in (
                f"{WITH_GAMES} WHERE year IN (2024, 2025)",
                f"{WITH_GAMES} WHERE year = 2024 AND year = 2025;",
                f"{WITH_GAMES} WHERE (year = 2024 OR year = 2025)",
            )
        ),
        # No player has two levels, so each of the two is meant.
        (
            "List both low and high players",
            f"{NAMES} WHERE level IN ('low', 'high')",
            "Ana Bo Cy",
            "",
        ),
        ("Which players are of level Pro?", f"{NAMES} WHERE level = 'Pro'", "", ""),
    ],
)
def test_a_condition_that_no_row_can_meet(askdb, ask, question, sql, names, told):
    path = make_database(askdb.folder / "club.db", CLUB)
    answer = ask(question, *[sql] * 4, ASKDB_DB=str(path))
    assert [name for (name,) in answer["queries"][0]["rows"]] == names.split()
    assumptions = " ".join(answer.get("assumptions", []))
    assert told in assumptions
    assert bool(told) == bool(assumptions)


PARCELS = """
CREATE TABLE depots (id INTEGER PRIMARY KEY, town TEXT);
CREATE TABLE parcels (id INTEGER PRIMARY KEY, depot_id INTEGER REFERENCES depots (id),
    home_country TEXT, target_country TEXT, refund_status TEXT, is_insured TEXT);
INSERT INTO depots VALUES (1, 'Ayr'), (2, 'Bath');
INSERT INTO parcels VALUES (1, 1, 'Peru', 'Chile', 'none', 'T'), (2, 2, 'Peru', 'Cuba', 'due', 'F');
"""


@pytest.mark.parametrize(
    ("question", "rest"),
    [
        ("Which parcels were refunded?", "WHERE refund_status = 'refunded'"),
        ("Which parcels are insured?", "WHERE is_insured = 'insured'"),
        ("Which parcels came from Chile?", "WHERE home_country = 'Chile'"),
        (
            "List the parcels of both Ayr and Bath",
            "JOIN depots d ON d.id = p.depot_id WHERE town IN ('Ayr', 'Bath')",
        ),
    ],
)
def test_a_condition_that_may_be_meant_stays(askdb, ask, question, rest):
    path = make_database(askdb.folder / "parcels.db", PARCELS)
    sql = f"SELECT p.id FROM parcels p {rest}"
    assert ask(question, *[sql] * 4, ASKDB_DB=str(path))["queries"][0]["sql"] == sql


def test_the_second_try_reads_only_the_question_s_tables(ask, model):
    ask("How many products are there?", "SELECT nope", "SELECT nada", COUNT)
    assert ["refunds" in str(sent.json) for sent in model.requests[:3]] == [True, False, True]


def test_votes_go_to_the_rows_and_not_to_the_text(ask):
    others = ("SELECT count(id) FROM products", "SELECT count(name) AS n FROM products")
    answer = ask("How many?", "SELECT 1", *others, name="large", ASKDB_VOTES="3")
    assert (answer["queries"][0]["rows"], answer["usage"]["model_calls"]) == ([[20]], 4)
    assert misfits(answer) == []


def test_the_user_s_edit_is_not_outvoted(askdb, model):
    model.script(says("SELECT 1"), says("So."))
    flags = ("--mode", "direct", "--approve", "--json")
    outcome = askdb("ask", *flags, "How many?", stdin="e\nSELECT 2\n", env={"ASKDB_VOTES": "3"})
    assert (outcome.json["queries"][0]["rows"], len(model.requests)) == ([[2]], 2)


def test_votes_that_all_differ_are_told(ask):
    answer = ask("How many?", "SELECT 1", "SELECT 2", name="large", ASKDB_VOTES="2")
    assert answer["queries"][0]["rows"] == [[1]]
    assert misfits(answer) == ["The model wrote 2 queries, and no other gave these rows."]
