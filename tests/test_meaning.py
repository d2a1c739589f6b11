"""Metrics, clarifying questions, verified queries and replies that need no query."""

import json

import pytest

from tests.support.model import answers_after, calls, runs, says
from tests.support.program import make_database

SQL = "SELECT count(*) AS n FROM customers"
METRICS = """
metrics:
  - name: new_customers
    aliases: [new users, 新用户]
    definition: Customers who are new in the period.
    sql_hint: COUNT(*) FROM customers
    readings:
      - {label: By sign-up, definition: They signed up then., cues: [sign-up, 注册]}
      - {label: By first order, definition: They first ordered then., cues: [first order, 首单]}
  - name: revenue
    definition: Order totals.
    readings:
      - {label: Gross, definition: Before refunds., cues: [gross]}
      - {label: Net, definition: After refunds., cues: [net]}
  - name: basket
    definition: The mean total of an order.
    sql_hint: AVG(total)
rules:
  - Amounts are in dollars.
verified_queries:
  - question: How many orders are there in each status?
    sql: SELECT status, count(*) AS n FROM orders GROUP BY status
  - question: How many gone things are there?
    sql: SELECT count(*) FROM gone
"""


@pytest.fixture
def shop(askdb, model):
    (askdb.folder / "metrics.yaml").write_text(METRICS)
    model.script(answers_after(SQL, "Here it is."))
    return model


def chat(askdb, *lines, flags=()):
    return askdb("chat", "--json", *flags, stdin="\n".join(lines) + "\n").lines


def statuses(answers):
    return [answer["status"] for answer in answers]


def test_a_metric_is_defined_to_the_model_and_cited(askdb, shop):
    answer = askdb("ask", "--json", "What is the basket?").json
    assert (answer["metrics"], answer["usage"]["model_calls"]) == (["basket"], 2)
    assert "The mean total of an order.\nSQL hint: AVG(total)" in shop.last_told(0)
    assert "Amounts are in dollars." in shop.requests[0].json["messages"][0]["content"]
    assert answer["answer"] == "Here it is. Definitions used: basket."


def test_a_definition_s_figure_is_no_count(askdb, shop):
    (askdb.folder / "metrics.yaml").write_text(METRICS.replace("The mean total of", "7 items in"))
    shop.script(answers_after(SQL, "There are 7 baskets. Each has 7 items."))
    assert askdb("ask", "--json", "Baskets?").json["answer"].startswith("Each has 7 items.")


def test_code_asks_before_any_model_or_statement(askdb, shop):
    outcome = askdb("ask", "--json", "How many new users?")
    assert outcome.status == 4
    assert outcome.json["clarification"]["options"] == ["By sign-up", "By first order"]
    assert (shop.requests, outcome.json["queries"]) == ([], [])
    assert "口径" in askdb("ask", "有多少新用户？").out


def test_a_question_that_names_a_reading_is_not_asked_and_sets_no_habit(askdb, shop):
    answers = chat(askdb, "New users by first order?", "And in June?", "How many new users?")
    assert statuses(answers) == ["answered", "answered", "clarify"]
    assert answers[1]["metrics"] == ["new_customers"]
    assert "They first ordered then." in shop.last_told(2)


@pytest.mark.parametrize(
    "reply",
    ["2", "2.", "the second one", "第二个", "by FIRST order", "use their first order please",
     "首单", "How many new users in May? -- By first order"],
)  # fmt: skip
def test_a_reply_resumes_the_question(askdb, shop, reply):
    askdb("ask", "--conversation", "c", "How many new users in May?")
    answer = askdb("ask", "--json", "--conversation", "c", reply).json
    assert (answer["status"], answer["metrics"]) == ("answered", ["new_customers"])
    assert answer["assumptions"] == ['"new customers" is read as: By first order.']
    assert shop.last_told(0).endswith("How many new users in May?")
    assert "They first ordered then." in shop.last_told(0)


def test_a_choice_is_remembered_stated_and_forgotten(askdb, shop, tmp_path):
    chat(askdb, "How many new users?", "1")
    answer = askdb("ask", "--json", "New users in June?").json
    assert answer["assumptions"] == [
        '"new customers" is read, as you chose before, as: By sign-up.'
    ]
    assert (
        "By first order"
        in askdb("ask", "--json", "New users by first order?").json["assumptions"][0]
    )
    other = make_database(tmp_path / "other.db", "CREATE TABLE customers (id)")
    assert askdb("ask", "--db", other, "New users?").status == 4
    assert "By sign-up" in askdb("history", "readings").out
    askdb("history", "forget", "revenue").assert_fails(2, "no reading")
    assert askdb("history", "forget", "New customers").status == 0
    assert askdb("ask", "New users in June?").status == 4


def test_a_choice_that_the_file_no_longer_offers_is_asked_again(askdb, shop):
    chat(askdb, "How many new users?", "1")
    (askdb.folder / "metrics.yaml").write_text(METRICS.replace("By sign-up", "By trial"))
    assert askdb("ask", "How many new users?").status == 4


def test_other_replies(askdb, shop):
    answers = chat(askdb, "Revenue?", "7", "paid invoices only", "Revenue?", "How many products?")
    assert statuses(answers) == ["clarify", "clarify", "answered", "clarify", "answered"]
    assert answers[2]["assumptions"] == ['"revenue" is read as: paid invoices only.']
    assert answers[4]["metrics"] == []


@pytest.mark.parametrize(
    "question",
    ["Top 5 products", "Orders per country", "Any refunds in May?", "Now how many products?",
     "The basket in May", "各国的客户数"],
)  # fmt: skip
def test_a_new_question_is_no_reply(askdb, shop, question):
    answer = chat(askdb, "Revenue?", question)[1]
    assert (answer["assumptions"], shop.last_told(0).endswith(question)) == ([], True)


def test_a_reply_that_settles_nothing_is_asked_again_and_no_word_is_lost(askdb, shop):
    replies = (
        "Revenue?",
        "yes",
        "not net",
        "What's the difference?",
        "And in June?",
        "net, and only for Peru",
    )
    answers = [askdb("ask", "--json", "--conversation", "c", reply).json for reply in replies]
    assert statuses(answers) == ["clarify"] * 5 + ["answered"]
    assert "And in June?; net, and only for Peru" in shop.last_told(0)
    assert answers[-1]["answer"].endswith('"revenue" is read as: Net.')


@pytest.mark.parametrize("mode", ["tools", "direct"])
def test_the_model_s_question_is_resumed_in_another_process(askdb, model, mode):
    model.script(calls("ask_clarification", {"question": "Months?", "options": ["3", "6", "12"]}))
    askdb("ask", "--conversation", "c", "Recent customers")
    model.script(runs(SQL) if mode == "tools" else says(SQL), says("Here it is."))
    assert askdb("ask", "--mode", mode, "--conversation", "c", "3").status == 0
    assert model.last_told(1).endswith("3")


def test_a_whole_question_inherits_no_filter_and_no_metric(askdb, shop):
    shop.script(answers_after(SQL + " WHERE id > 7", "Here it is."))
    whole = ["List the products and sort them by name", "By country, how many customers are there?",
             "Which customers live in the same city?", "按国家统计客户的数量",
             "一共有多少商品呢？"]  # fmt: skip
    partial = ["By country", "How many of those are in Peru?", "Show them by month", "按月统计"]
    lines = [line for question in whole + partial for line in ("What is the basket?", question)]
    inherits = [False] * len(whole) + [True] * len(partial)
    assert [answer["metrics"] != [] for answer in chat(askdb, *lines)[1::2]] == inherits
    assert ["Active filter" in shop.last_told(i) for i in range(2, 2 * len(lines), 4)] == inherits


def test_two_metrics_are_asked_about_in_turn(askdb, shop):
    answers = chat(askdb, "Revenue from new users?", "in my own way", "2")
    assert statuses(answers) == ["clarify", "clarify", "answered"]
    assert len(answers[2]["assumptions"]) == 2


def test_a_verified_question_needs_no_model(askdb, shop):
    answers = chat(askdb, "how many  ORDERS are there in each status", "And for the web?")
    assert (answers[0]["verified"], answers[0]["usage"]["model_calls"]) == (True, 0)
    assert (answers[0]["queries"][0]["warnings"], len(answers[0]["statistics"])) == ([], 1)
    assert answers[0]["chart"]["usermeta"]
    assert not answers[1]["verified"]
    assert "GROUP BY status" in json.dumps(shop.requests[0].json["messages"][2])


def test_a_near_question_gets_it_only_as_an_example(askdb, shop):
    answer = askdb("ask", "--json", "How many orders are there in each status in May?").json
    assert (answer["verified"], answer["queries"][0]["sql"]) == (False, SQL)
    assert "GROUP BY status" in shop.last_told(0)
    askdb("ask", "How many orders in each status in May?", env={"ASKDB_HIDE_COLUMNS": "status"})
    assert "GROUP BY status" not in shop.last_told(2)


def test_a_verified_query_that_no_longer_runs_is_said_so(askdb, shop):
    answer = askdb("ask", "--json", "How many gone things are there?").json
    assert (answer["status"], answer["verified"]) == ("answered", False)
    assert answer["warnings"][0]["code"] == "verified_failed"


def test_chat_saves_the_last_answer_as_verified(askdb, shop):
    lines = "/verify\nCount the buyers\n/verify\nAnd in June?\n/verify\n/verify Buyers in June\n"
    said = askdb("chat", stdin=lines).err
    assert said.count("Saved as a verified query") == 2
    assert "no answer with a query" in said
    assert "depends on the one before" in said
    answers = chat(askdb, "count the buyers.", "Buyers in June?")
    assert [answer["verified"] for answer in answers] == [True, True]


def test_a_stored_value_goes_into_the_prompt(askdb, model, chinook):
    model.script(answers_after("SELECT 1", "Done."))
    askdb("ask", "--db", chinook, "albums by motley crue")
    assert "Artist.Name = 'Mötley Crüe'" in model.last_told(0)


@pytest.mark.parametrize("mode", ["tools", "direct"])
@pytest.mark.parametrize("question", ["hello there", "What is the capital of France?", "你好"])
def test_small_talk_costs_one_call_and_gets_suggestions(askdb, model, mode, question):
    model.script(says("I answer questions about this shop."))
    answer = askdb("ask", "--json", "--mode", mode, question).json
    assert (answer["status"], answer["usage"]["model_calls"]) == ("answered", 1)
    assert len(answer["suggestions"]) == 3
    assert any("orders" in suggestion for suggestion in answer["suggestions"])


@pytest.mark.parametrize("mode", ["tools", "direct"])
def test_a_question_about_the_schema_needs_no_query(askdb, model, mode):
    model.script(says("orders.customer_id points at customers.id."))
    answer = askdb("ask", "--json", "--mode", mode, "How are customers and orders related?").json
    assert (answer["status"], answer["usage"]["model_calls"]) == ("answered", 1)
    assert (answer["answer"], answer["suggestions"]) == (
        "orders.customer_id points at customers.id.",
        [],
    )


def test_a_decline_comes_with_suggestions(askdb, model):
    model.script(calls("decline", {"reason": "There is no weather data."}))
    outcome = askdb("ask", "Does rain affect orders?")
    assert outcome.status == 1
    assert "There is no weather data.\n\nYou could ask:\n  " in outcome.out


def test_a_large_schema_is_cut_to_the_tables_that_matter(askdb, model, tmp_path):
    columns = ", ".join(f"field_{letter} TEXT" for letter in "abcdefghijklmnop")
    script = "".join(f"CREATE TABLE filler_{n} ({columns});" for n in range(400))
    script += """
        CREATE TABLE painters (id INTEGER PRIMARY KEY, surname TEXT);
        CREATE TABLE museums (id INTEGER PRIMARY KEY, city TEXT);
        CREATE TABLE xref (a INTEGER REFERENCES painters, b INTEGER REFERENCES museums);"""
    path = make_database(tmp_path / "large.db", f"BEGIN; {script} COMMIT;")
    model.script(runs("SELECT count(*) FROM painters"), says("None."))
    chat(askdb, "Which painters hang in which museums?", "And only those?", flags=("--db", path))
    for index in (0, 2):
        system = model.requests[index].json["messages"][0]["content"]
        assert len(system) < 16_000
        assert all(name in system for name in ("surname", "city", "xref"))
        assert "more tables: filler_0" in system


@pytest.mark.parametrize(("reply", "has_hint"), [("1", True), ("2", False)])
def test_the_hint_goes_only_with_the_reading_that_it_is_for(askdb, shop, reply, has_hint):
    (askdb.folder / "metrics.yaml").write_text(
        "metrics:\n- name: newcomers\n  definition: Customers who signed up in the period.\n"
        "  caution: Marketing counts by the first order instead.\n  sql_hint: COUNT(signed_up_on)\n"
    )
    chat(askdb, "How many newcomers?", reply)
    assert ("COUNT(signed_up_on)" in shop.last_told(0)) == has_hint
    assert ("NOT chosen" in shop.last_told(0)) != has_hint


def test_suggestions_are_plain_english_about_the_business(askdb, model):
    script = "CREATE TABLE address (id INT, last_update timestamp, moved_in date)"
    path = make_database(askdb.folder / "homes.db", script)
    model.script(says("Hello."))
    suggestions = askdb("ask", "--db", path, "--json", "Hello").json["suggestions"]
    assert suggestions[0] == "How many addresses are there for each month of moved in?"
