"""The Python binding: settings, questions, events, approval and tools."""

import json
import re

import pytest

from tests.support.model import answers_after, calls, refuses, says
from tests.support.program import ROOT

pytestmark = pytest.mark.plain_build

COUNT = "SELECT count(*) AS n FROM customers WHERE country = 'Germany'"
COUNTS = answers_after(COUNT, "There are 87.")


def test_an_answer_is_the_commands_and_outlives_its_database(python, askdb, model):
    model.script(COUNTS)
    printed = python.run("""
        import json
        with askdb.connect("demo") as shop:
            answer = shop.ask("How many customers are in Germany?")
        assert (answer.status, answer.text, answer.error) == ("answered", "There are 87.", None)
        assert answer.queries[0].rows == [(87,)]
        assert failure(shop.ask, "Again?").message == "the database is closed"
        shop.close()
        print(json.dumps(answer.data))
    """)
    answers = json.loads(printed), askdb("--json", "How many customers are in Germany?").json
    for answer in answers:
        del answer["conversation"], answer["queries"][0]["duration_ms"]
    assert answers[0] == answers[1]


def test_settings(python, tmp_path):
    (tmp_path / "askdb.yaml").write_text("max_rows: 2\n")
    (tmp_path / "other.yaml").write_text("max_rows: 3\n")
    python.run("""
        from pathlib import Path
        def rows(*db, **settings):
            return len(askdb.connect(*db, **settings).sql("SELECT id FROM products LIMIT 9").rows)
        assert rows() == rows(max_rows=None) == 2
        assert rows(config=Path("other.yaml")) == 3
        assert rows(max_rows=4, mend=False, timeout=2.5) == 4
        assert rows("demo", isolated=True) == 9
        assert failure(askdb.connect, isolated=True).code == "config"
        hidden = askdb.connect(hide_columns=["customers.email", "country"])
        assert failure(hidden.sql, "SELECT country FROM customers").code == "refused"
        assert "comma" in failure(askdb.connect, hide_columns=["a,b"]).message
        assert "max_rows" in str(failure(askdb.connect, max_row=1))
        assert isinstance(failure(askdb.connect, max_rows={}), TypeError)
    """)


def test_failures_are_raised_and_the_database_survives_them(python, model):
    model.script(refuses(400, "no such thing"), refuses(400, "no such thing"), COUNTS)
    python.run(r"""
        import pickle
        missing = failure(askdb.connect, "absent.db")
        assert missing.code == "config" and "absent.db" in missing.message and missing.hint
        assert str(pickle.loads(pickle.dumps(missing))) == str(missing)
        shop = askdb.connect()
        assert failure(shop.sql, "DELETE FROM orders").code == "refused"
        assert "NUL" in failure(shop.sql, "SELECT 1\0 WHERE 0").message
        assert isinstance(failure(shop.ask, None), TypeError)
        assert failure(shop.ask, "How many?").code == "provider"
        seen = []
        assert failure(seen.extend, shop.events("How many?")).code == "provider"
        assert [event.type for event in seen[-2:]] == ["error", "end"]
        assert seen[-1].answer.status == "failed"
        assert shop.ask("How many?").text == "There are 87."
    """)


def test_events_are_the_same_with_and_without_await(python, model):
    model.script(COUNTS)
    python.run("""
        import asyncio
        shop = askdb.connect()
        async def gather():
            assert (await shop.sql_async("SELECT 7")).rows == [(7,)]
            return [event async for event in shop.events_async("How many?")]
        shop.ask("How many?")  # only the first question profiles the columns
        plain, awaited = list(shop.events("How many?")), asyncio.run(gather())
        assert [(e.type, e.text) for e in plain] == [(e.type, e.text) for e in awaited]
        assert "".join(e.text for e in plain if e.type == "answer_text") == "There are 87."
        assert [e.query.rows for e in plain if e.type == "rows"] == [[(87,)]]
        assert [e.data["tool"] for e in plain if e.type == "tool_call"] == ["execute_sql"]
        assert plain[-1].answer.text == "There are 87."
    """)


def test_a_conversation_remembers_and_a_database_does_not(python, model):
    choice = {"question": "Which year?", "options": ["2025", "2026"]}
    model.script(calls("ask_clarification", choice), COUNTS)
    python.run("""
        chat = askdb.connect().conversation()
        answer = chat.ask("How many zebras?")
        assert (answer.status, answer.options) == ("clarify", ["2025", "2026"])
        assert "2. 2026" in str(answer)
        assert "no query" in failure(answer.to_pandas).message
        chat.ask("2025")
        shop = askdb.connect()
        shop.ask("How many zebras?")
        shop.ask("And now?")
    """)
    assert b"zebras" in model.requests[1].body
    assert b"zebras" not in model.requests[-1].body


def test_approval(python, model):
    model.script(answers_after(COUNT, "Done."))
    python.run("""
        shop = askdb.connect(approve=True)
        def decide(*edit):
            for event in shop.events("How many?"):
                if event.type == "approval":
                    waiting = event
                    if edit:
                        event.approve(*edit)
            assert "no statement waits" in failure(waiting.approve).message
            return event.answer
        assert decide(None).queries[0].rows == [(87,)]
        assert decide("SELECT count(*) + 1 FROM customers WHERE 0").queries[0].rows == [(1,)]
        for answer in decide(), shop.ask("How many?"):
            assert (answer.status, answer.queries) == ("declined", [])
    """)


def test_a_tool_runs_on_the_callers_thread_and_slips_go_back_to_the_model(python, model):
    slips = [{"currency": 5}, {"currency": "EUR", "colour": "red"}, {"currency": "XXX"}]
    steps = [calls("rate", arguments) for arguments in [*slips, {"currency": "EUR", "year": None}]]
    model.script(*steps, says("Done."))
    python.run('''
        import decimal, threading
        shop = askdb.connect(max_repairs=9)
        @shop.add_tool
        def rate(currency: str, year: "int | None" = 2026):
            """Dollars for one unit."""
            assert threading.current_thread() is threading.main_thread()
            if currency != "EUR":
                raise askdb.ToolError("only EUR is known")
            return {"rate": decimal.Decimal("1.10"), "year": year, "n": shop.sql("SELECT 1").rows}
        assert "no description" in failure(shop.add_tool, lambda: 1).message
        assert '"x"' in failure(shop.add_tool, lambda x: 1, name="a", description="A.").message
        assert "exists" in failure(shop.add_tool, rate).message
        shop.ask("What is a euro worth?")
        assert "after a question" in failure(shop.add_tool, rate, name="late").message
    ''')
    assert model.requests[0].json["tools"][-1]["function"] == {
        "name": "rate",
        "description": "Dollars for one unit.",
        "parameters": {
            "type": "object",
            "properties": {"currency": {"type": "string"}, "year": {"type": "integer"}},
            "required": ["currency"],
        },
    }
    told = ["of type string", "colour", "only EUR", '{"rate": "1.10", "year": 2026, "n": [[1]]}']
    for index, part in enumerate(told, 1):
        assert part in model.last_told(index)


def test_a_tools_own_exception_reaches_the_caller_and_never_the_model(python, model):
    model.script(calls("broken", {}))
    python.run("""
        shop = askdb.connect()
        shop.add_tool(lambda: {}["a secret"], name="broken", description="Fails.")
        assert isinstance(failure(shop.ask, "Try it."), KeyError)
    """)
    assert len(model.requests) == 1


def test_a_whole_number_is_an_integer_however_it_is_written(python, model):
    model.script(calls("note", {"year": 2025.5}), calls("note", {"year": 2025.0}), says("Done."))
    printed = python.run("""
        def note(year: int):
            print(repr(year))
        shop = askdb.connect()
        shop.add_tool(note, description="Notes a year.")
        shop.ask("Try it.")
    """)
    assert printed == "2025\n"


def test_a_tool_may_be_a_coroutine(python, model):
    model.script(calls("tags", {"names": ["a", "b"]}), says("Done."), calls("tags", {"names": []}))
    python.run("""
        import asyncio
        async def tags(names):
            await asyncio.sleep(0)
            return "+".join(names)
        shop = askdb.connect()
        schema = {"type": "object", "properties": {"names": {"type": "array"}}}
        shop.add_tool(tags, description="Joins.", parameters=schema)
        asyncio.run(shop.ask_async("Join them."))
        assert "ask_async" in failure(shop.ask, "Join them.").hint
    """)
    assert "a+b" in model.last_told(1)


def test_the_manuals_examples_run(python, model):
    sql = "SELECT country, count(*) AS n FROM customers GROUP BY 1 ORDER BY 2 DESC LIMIT 5"
    model.script(answers_after(sql, "It is 103."))
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.S)
    assert "United States" in python.run("\n".join(examples))


def test_the_released_surface(python):
    printed = python.run("""
        for name in askdb.__all__:
            item = getattr(askdb, name)
            members = {*dir(item), *getattr(item, "__dataclass_fields__", ())}
            members -= {*dir(Exception), *dir(tuple)}
            print(name, *sorted(member for member in members if member[0] != "_"))
    """)
    assert printed.splitlines() == [
        "Answer assumptions chart data error options queries question status text to_pandas "
        "warnings",
        "Caveat code message",
        "Column name type",
        "Conversation ask ask_async events events_async",
        "Database add_tool ask ask_async close conversation events events_async sql sql_async",
        "Error",
        "Event answer approve data error query text type",
        "Query columns rows sql to_pandas truncation warnings",
        "ToolError",
        "connect",
    ]


def test_the_signatures_are_the_headers(python):
    """ctypes takes them on trust."""
    header = re.sub(r"/\*.*?\*/", "", (ROOT / "include/askdb.h").read_text(), flags=re.S)
    scalars = {"void": None, "bool": "c_bool", "size_t": "c_ulong", "double": "c_double"}

    def ctype(declared):
        if "*" in declared:
            is_text = declared.startswith("const char")
            return "c_char_p" if is_text else "LP_c_void_p" if "**" in declared else "c_void_p"
        name = declared.split()[0]
        return "CFunctionType" if name.endswith("Handler") else scalars.get(name, "c_int")

    declared = {
        name: [ctype(result), *(ctype(p.strip()) for p in parameters.split(",") if p != "void")]
        for result, name, parameters in re.findall(r"^(\w.*?)(askdb_\w+)\(([^)]*)\);", header, re.M)
    }
    printed = python.run("""
        import json
        print(json.dumps({
            name: [kind and kind.__name__ for kind in (function.restype, *function.argtypes)]
            for name, function in vars(askdb._library.c).items()
        }))
    """)
    bound = json.loads(printed)
    assert bound == {name: declared[name] for name in bound}
