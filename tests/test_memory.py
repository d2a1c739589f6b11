"""Conversations in the store: going on in another process, the budget, and `askdb history`."""

import json
import stat

import pytest

from tests.support.model import answers_after, calls, runs, says
from tests.support.program import ROOT, finish
from tests.support.stores import STORE_KINDS, use_store

COUNT = "SELECT count(*) AS n FROM orders WHERE status = 'cancelled'"


@pytest.fixture
def store(askdb):
    return askdb.folder / "home/.local/state/askdb/store.db"


@pytest.fixture(params=STORE_KINDS)
def each_store(request):
    return use_store(request.param, request)


@pytest.fixture
def counter(model):
    model.script(answers_after(COUNT, "Some were cancelled."))
    return model


def sent(model, index=-1):
    return json.dumps(model.requests[index].json["messages"], ensure_ascii=False)


def listed(askdb, *arguments):
    return [row["id"] for row in askdb("history", *arguments, "--json").json["conversations"]]


def test_a_conversation_goes_on_in_a_new_process(askdb, counter, each_store):
    first = askdb("ask", "--json", "How many orders were cancelled?").json
    second = askdb("ask", "--json", "--conversation", first["conversation"], "And in June?").json
    assert second["conversation"] == first["conversation"]
    messages = counter.requests[2].json["messages"]
    assert [m["role"] for m in messages[1:]] == ["user", "assistant", "tool", "assistant", "user"]
    assert json.loads(messages[2]["tool_calls"][0]["function"]["arguments"]) == {"sql": COUNT}
    assert str(first["queries"][0]["rows"][0][0]) in messages[3]["content"]
    assert "Active filter, unless this question changes it: status = 'cancelled'" in sent(counter)


def test_it_goes_on_in_direct_mode_too(askdb, model):
    model.script(says(COUNT), says("Some were."), says(COUNT), says("Some were."))
    askdb("ask", "--conversation", "c", "--mode", "direct", "How many orders were cancelled?")
    askdb("ask", "--conversation", "c", "--mode", "direct", "And in June?")
    messages = model.requests[2].json["messages"]
    assert [m["content"] for m in messages if m["role"] == "assistant"] == [COUNT, "Some were."]


def test_a_new_subject_inherits_no_filter(askdb, counter):
    askdb("chat", stdin="How many orders were cancelled?\nHow many products are there?\n")
    assert "Active filter" not in sent(counter)


def test_one_conversation_never_sees_another(askdb, counter, each_store):
    askdb("ask", "--conversation", "a", "Count the zebra orders")
    askdb("ask", "--conversation", "A", "Count the orders")
    askdb("ask", "Count the orders")
    assert "zebra" not in sent(counter, -1) + sent(counter, -3)


@pytest.mark.parametrize(
    "change", [{"ASKDB_MODEL_SEES": "schema"}, {"ASKDB_HIDE_COLUMNS": "status"}]
)
def test_turns_under_other_rules_are_not_shown(askdb, counter, change):
    askdb("ask", "--conversation", "c", "Count the zebra orders")
    counter.script(answers_after("SELECT 1", "Done."))
    outcome = askdb("ask", "--conversation", "c", "And now?", env=change)
    assert "zebra" not in sent(counter)
    assert "They are left out" in outcome.err


def test_a_reply_in_a_new_process_resumes_the_model_s_question(askdb, model):
    ask = calls("ask_clarification", {"question": "By what?", "options": ["Revenue", "Units"]})
    model.script(ask, runs(COUNT), says("Done."))
    asked = askdb("ask", "--conversation", "c", "What does well?")
    assert asked.status == 4
    assert "--conversation 'c'" in asked.err
    assert askdb("ask", "--conversation", "c", "the second one").status == 0
    assert "What does well?" in sent(model, 1)
    assert model.last_told(1).endswith("Units")


@pytest.mark.parametrize("context", [4096, 200_000])
def test_200_turns_stay_in_budget(askdb, counter, context):
    questions = "".join(f"Question {n}: {'count the orders, ' * 20}\n" for n in range(200))
    env = {"ASKDB_CONTEXT_TOKENS": str(context)}
    outcome = askdb("chat", "--json", "--conversation", "c", stdin=questions, env=env)
    assert [answer["status"] for answer in outcome.lines] == ["answered"] * 200
    assert askdb("ask", "--conversation", "c", "One more", env=env).status == 0
    prompts = [request.json["messages"] for request in counter.requests]
    sizes = [sum(len(m["content"] or "") for m in prompt) for prompt in prompts]
    assert max(sizes) < min(context * 3, sizes[0] + 12_000 * 3)
    assert "Question 199:" in sent(counter)
    assert "in brief:\n- Question 1" in prompts[-1][0]["content"]
    assert outcome.lines[-1]["warnings"][0]["code"] == "history_cut"
    if context > 100_000:
        assert len({prompt[0]["content"] for prompt in prompts}) < 15, "the cache is emptied often"


def test_history_lists_searches_shows_and_deletes(askdb, counter, each_store):
    askdb("ask", "--conversation", "one", "Orders from São Paulo, 100% of them?")
    askdb("chat", "--conversation", "two", stdin="Orders by month?\n上个月的订单呢\n")
    rows = askdb("history", "--json").json["conversations"]
    assert [(r["id"], r["questions"]) for r in rows] == [("two", 2), ("one", 1)]
    assert rows[0]["title"] == "Orders by month?"
    assert listed(askdb, "--limit", "1") == ["two"]
    assert listed(askdb, "search", "PAULO sao") == listed(askdb, "--search", "0%") == ["one"]
    assert listed(askdb, "search", "订单") == ["two"]
    assert listed(askdb, "search", "o%s") == []
    assert listed(askdb, "search", "count(*)") == ["two", "one"]

    shown = askdb("history", "show", "two").out
    assert (
        shown.index("Orders by month?") < shown.index(COUNT) < shown.index("Some were cancelled.")
    )
    turns = askdb("history", "show", "two", "--json").json["turns"]
    assert [(t["database"], t["answer"]["queries"][0]["sql"]) for t in turns] == [
        ("demo", COUNT)
    ] * 2

    assert askdb("history", "delete", "one").status == 0
    assert listed(askdb) == ["two"]
    files = [
        path for path in askdb.folder.rglob("*") if path.is_file() and ".cache" not in path.parts
    ]
    assert not any(b"Paulo" in path.read_bytes() for path in files)
    askdb("history", "delete", "one").assert_fails(2, 'no conversation "one"')
    askdb("history", "delete").assert_fails(2, "history delete")
    assert askdb("history", "clear").status == 0
    assert listed(askdb) == []


def test_the_store_is_private_and_can_be_turned_off(askdb, counter, store):
    assert askdb("ask", "--store", "off", "Count the orders").status == 0
    assert not store.parent.exists()
    askdb("ask", "Count the orders")
    assert stat.S_IMODE(store.stat().st_mode) == 0o600


def test_many_processes_share_a_new_store(askdb, counter, each_store):
    command = ("chat", "--json", "--conversation", "shared")
    processes = [askdb.start(*command) for _ in range(6)]
    for process in processes:
        process.stdin.write(b"Count the orders\n" * 5)
        process.stdin.flush()
    for outcome in map(finish, processes):
        assert [(a["status"], a["warnings"]) for a in outcome.lines] == [("answered", [])] * 5
    assert askdb("history", "--json").json["conversations"][0]["questions"] == 30


def test_the_store_is_never_the_user_s_data(askdb, counter, database, tmp_path):
    (tmp_path / "link.db").symlink_to(database)
    outcome = askdb("ask", "--db", database, "--store", "sqlite:///link.db", "Count")
    outcome.assert_fails(2, "cannot be the database that is asked")
    askdb("ask", "--store", database, "Count").assert_fails(2, "holds other tables")


def test_a_store_that_cannot_be_read_is_left_alone(askdb, counter, store):
    store.parent.mkdir(parents=True)
    store.write_text("not a database, but someone's notes" * 9)
    askdb("history").assert_fails(2, "cannot read store")
    outcome = askdb("ask", "Count the orders")
    assert outcome.status == 0
    assert "Nothing will be stored" in outcome.err
    assert store.read_text().startswith("not a database")


def test_a_newer_format_is_refused(askdb, counter, each_store):
    askdb("history")
    each_store.admin("INSERT INTO askdb_format VALUES (99)")
    askdb("history").assert_fails(2, "format 99, from a newer askdb")


@pytest.mark.parametrize(
    "dump", sorted((ROOT / "tests/stores").glob("*.sql")), ids=lambda p: p.stem
)
def test_a_store_of_each_released_format_opens_whole(askdb, counter, each_store, dump):
    each_store.restore(dump.read_text())
    turn = askdb("history", "show", "kept", "--json").json["turns"][-1]
    assert turn["answer"]["answer"].startswith("Some were cancelled.")
    assert askdb("history", "readings", "--json").json["readings"][0]["metric"] == "best_sellers"
    assert askdb("ask", "--conversation", "kept", "And in June?").status == 0
    assert COUNT in sent(counter, 0)
    assert askdb("history", "forget", "Best Sellers").status == 0
    assert askdb("history", "readings", "--json").json["readings"] == []
