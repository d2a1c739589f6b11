"""Each figure of an answer is traced, or its sentence is left out."""

import subprocess
import threading

import pytest

from tests.support.model import calls, delta, runs, says, stream
from tests.support.program import SANITIZERS

# Read from the demo shop, since a constant in the SQL is itself a source.
COUNTRIES = """SELECT country, count(*) AS customers FROM customers WHERE country IS NOT NULL
    GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 5"""
CATEGORIES = """SELECT category, sum(quantity * unit_price) AS revenue, sum(quantity) AS units
    FROM order_items JOIN products ON id = product_id GROUP BY 1 ORDER BY 2 DESC"""
MONTHS = """SELECT strftime('%Y-%m', ordered_at) AS month, sum(total) AS revenue FROM orders
    WHERE strftime('%Y', ordered_at) = '2025' GROUP BY 1"""
REVENUE = "SELECT sum(total) * 7 AS revenue FROM orders"
IN = "SELECT count(*) AS n FROM customers WHERE country = '{}'"

# A line that starts with "!" is false.
CASES = {
    "leaders": (
        [COUNTRIES],
        """Germany and the United States have the most customers.
        !Germany and France have the most customers.
        !"Canada", "Germany", and "France" have the highest counts, with 32, 87, and 54.
        Brazil and Canada have the fewest customers.
        !France and Canada have the fewest customers.
        The highest counts are in the United States, Germany and France.
        !The highest counts are in the United States, Germany and Brazil.
        The highest is the United States, and Brazil has 34.
        The United States and Canada have the highest and the lowest counts.
        The largest include Germany and France.
        Germany and France are among the largest.
        United States和Germany的客户最多。
        !France和Brazil的客户最多。""",
    ),
    "rows": (
        [COUNTRIES],
        """Germany has 87 customers.
        !Germany has 88 customers.
        !France has 87 customers.
        !Germany has 5 customers.
        !Germany has 310 customers.
        !Spain leads with 103 customers.
        The U.S. has 103, and Germany 87.
        !The US has 87, and Germany 103.
        Germany and France have 87 and 54 customers.
        !Germany and France have 54 and 87 customers.
        !Germany (103) is behind the United States (87).
        The United States is ahead of Germany, 103 to 87.
        With 54 customers, France comes third.
        !With 34 customers, France comes third.
        The United States has 103 customers, while the next country has 87.
        - **Brazil**: 34 customers
        !- **Canada**: 34 customers
        | 5 | Canada | 32 |
        !In total there are 103 customers.
        !Germany has 62 customers on average.
        Germany is above the average of 62.
        There are 87 from Germany, and 54 from France.
        !There are 54 from Germany, and 87 from France.
        !Germany and France have 5 each.
        Brazil is a large market.
        !It has 32 customers.
        It has 34 customers.
        223 customers are not in Germany.
        Germany has eighty-seven.
        !Germany has ninety-seven.""",
    ),
    "ranks": (
        [COUNTRIES],
        """Germany is second.
        Germany is number 2.
        !Germany is third.
        Canada is the 5th largest.
        !France is #2 by customers.
        !Germany has the most customers.
        !Brazil has the fewest.
        After the United States, Germany has the most customers.
        The top two are the United States and Germany.
        !The top two are the United States and France.
        France is one of the largest markets.""",
    ),
    "arithmetic": (
        [CATEGORIES],
        """Revenue totals $176,641.10, and averages $35,328.22 per category.
        Tea makes up 20.3% of revenue, or about a fifth of it.
        !Tea makes up 26.2% of revenue.
        !Tea makes up half of the revenue.
        Coffee earned $10,422.30 more than Tea, or 29% more.
        !Coffee earned $10,432.30 more than Tea.
        Equipment earned 2.5 times as much as Tableware.
        !Equipment earned 3.5 times as much as Tableware.
        Tea and Snacks sold 3,531 units together.
        !Tea and Coffee sold 3,531 units together.
        The top two account for 61.5% of revenue.
        Equipment earns $62.08 per unit.
        Three categories earned more than $30,000.
        !Four categories earned more than $30,000.
        !Coffee sold 46,348.6 units.
        !42. That is the answer.""",
    ),
    "columns": (
        [
            """SELECT country, count(DISTINCT c.id) AS customers, count(*) AS orders
            FROM customers c JOIN orders ON customer_id = c.id WHERE country = 'Germany'"""
        ],
        """Germany has 72 customers and 416 orders.
        !Germany has 416 customers and 72 orders.
        !Germany spent $416.""",
    ),
    "periods": (
        [MONTHS],
        """Revenue peaked in November at $7,279.75.
        !Revenue peaked in December.
        !Revenue was $7,279.75 in October 2025.
        !Revenue was $7,279.75 in November 2024.
        !On November 12 it was $7,279.75.
        In December it fell 21%, from $7,279.75 to $5,741.90.
        !In December it rose 21%.
        !Revenue averaged $4,135.90 a month.
        Q1 brought $2,740.60.
        !Q2 brought $2,740.60.
        From April to June revenue totalled $9,551.20.
        2025年11月的收入为7279.75元。
        !2025年10月的收入为7279.75元。""",
    ),
    "spellings": (
        [REVENUE],
        """It is 1,236,487.7.
        It is $1.2M, or 1.24 million.
        !It is $1.3M.
        !It is 1.2K.
        !It is 1,236.
        !It is -1,236,487.7.
        It is about 1,200,000.
        It is over a million.
        !It is under a million.
        It is 12,36,487.70 rupees.
        It is 1.2364877e6.
        Der Umsatz ist 1.236.487,70 Euro.
        Il est de 1 236 487,7 €.
        收入约为123.6万元。
        收入约一百二十四万元。
        !收入约为12.4万元。
        !There is 1 in all.""",
    ),
    "queries": (
        [IN.format("Germany"), IN.format("France")],
        """Germany has 87 customers, and France has 54.
        !Germany has 54 customers, and France has 87.
        Germany has 33 more than France, or 61% more.
        !Germany has 34 more than France.
        Together they have 141.""",
    ),
}


@pytest.fixture
def ask(askdb, model):
    def answer(statements, prose, question="What is there?", *flags):
        model.script(*([runs(*statements)] if statements else []), says(prose))
        return askdb("ask", "--json", *flags, question).json

    return answer


def codes(answer):
    return [warning["code"] for warning in answer["warnings"]]


@pytest.mark.parametrize("name", CASES)
def test_only_the_true_sentences_are_kept(ask, name):
    statements, text = CASES[name]
    lines = [line.strip() for line in text.split("\n")]
    answer = ask(statements, "\n".join(line.lstrip("!") for line in lines))
    assert answer["answer"].split("\n") == [line for line in lines if line[0] != "!"]
    assert codes(answer) == ["untraced_figure"]


def test_each_figure_says_where_it_is_from(ask):
    prose = "😀 Of the top 5, Germany has 87. France has 99. That is 28.1% of all 310."
    answer = ask([COUNTRIES], prose, "Top 5 countries?")
    units = answer["answer"].encode("utf-16-le")
    for figure in answer["figures"]:
        assert units[2 * figure["start"] : 2 * figure["end"]].decode("utf-16-le") == figure["text"]
    cell, column = {"query": 0, "row": 1, "column": 1}, {"query": 0, "row": None, "column": 1}
    assert [(f["text"], f["source"], f["cells"], f["arithmetic"]) for f in answer["figures"]] == [
        ("5", "question", [], None),
        ("87", "cell", [cell], None),
        ("28.1%", "derivation", [cell, column], "87 / 310 × 100 = 28.064516129"),
        ("310", "statistic", [column], "total(customers) = 310"),
    ]
    assert "99" not in answer["answer"] + str(answer["warnings"])


@pytest.mark.parametrize("mode", ["tools", "direct"])
def test_a_sentence_is_shown_once_it_is_checked_and_a_false_one_never(askdb, model, mode):
    shown = threading.Event()
    pieces = [delta(content=piece) for piece in "France has 999. Brazil has 34."]
    prose = stream(delta(content="Germany has 87. "), shown, *pieces)
    model.script(runs(COUNTRIES) if mode == "tools" else says(COUNTRIES), prose)
    with askdb.start("ask", "--mode", mode, "--events", "Where are they?") as process:
        events = []
        for line in process.stdout:
            events.append(line.decode())
            if '"answer_text"' in events[-1]:
                shown.set()
    spoken = [event for event in events if '"type":"answer_' in event]
    assert ["Germany has 87." in spoken[0], "Brazil has 34." in spoken[1]] == [True, True]
    assert len(spoken) == 2
    assert "999" not in "".join(spoken)


@pytest.mark.parametrize(
    ("question", "prose", "expected"),
    [
        ("Where?", "The leaders are:\n1. France, 99", "5 rows came back, starting with country = "),
        ("Where?", "Good news. France has 99.", "Good news. 5 rows came back"),
        ("客户在哪里？", "France 有99位。", "共返回 5 行，首行是 country = United States"),
    ],
)
def test_code_words_the_rows_when_nothing_is_left(ask, question, prose, expected):
    answer = ask([COUNTRIES], prose, question)
    assert answer["answer"].startswith(expected)
    assert "32" in [figure["text"] for figure in answer["figures"]]


def test_what_the_model_is_told_of_a_long_wide_result_is_traced_to_its_place(ask):
    # Some cell of the first rows holds each of the counts below.
    filler = ", ".join(f"round(total * {n}, 1) AS c{n}" for n in range(2, 47))
    sql = f"""SELECT id, status, {filler}, total + 30000 AS weight, channel,
        nullif(status, 'cancelled') AS fate FROM orders WHERE id < 1001 ORDER BY id"""
    expected = {
        "There are 1,000 rows.": "count(rows) = 1000",
        "That is 1000 orders.": "count(rows) = 1000",
        "It has 50 columns.": "count(columns) = 50",
        "The highest weight is 30,664.": (561, 47),
        "One unusual weight is 30,416.": (46, 47),
        "The ids go up to 1000.": (999, 0),
        "There are 653 distinct weights.": "count(weight) = 653",
        "There are 4 channels.": "count(channel) = 4",
        "87 rows have no fate.": "count(fate) = 87",
    }
    false = ["It has 49 columns.", "There are 999 rows.", "The highest weight is 30,665."]
    answer = ask([sql], "\n".join([*expected, *false]))
    assert answer["answer"].split("\n") == list(expected)
    assert [
        figure["arithmetic"] or (figure["cells"][0]["row"], figure["cells"][0]["column"])
        for figure in answer["figures"]
    ] == list(expected.values())


def test_a_cell_does_not_vouch_for_the_row_count_of_a_cut_result(ask):
    sql = "SELECT name, id + id AS stock FROM products ORDER BY id"
    answer = ask([sql], "There are 4 rows. The first has 2.", "What is there?", "--max-rows", "4")
    assert answer["answer"].startswith("The first has 2.")


def test_prose_past_its_limits_is_left_out(ask):
    longest = "Germany has 87" + " a" * 3992 + " !"
    assert len(longest) == 8000
    answer = ask([COUNTRIES], f"{longest[:-1]}a! {longest}")
    assert (answer["answer"], codes(answer)) == (longest, ["untraced_figure"])
    answer = ask([COUNTRIES], " ".join([longest] * 14))
    assert answer["answer"] == " ".join([longest] * 13)


def test_a_cut_result_has_no_total_and_no_count(ask):
    prose = "There are 3 products. They cost $16.50 in total. The 3 shown cost $16.50 in total."
    sql = "SELECT name, price FROM products WHERE id > 0 ORDER BY price"
    answer = ask([sql], prose, "What is there?", "--max-rows", "3")
    assert answer["answer"].startswith("The 3 shown cost $16.50 in total. The result was cut")


def test_without_a_query_only_the_catalog_is_a_source(ask):
    prose = "There are 5 tables. The orders table has 6 columns. Revenue is $5,000."
    answer = ask([], prose)
    assert answer["answer"] == "There are 5 tables. The orders table has 6 columns."
    assert {figure["source"] for figure in answer["figures"]} == {"catalog"}


@pytest.mark.parametrize(
    "prose", ["There are 5,000.", "Good question. There are 5,000.", "There are 20 products."]
)
def test_invented_figures_are_no_answer(askdb, model, prose):
    model.script(says(prose))
    outcome = askdb("--json", "How many products are late?")
    outcome.assert_fails(1, "without running a query")
    assert (outcome.json["answer"], codes(outcome.json)) == ("", ["untraced_figure"])


def test_a_decline_and_a_question_state_no_untraced_figure(askdb, model):
    model.script(calls("decline", {"reason": "There is no data on 2019. Sales were $5M."}))
    assert askdb("--json", "Sales in 2019?").json["answer"] == "There is no data on 2019."
    model.script(says("There are 5,000 orders. Do you want the last 30 days?"))
    answer = askdb("--json", "--mode", "direct", "How many orders?").json
    assert answer["clarification"]["question"] == "Do you want the last 30 days?"


def test_a_lookup_does_not_stand_in_for_the_result(askdb, model):
    model.script(calls("get_sample_rows", {"table": "orders"}), says("There are 4 late orders."))
    assert askdb("--json", "How many orders are late?").json["status"] == "failed"
    lookup = calls("get_column_stats", {"table": "customers", "column": "country"})
    model.script(lookup, runs(IN.format("France")), says("France has 87. France has 54."))
    assert askdb("--json", "How many are in France?").json["answer"] == "France has 54."


def test_an_earlier_figure_stays_with_its_subject(askdb, model):
    def reply(conversation, question, *steps):
        model.script(*steps)
        return askdb("--conversation", conversation, "--json", question).json["answer"]

    reply("a", "How many are in Germany?", runs(IN.format("Germany")), says("There are 87."))
    assert reply("a", "And in France?", says("France has 87.")) == ""
    true = "Germany has 87. Against 87 there, France has 54."
    prose = says(f"France has 87. There are 87. {true}")
    assert reply("a", "And in France?", runs(IN.format("France")), prose) == true
    reply("b", "Where are they?", runs(COUNTRIES), says("All over."))
    assert reply("b", "And Brazil?", says("Brazil has 54. Brazil has 34.")) == "Brazil has 34."


def test_what_a_lookup_told_the_model_is_a_source(askdb, model):
    lookup = calls("get_column_stats", {"table": "products", "column": "price"})
    model.script(lookup, says("Prices go up to 149. They start at 3.17."))
    assert askdb("--json", "Prices?").json["answer"] == "Prices go up to 149."


def test_an_earlier_answer_is_a_source(askdb, model):
    model.script(runs(IN.format("Germany")), says("Germany has 87."))
    askdb("--conversation", "c", "How many customers are in Germany?")
    model.script(
        runs(IN.format("France")), says("France has 54, against 87 before. That is 33 fewer.")
    )
    answer = askdb("--conversation", "c", "--json", "And in France?").json
    assert [f["source"] for f in answer["figures"]] == ["cell", "earlier_answer", "derivation"]


def test_the_question_cannot_answer_itself(ask):
    sql = "SELECT count(*) FROM products WHERE price > 100"
    question = "How many products cost over 100?"
    assert codes(ask([sql], "Two products cost over $100.", question)) == []
    assert codes(ask([sql], "There are 100 products.", question)) == ["untraced_figure"]


def test_the_last_digit_of_a_long_number_counts(ask):
    sql = "SELECT max(id) * 450359962737049651 AS n FROM products"
    answer = ask([sql], "It is 9007199254740993020. It is 9007199254740993021.")
    assert answer["answer"] == "It is 9007199254740993020."


def test_the_reader_s_properties(build):
    subprocess.run([build / "tests/figure_properties"], env=SANITIZERS, check=True)
