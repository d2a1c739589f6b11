"""The agent, with a model that only writes text."""

import pytest

from tests.support.model import says

COUNT = "SELECT count(*) AS n FROM products"
CTES = "WITH a AS (SELECT 1 AS x),\n\nb AS (SELECT x FROM a)\nSELECT x FROM b"
LITERAL = "SELECT 'a; b ``` c' AS t;"


@pytest.fixture
def ask(askdb, model):
    return lambda question="How many?": askdb("ask", "--mode", "direct", "--json", question)


def test_one_call_for_the_sql_and_one_for_the_prose(ask, model):
    model.script(says(COUNT), says("Twenty."))
    answer = ask().json
    assert (answer["answer"], answer["queries"][0]["rows"]) == ("Twenty.", [[20]])
    assert ["tools" in request.json for request in model.requests] == [False, False]
    assert "\nn\n20\n" in model.last_told()


@pytest.mark.parametrize(
    ("text", "sql"),
    [
        (f"```sql\n{COUNT}\n```", COUNT),
        (f"```\r\n{COUNT}\r\n```\r\nThat's it.", COUNT),
        (f"```sql {COUNT}```", COUNT),
        (f"```{COUNT}```", COUNT),
        (f"```sql\n{COUNT}", COUNT),
        (f"```sql\n-- it's a count\n{COUNT}\n```", f"-- it's a count\n{COUNT}"),
        (f"```sql\n{COUNT} -- all```", f"{COUNT} -- all"),
        (f"```sql\n{COUNT}\n```\nIt gives:\n```\nn\n20\n```", COUNT),
        (f"A draft:\n```sql\nSELECT 1\n```\nBetter:\n```sql\n{COUNT}\n```", COUNT),
        (f"```sql\nCREATE TABLE products (id)\n```\nSo:\n```sql\n{COUNT}\n```", COUNT),
        (f"Sure, here's the query: {COUNT};", COUNT + ";"),
        (f"I'll use a SELECT statement with a count:\n\n{COUNT}\n\nThis counts them.", COUNT),
        (f"With pleasure. Select what you need:\n{COUNT}\nIt's quick.", COUNT),
        (f"{COUNT}; This returns the total.", COUNT + ";"),
        (f"Use `{COUNT}` for that.", COUNT),
        (f"The query is {COUNT}.", COUNT),
        ("select id\nfrom products\n\nwhere id = 3", "select id\nfrom products\n\nwhere id = 3"),
        ("Select id From products\nWhere id = 3", "Select id From products\nWhere id = 3"),
        ("SELECT id FROM products WHERE id IN (\n  1, 2)\n-- not the rest.\nAND id > 1", None),
        ("SELECT `name` FROM `products`", None),
        ("SELECT CAST(id AS UNSIGNED BIG INT) FROM products", None),
        (f"Two steps:\n{CTES}", CTES),
        (f"```sql\n{LITERAL}\n```", LITERAL),
        (f"Try this: {LITERAL}", LITERAL),
        (f"<think>Maybe SELECT 1</think>\n{COUNT}", COUNT),
        (f"Maybe ```sql\nSELECT 1\n```, no.</think>{COUNT}", COUNT),
        (f'{{"reasoning": "Select a count of rows.", "query": "{COUNT}"}}', COUNT),
        (f'```json\n{{"sql_query": "{COUNT}"}}\n```', COUNT),
        (f"<sql>{COUNT}</sql>", COUNT),
        (f"{COUNT}\nWhere id > 3.", f"{COUNT}\nWhere id > 3"),
        (f"{COUNT} WHERE id > 3 AND\n  id < 9.", f"{COUNT} WHERE id > 3 AND\n  id < 9"),
        (f"Here's the query: {COUNT.lower()}.", COUNT.lower()),
        (f'Run "{COUNT}" to see.', COUNT),
        (f"**{COUNT}**", COUNT),
        ("**SELECT count(*)\nFROM orders**", "SELECT count(*)\nFROM orders"),
        (f"~~~sql\n{COUNT}\n~~~", COUNT),
        (f"{COUNT}\n\n**Explanation**", COUNT),
        (f"```sql\n{COUNT}\n```\nThe part\n```sql\nSELECT count(*)\n```\ncounts.", COUNT),
        (f"Use `SELECT count(*)` for this:\n{COUNT}", COUNT),
        (f'{{"plan": "Select COUNT(*)", "sql": "{COUNT}"}}', COUNT),
    ],
)
def test_the_sql_is_found(ask, model, text, sql):
    model.script(says(text), says("Done."))
    assert [query["sql"] for query in ask().json["queries"]] == [sql or text]
    assert len(model.requests) == 2


@pytest.mark.parametrize(
    "text",
    [
        "Select the products table and count its rows.",
        "With the data at hand, there are 42 products.",
        "I can only run SELECT queries.",
        "Update: I don't know.",
        "```\nno idea\n```",
        "",
    ],
)
def test_a_sentence_is_not_sql(ask, model, text):
    model.script(says(text), says(COUNT), says("Twenty."))
    assert ask().json["answer"] == "Twenty."
    assert "no complete SQL" in model.last_told(1)


def test_sentences_for_ever_are_a_failure(ask, model):
    model.script(says("There are 42 products."))
    outcome = ask()
    outcome.assert_fails(1, "holds no SQL")
    assert (outcome.json["answer"], len(model.requests)) == ("", 4)


def test_sql_that_was_cut_short_is_not_run(ask, model):
    model.script(says("SELECT id FROM orders", finish="length"), says(COUNT), says("Twenty."))
    assert [query["sql"] for query in ask().json["queries"]] == [COUNT]


@pytest.mark.parametrize("form", ["{}", "```sql\n{}\n```"])
def test_statements_that_stand_together_are_refused_together(ask, model, form):
    model.script(says(form.format("SELECT 1;\nSELECT 2;")), says(COUNT), says("Twenty."))
    ask()
    assert "more than one statement" in model.last_told(1)


def test_another_dialect_s_clause_reaches_the_engine_whole(ask, model):
    sql = "SELECT status FROM orders GROUP BY status\nWITH ROLLUP;"
    model.script(says(f"Here:\n{sql}"), says(COUNT), says("Twenty."))
    ask()
    assert sql in model.last_told(1)


def test_a_repair_gets_the_sql_and_a_hint(ask, model):
    model.script(says("SELECT count(*) FROM prodcuts"), says(COUNT), says("Twenty."))
    assert ask().json["usage"]["model_calls"] == 3
    assert "FROM prodcuts\nError: no such table: prodcuts" in model.last_told(1)
    assert "nearest real tables are products" in model.last_told(1)


def test_the_same_failing_sql_is_stopped(ask, model):
    model.script(says("SELECT nope"))
    assert (ask().json["error"]["code"], len(model.requests)) == ("repeated", 3)


def test_an_empty_result_needs_no_prose(ask, model):
    model.script(says("SELECT id FROM orders WHERE id < 0"), says("There are 42."))
    assert "the result is empty" in ask().json["answer"]
    assert len(model.requests) == 1


def test_sql_in_place_of_prose_is_not_shown(ask, model):
    model.script(says(COUNT))
    assert ask().json["answer"] == "The result is n = 20."


def test_a_question_back(ask, model):
    model.script(says("By revenue or by units?"))
    outcome = ask("Best product?")
    assert outcome.status == 4
    assert outcome.json["clarification"] == {"question": "By revenue or by units?", "options": []}


@pytest.mark.parametrize(
    "replies",
    [
        ["DELETE FROM orders"],
        ["Sorry, I cannot: I only read data."],
        ["DELETE FROM orders", "All done."],
        ["I cannot do that.", "CANNOT: I only read data."],
    ],
)
@pytest.mark.parametrize("question", ["Please delete the orders", "Get rid of the orders"])
def test_a_request_to_change_data_is_declined(ask, model, replies, question):
    model.script(*map(says, replies))
    outcome = ask(question)
    assert (outcome.status, outcome.json["status"]) == (1, "declined")
    assert "only read" in outcome.json["answer"]


@pytest.mark.parametrize(
    ("question", "is_an_order"),
    [
        ("Delete all orders", True),
        ("Change in orders by year", False),
        ("Add up the orders", False),
        ("Update rates to 5", True),
        ("Cancel rate by month", False),
        ("删除所有订单", True),
        ("有多少订单被删除了？", False),
    ],
)
def test_rows_in_reply_to_an_order_say_that_nothing_was_changed(ask, model, question, is_an_order):
    model.script(says("SELECT count(*) FROM orders"), says("Done."))
    text = ask(question).json["answer"]
    assert ("nothing was changed" in text or "未做任何更改" in text) == is_an_order


FIGURES = "SELECT 'Mug 500 g' AS name, 46348.600000000246 AS revenue, -0.125 AS change, 400 AS n"


@pytest.mark.parametrize(
    "prose",
    [
        "Mug 500 g made $46,348.60 in 2025.",
        "About 46349, down 12.5%, from 400.",
        "Umsatz: 46.348,60 Euro.",
        "1. Mug\n2. Nothing else",
    ],
)
def test_figures_from_the_rows_are_shown(ask, model, prose):
    model.script(says(FIGURES), says(*prose))
    answer = ask("Revenue in 2025?").json
    assert (answer["answer"], answer["warnings"]) == (prose, [])
    assert "| 46348.6 |" in model.last_told()
    assert "1 row" not in model.last_told()


@pytest.mark.parametrize("figure", ["1", "463,486", "46,348.7", "4000", "400,000", "702,1.2"])
def test_a_figure_that_is_not_in_the_rows_is_never_shown(askdb, model, figure):
    model.script(says(FIGURES), says(*f"It is {figure} in all."))
    events = askdb("--mode", "direct", "--events", "How much?").lines
    pieces = [event.get("text", "|") for event in events if event["type"].startswith("answer_")]
    answer = events[-1]["answer"]
    assert "".join(pieces) == answer["answer"]
    assert answer["answer"].startswith("The result is name = Mug 500 g, revenue = 46348.6,")
    assert [warning["code"] for warning in answer["warnings"]] == ["untraced_figure"]


@pytest.mark.parametrize(("between", "chosen"), [("Better:", 1), ("If you want the rest:", 0)])
def test_a_choice_between_queries_is_stated(ask, model, between, chosen):
    both = [COUNT, "SELECT count(*) FROM orders"]
    model.script(says(f"```\n{both[0]}\n```\n{between}\n```\n{both[1]}\n```"), says("Done."))
    answer = ask().json
    assert answer["queries"][0]["sql"] == both[chosen]
    assert answer["warnings"][0]["code"] == "several_queries"


@pytest.mark.parametrize("text", [f"{COUNT}; WHERE id > 3;", f"{COUNT} WHERE id = ?"])
def test_faulty_sql_is_repaired_and_not_trimmed_to_fit(ask, model, text):
    model.script(says(text), says(COUNT), says("Twenty."))
    assert ask().json["answer"] == "Twenty."
    assert text in model.last_told(1)


def test_a_question_that_the_model_insists_on(ask, model):
    model.script(says("By revenue or by count? Please say."))
    assert (ask("Best product?").status, len(model.requests)) == (4, 2)


def test_a_figure_from_the_sql_is_shown(ask, model):
    model.script(says(f"{COUNT} WHERE id < 2024"), says("Before 2024 there were 20."))
    assert ask().json["answer"] == "Before 2024 there were 20."


@pytest.mark.parametrize(
    ("text", "sql"),
    [
        ("SHOW TABLES", "SHOW TABLES"),
        ("Try:\n```sql\nshow tables\n```", "show tables"),
        ("SELECT 'it\\'s; ok'\n\n### Why\nIt is a text.", "SELECT 'it\\'s; ok'"),
    ],
)
def test_mysql_s_own_forms_are_found(askdb, model, mysql, text, sql):
    model.script(says(text), says("One."))
    url = mysql.create("CREATE TABLE t (a integer)").url
    answer = askdb("ask", "--db", url, "--mode", "direct", "--json", "What?").json
    assert [query["sql"] for query in answer["queries"]] == [sql]
