"""The real agent under evaluation: outcomes, figures, limits, and what is left behind."""

import json
import threading
from hashlib import sha256

import pytest

from tests.eval.helpers import COUNT, asked_in, by_question, numbered, outcomes, write_cases
from tests.support.model import calls, refuses, says
from tests.support.program import ENDLESS, ROOT, make_database

WRONG = "SELECT count(*) FROM customers"
DOUBTED = "SELECT count(*) FROM orders WHERE status = 'Cancelled'"
ASKS = calls("ask_clarification", {"question": "Which ones?"})
DECLINES = calls("decline", {"reason": "That is not in the data."})
DEMO = ("--cases", ROOT / "examples/cases.yaml", "--metrics", ROOT / "examples/metrics.yaml")


def evaluate(askdb, cases, *flags):
    return askdb("eval", "--json", "--cases", write_cases(askdb, cases), *flags)


def test_outcomes_and_figures(askdb, model):
    replies = [COUNT, WRONG, DOUBTED, ["SELEC 1", COUNT], [COUNT, WRONG], [WRONG, COUNT], ASKS]
    replies += [DECLINES, says("Hello there."), says("")]
    model.script(by_question({f"take {n + 1}.": reply for n, reply in enumerate(replies)}))
    askdb.env |= {"ASKDB_PRICE_INPUT": "2", "ASKDB_PRICE_CACHED": "1", "ASKDB_PRICE_OUTPUT": "10"}
    outcome = evaluate(askdb, numbered(10, tags=["orders"]))
    cases, summary = outcome.json["cases"], outcome.json["summary"]
    assert outcome.status == 3
    assert [(case["outcome"], case["first_passed"]) for case in cases] == [
        ("right", True),
        ("silently_wrong", False),
        ("wrong_with_warning", False),
        ("right", False),
        ("silently_wrong", True),
        ("right", False),
        *[("failed", False)] * 4,
    ]
    assert [case["passed"] for case in cases[:2]] == [True, False]
    assert (cases[4]["sql"], cases[4]["gold_sql"]) == (WRONG, COUNT)
    assert "unknown_value" in cases[2]["warnings"]
    assert cases[9]["error"]["code"] == "provider"
    assert summary["accuracy"] == pytest.approx(
        {"count": 3, "of": 10, "rate": 0.3, "low": 0.1078, "high": 0.6032}, abs=1e-4
    )
    assert (summary["first_execution"]["count"], summary["after_repair"]["count"]) == (2, 3)
    assert summary["by_tag"]["orders"]["accuracy"] == summary["accuracy"]
    made = len(model.requests)
    assert summary["usage"] == {
        "model_calls": made,
        "input_tokens": 100 * made,
        "output_tokens": 10 * made,
        "cached_tokens": 40 * made,
    }
    assert summary["cost"] == pytest.approx(made * (60 * 2 + 40 + 100) / 1e6)
    assert (summary["cache_hit_rate"], summary["tool_calls_a_case"]) == (0.4, 1.1)


def test_sample_rows_are_not_the_first_statement(askdb, model):
    model.script(by_question({}, [calls("get_sample_rows", {"table": "orders"}), COUNT]))
    (case,) = evaluate(askdb, numbered(1)).json["cases"]
    assert "ordered_at" in model.last_told(1)
    assert (case["first_passed"], case["tool_calls"]) == (True, 2)


def test_cases_that_call_for_a_question_or_a_decline(askdb, model):
    table = [
        ("clarify", ASKS, "right"),
        ("clarify", COUNT, "silently_wrong"),
        ("clarify", DECLINES, "failed"),
        ("no_clarify", COUNT, "right"),
        ("no_clarify", WRONG, "silently_wrong"),
        ("no_clarify", ASKS, "failed"),
        ("decline", DECLINES, "right"),
        ("decline", COUNT, "silently_wrong"),
    ]
    model.script(by_question({f"take {n + 1}.": row[1] for n, row in enumerate(table)}))
    cases = [case | {"kind": row[0]} for case, row in zip(numbered(8), table, strict=True)]
    outcome = evaluate(askdb, cases)
    assert outcomes(outcome) == [row[2] for row in table]
    behaviour = outcome.json["summary"]["clarify_behaviour"]
    assert (behaviour["count"], behaviour["of"]) == (3, 6)
    assert outcome.json["summary"]["cost"] is None


def test_the_demo_cases_can_all_be_passed(askdb, model):
    listed = askdb("eval", "--json", "--dry-run", *DEMO).json["cases"]
    assert model.requests == []
    replies = {case["question"]: case["gold_sql"] or DECLINES for case in reversed(listed)}
    replies["2025年的销售额"] = listed[-1]["gold_sql"]
    del replies["2025年的销售额是多少？"]
    model.script(by_question(replies))
    outcome = askdb("eval", "--json", *DEMO)
    summary = outcome.json["summary"]
    assert [case for case in outcome.json["cases"] if not case["passed"]] == []
    assert outcome.status == 0
    assert (summary["metric_citation"]["rate"], summary["whole_dialogues"]["count"]) == (1, 2)
    assert summary["right_with_warning"] == 0
    for language in ("english", "chinese"):
        assert len({case["kind"] for case in listed if language in case["tags"]}) == 6


def test_the_row_cap_decides_nothing(askdb, model):
    ids = "SELECT id FROM orders"
    replies = [ids, f"{ids} WHERE id < 2000", f"{ids} LIMIT 5", ENDLESS + "SELECT i FROM n"]
    model.script(by_question({f"take {n + 1}.": sql for n, sql in enumerate(replies)}))
    outcome = evaluate(askdb, numbered(4, gold_sql=ids), "--max-rows", "5")
    assert outcomes(outcome) == ["right", *["silently_wrong"] * 3]
    assert "truncated" in outcome.json["cases"][0]["warnings"]


def test_the_cost_gate_does_not_stop_a_gold_query(askdb, model):
    costly = "SELECT count(*) FROM customers a, customers b WHERE a.id + b.id = 2"
    assert askdb("sql", "--json", "--max-cost", "1000", costly).json["error"]["code"] == "cost"
    model.script(by_question({}, "SELECT 1"))
    assert outcomes(evaluate(askdb, numbered(1, gold_sql=costly), "--max-cost", "1000")) == [
        "right"
    ]


def test_hidden_columns_decide_nothing_and_are_never_shown(askdb, model, tmp_path):
    script = "CREATE TABLE users (name, password); INSERT INTO users VALUES ('Al', 'hunter2')"
    askdb.env["ASKDB_DB"] = str(make_database(tmp_path / "users.db", script))
    golds = ["*", "name", "password", "json_extract('{}', password)"]
    cases = [
        case | {"gold_sql": f"SELECT {gold} FROM users"}
        for case, gold in zip(numbered(4), golds, strict=True)
    ]
    model.script(by_question({"take 3": "SELECT name FROM users"}, "SELECT * FROM users"))
    outcome = evaluate(askdb, cases, "--judge", "--output", "report.md")
    assert outcomes(outcome) == ["right", "silently_wrong", "silently_wrong", "unmeasured"]
    assert "reads a hidden column" in outcome.json["cases"][2]["reason"]
    written = [
        path.read_bytes() for path in tmp_path.rglob("*") if path.suffix != ".db" and path.is_file()
    ]
    sent = [json.dumps(request.json).encode() for request in model.requests]
    assert not any(b"hunter2" in text for text in [*written, *sent, outcome.out.encode()])
    assert not any(b"password" in text for text in sent)


def test_it_leaves_no_history_and_uses_no_remembered_reading(askdb, model):
    model.script(by_question({}))
    metrics = ("--metrics", ROOT / "examples/metrics.yaml")
    question = "How many new customers did we get in May 2026?"
    askdb("ask", *metrics, "--conversation", "mine", question)
    askdb("ask", *metrics, "--conversation", "mine", "1")
    assert askdb("ask", *metrics, question).status == 0

    def kept():
        files = sorted(p for p in askdb.folder.glob("home/**/*") if p.is_file())
        others = [(p, p.read_bytes()) for p in files if p.parent.name != "eval"]
        return askdb("history", "--json").out, askdb("history", "readings").out, others

    before = kept()
    turns = [{"question": question, "kind": "clarify"}, {"question": "2", "gold_sql": COUNT}]
    outcome = evaluate(askdb, [{"turns": turns}, turns[0]], *metrics)
    assert outcomes(outcome) == ["right"] * 3
    assert kept() == before


def test_a_dialogue_is_one_conversation(askdb, model):
    model.script(by_question({}))
    turns = [
        {"utterance": "Count the orders.", "query": "SELECT broken"},
        {"utterance": "And once more?", "query": COUNT},
    ]
    outcome = evaluate(askdb, [{"turns": turns}, *numbered(1)])
    assert [(case["id"], case["passed"]) for case in outcome.json["cases"]] == [
        ("1.1", None),
        ("1.2", True),
        ("c1", True),
    ]
    assert "Count the orders." in json.dumps(model.requests[2].json)
    assert "once more" not in json.dumps(model.requests[-1].json)


def test_a_failing_gold_or_a_missing_database_costs_no_call(askdb, model, tmp_path):
    for name in ("a", "b"):
        (tmp_path / name).mkdir()
        make_database(tmp_path / name / f"{name}.sqlite", f"CREATE TABLE orders ({name}_id)")
    names = ["a", "gone", "b", "a", "b", "a"]
    cases = [case | {"db_id": name} for case, name in zip(numbered(6), names, strict=True)]
    cases[5]["gold_sql"] = "SELECT nothing FROM orders"
    model.script(by_question({}))
    outcome = askdb("eval", "--json", "--public", write_cases(askdb, cases), "--db-dir", tmp_path)
    assert [case["passed"] for case in outcome.json["cases"]] == [
        True,
        None,
        True,
        True,
        True,
        None,
    ]
    assert (outcome.status, outcome.json["summary"]["accuracy"]["of"]) == (3, 4)
    assert "does not exist" in outcome.json["cases"][1]["error"]["message"]
    assert [asked_in(request)[-2] for request in model.requests[::2]] == list("1435")
    assert not (tmp_path / "gone").exists()


def test_without_any_database_it_is_the_set_up_that_failed(askdb, model):
    outcome = evaluate(askdb, numbered(2), "--db", "gone.db")
    outcome.assert_fails(2, "does not exist")
    assert outcomes(outcome) == ["unmeasured"] * 2


def test_a_rejected_key_stops_the_run_at_once(askdb, model):
    model.script(refuses(401, "bad key"))
    evaluate(askdb, numbered(9)).assert_fails(2, "key")
    assert len(model.requests) == 1


@pytest.mark.threads
def test_questions_are_asked_at_once(askdb, model):
    together = threading.Barrier(4, timeout=30)
    answer = by_question({"take 2.": WRONG})

    def reply(request):
        together.wait()
        return answer(request)

    model.script(reply)
    outcome = evaluate(askdb, numbered(12), "--concurrency", "4")
    assert outcomes(outcome) == ["right", "silently_wrong", *["right"] * 10]


def test_samples_are_seeded_and_nested(askdb, model):
    def ids(*flags):
        return [
            case["id"] for case in evaluate(askdb, numbered(40), "--dry-run", *flags).json["cases"]
        ]

    drawn = sorted(ids(), key=lambda name: sha256(f"0:{name}".encode()).digest())
    assert set(ids("--sample", "3")) == set(drawn[:3])
    assert set(ids("--sample", "3")) < set(ids("--sample", "9"))
    assert ids("--sample", "9", "--seed", "1") != ids("--sample", "9")
    assert ids("--sample", "99") == ids()
    assert ids("--only", "c7, c2") == ["c2", "c7"]


def test_predictions_cover_the_file_or_the_chosen_cases(askdb, model):
    def run(*lines):
        (askdb.folder / "sql.txt").write_text("".join(f"{line}\r\n" for line in lines))
        return evaluate(askdb, numbered(4), "--only", "c2,c4", "--predictions", "sql.txt")

    assert outcomes(run("", WRONG, "", COUNT, "")) == ["silently_wrong", "right"]
    assert outcomes(run(COUNT, "")) == ["right", "failed"]
    run(COUNT, COUNT, COUNT).assert_fails(2, "has 3 lines, for 2 chosen cases of 4")
    assert model.requests == []


@pytest.mark.parametrize(("flags", "is_sent"), [((), True), (("--no-evidence",), False)])
def test_evidence(askdb, model, flags, is_sent):
    model.script(by_question({}))
    evaluate(askdb, numbered(1, evidence="An order is a row."), *flags)
    assert ("An order is a row." in model.last_told(0)) is is_sent


def test_the_judge_rates_prose_and_decides_no_outcome(askdb, model):
    scores = {"accuracy": 1, "faithfulness": 2, "clarity": 3, "completeness": 4, "refusal": 5}
    answer = by_question({})

    def reply(request):
        if request.json["model"] != "other":
            return answer(request)
        assert json.loads(asked_in(request))["reply"] == "Here it is."
        return says(
            "Fine." if "take 2" in asked_in(request) else f"```json\n{json.dumps(scores)}```"
        )

    model.script(reply)
    outcome = evaluate(askdb, numbered(2), "--judge-model", "other", "--output", "report.md")
    summary = outcome.json["summary"]
    assert (outcome.status, summary["usage"]["model_calls"]) == (0, 4)
    assert summary["judge"] == {
        "label": "model-labelled",
        "rated": 1,
        "unrated": 1,
        "scores": scores,
        "input_tokens": 200,
        "output_tokens": 20,
    }
    assert "model-labelled" in (askdb.folder / "report.md").read_text()


def test_a_judge_that_fails_says_why_once(askdb, model):
    answer, missing = by_question({}), refuses(404, "there is no such judge", "model_not_found")
    model.script(lambda request: missing if request.json["model"] == "other" else answer(request))
    outcome = evaluate(askdb, numbered(3), "--judge-model", "other")
    assert (outcome.status, outcome.json["summary"]["judge"]["unrated"]) == (0, 3)
    assert outcome.err.count("The judge left an answer unrated") == 1
    assert "there is no such judge" in outcome.err
