"""What becomes of a result that a check doubts, or that is not enough for the question."""

import json

import pytest

from tests.support.model import calls, runs, says

INFLATED = "SELECT sum(o.total) AS t FROM orders o JOIN order_items i ON i.order_id = o.id"
MENDED = "SELECT sum(o.total) AS t FROM orders o"
IN_COUNTRY = "SELECT count(*) AS n FROM customers WHERE country = '{}'"
BOTH_MODES = pytest.mark.parametrize("mode", ["tools", "direct"])


def ask(askdb, model, mode, *steps, question="What is the total of the orders?", **options):
    model.script(
        *(runs(s) if mode == "tools" and s.startswith("SELECT") else says(s) for s in steps)
    )
    events = askdb("ask", "--events", "--mode", mode, question, **options).lines
    answer = events[-1]["answer"]
    shown = [event["query"]["sql"] for event in events if event["type"] == "rows"]
    assert shown == [query["sql"] for query in answer["queries"]]
    return answer, shown


def codes(holder):
    return [warning["code"] for warning in holder["warnings"]]


@BOTH_MODES
def test_a_warning_gets_one_repair(askdb, model, mode):
    answer, shown = ask(askdb, model, mode, INFLATED, MENDED, "Done.")
    assert (shown, codes(answer["queries"][0]), answer["usage"]["model_calls"]) == ([MENDED], [], 3)
    assert "Warning (fan_out)" in model.last_told(1)


@BOTH_MODES
def test_a_repair_that_is_wrong_too_is_shown_with_its_warning(askdb, model, mode):
    answer, shown = ask(askdb, model, mode, INFLATED, INFLATED + " WHERE o.id > 0", "Done.")
    assert (len(shown), codes(answer["queries"][0])) == (1, ["fan_out"])
    assert answer["usage"]["model_calls"] == 3


@BOTH_MODES
@pytest.mark.parametrize("reaction", ["It is right.", INFLATED, "SELECT nope FROM orders"])
def test_a_warning_that_stands_reaches_the_user(askdb, model, mode, reaction):
    answer, shown = ask(askdb, model, mode, INFLATED, reaction, "Done.")
    assert (answer["status"], shown) == ("answered", [INFLATED])
    assert codes(answer["queries"][0]) == ["fan_out"]
    assert answer["answer"].endswith("This may be wrong: see the query's warning.")


@pytest.mark.parametrize(
    "repair",
    ["SELECT SUM(total) FROM orders", "SELECT sum(quantity * unit_price) FROM order_items"],
)
def test_a_rewritten_repair_takes_the_doubted_figure_away(askdb, model, repair):
    inflated = askdb("sql", "--json", INFLATED).json["query"]["rows"][0][0]
    answer, shown = ask(askdb, model, "tools", INFLATED, repair, f"It is {inflated:.2f}.")
    assert (shown, codes(answer)) == ([repair], ["untraced_figure"])


def test_a_word_that_only_sounds_like_a_comparison_leaves_no_gap(askdb, model):
    sql = "SELECT count(*) FROM products WHERE price > 100"
    answer, _ = ask(askdb, model, "direct", sql, "好。", question="比较贵的商品有多少？")
    assert (codes(answer), answer["usage"]["model_calls"]) == ([], 2)


def test_a_further_step_is_no_repair_and_a_repair_is_no_further_step(askdb, model):
    other = "SELECT count(*) AS n FROM products"
    assert ask(askdb, model, "tools", INFLATED, other, "Done.")[1] == [INFLATED, other]
    limit = {"ASKDB_MAX_QUERIES": "1"}
    assert ask(askdb, model, "tools", INFLATED, MENDED, "Done.", env=limit)[1] == [MENDED]


def test_the_other_side_of_a_comparison_is_no_repair(askdb, model):
    sides = [IN_COUNTRY.format("Atlantis"), IN_COUNTRY.format("China")]
    answer, shown = ask(askdb, model, "tools", *sides, "Done.", question="Atlantis vs China?")
    assert (shown, answer["assumptions"]) == (sides, [])


@BOTH_MODES
def test_a_true_empty_result_stays_empty(askdb, model, mode):
    sql = "SELECT id FROM orders WHERE total < -5"
    answer, shown = ask(askdb, model, mode, sql, "There are none.")
    assert (shown, codes(answer["queries"][0])) == ([sql], ["empty_result"])
    assert answer["usage"]["model_calls"] <= 2


@BOTH_MODES
def test_a_filter_is_never_dropped_and_a_changed_one_is_stated(askdb, model, mode):
    absent = IN_COUNTRY.format("Atlantis")
    assert ask(askdb, model, mode, absent, "SELECT count(*) AS n FROM customers", "Done.")[1] == [
        absent
    ]
    answer, _ = ask(askdb, model, mode, absent, IN_COUNTRY.format("China"), "Done.")
    assert answer["assumptions"] == ["No row holds 'Atlantis', so 'China' was used instead."]
    answer, shown = ask(
        askdb, model, mode, IN_COUNTRY.format("china"), IN_COUNTRY.format("China"), "Done."
    )
    assert (answer["assumptions"], shown) == ([], [IN_COUNTRY.format("China")])


@BOTH_MODES
def test_a_model_that_sees_no_values_gets_advice_without_evidence(askdb, model, mode):
    wrong, right = IN_COUNTRY.format("Chna"), IN_COUNTRY.format("Peru")
    _, shown = ask(askdb, model, mode, wrong, right, env={"ASKDB_MODEL_SEES": "schema"})
    assert (shown, len(model.requests)) == ([right], 2)
    assert "China" not in json.dumps([request.json for request in model.requests])


@BOTH_MODES
def test_a_refinement_names_the_gap(askdb, model, mode):
    top = "SELECT name, price FROM products ORDER BY price DESC, id LIMIT {}"
    question = "What are the top 5 products by price?"
    answer, shown = ask(
        askdb, model, mode, top.format(2), top.format(5), "Done.", question=question
    )
    assert (shown, codes(answer)) == ([top.format(5)], [])
    assert "not enough for the question" in model.last_told(1)
    steps = (top.format(1), top.format(2), top.format(3), "Done.")
    answer, shown = ask(askdb, model, mode, *steps, question=question)
    assert (shown, codes(answer)) == ([top.format(3)], ["not_enough_data"])


def test_each_step_keeps_its_intent(askdb, model):
    steps = [{"sql": f"SELECT count(*) AS n FROM {t}", "intent": t} for t in ("orders", "refunds")]
    model.script(*(calls("execute_sql", step) for step in steps), says("Done."))
    answer = askdb("ask", "--json", "How many orders, and how many refunds?").json
    assert [query["intent"] for query in answer["queries"]] == ["orders", "refunds"]
