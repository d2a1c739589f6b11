"""The Python binding: many questions at once, and every way to stop one."""

import signal
import threading

import pytest

from tests.support.model import answers_after, calls, delta, says, stream
from tests.support.program import ENDLESS, wait_until

pytestmark = pytest.mark.plain_build

ANSWERS = answers_after("SELECT count(*) FROM products", "Done.")


@pytest.fixture
def stalled(model):
    """The first reply begins, and never ends."""
    release = threading.Event()
    model.script(stream(delta(reasoning_content="Hm."), release), ANSWERS)
    yield model
    release.set()


def test_ctrl_c_cancels_a_question_and_the_conversation_goes_on(python, stalled):
    process = python.begin("""
        import signal
        signal.signal(signal.SIGINT, signal.default_int_handler)
        chat = askdb.connect().conversation()
        try:
            chat.ask("How many?")
        except KeyboardInterrupt:
            print(chat.ask("How many?").text)
    """)
    wait_until(lambda: stalled.requests)
    process.send_signal(signal.SIGINT)
    assert python.end(process) == "Done.\n"


def test_python_runs_during_a_statement_and_ctrl_c_ends_it(python):
    printed = python.run(f"""
        import os, signal, threading
        signal.signal(signal.SIGINT, signal.default_int_handler)
        shop = askdb.connect(timeout=600, max_connections=1)
        try:
            threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
            shop.sql("{ENDLESS} SELECT count(*) FROM n")
        except KeyboardInterrupt:
            print(shop.sql("SELECT 7").rows)
    """)
    assert printed == "[(7,)]\n"


STOPS = {
    "break": """
        for event in chat.events("How many?"):
            if event.type == "thinking":
                break
        print(chat.ask("How many?").text)
    """,
    "task": """
        import asyncio
        async def main():
            async def watch():
                async for event in chat.events_async("How many?"):
                    if event.type == "thinking":
                        task.cancel()
            task = asyncio.create_task(watch())
            await asyncio.wait([task])
            assert task.cancelled()
            print((await chat.ask_async("How many?")).text)
        asyncio.run(main())
    """,
    "async break": """
        import asyncio
        async def main():
            async for event in chat.events_async("How many?"):
                if event.type == "thinking":
                    break
            print((await chat.ask_async("How many?")).text)
        asyncio.run(main())
    """,
    "close": """
        events = chat.events("How many?")
        next(event for event in events if event.type == "thinking")
        shop.close()
        assert failure(list, events).code == "cancelled"
        print("Done.")
    """,
    "exit": """
        events = chat.events("How many?")
        next(event for event in events if event.type == "thinking")
        print("Done.")
    """,
}


@pytest.mark.parametrize("way", STOPS)
def test_other_ways_to_stop(python, stalled, way):
    opening = "\n        shop = askdb.connect()\n        chat = shop.conversation()"
    assert python.run(opening + STOPS[way]) == "Done.\n"


def test_questions_overlap(python, model):
    """No reply comes until all forty have asked, which is more than asyncio's pool would run."""
    everyone = threading.Barrier(40)

    def reply(request):
        everyone.wait(30)
        return says("Hello, " + request.json["messages"][-1]["content"].split()[-1])

    model.script(reply)
    python.run("""
        import asyncio
        shop = askdb.connect()
        names = ["x" * length for length in range(1, 41)]
        async def main():
            return await asyncio.gather(*(shop.ask_async(f"Greet {name}") for name in names))
        assert [answer.text for answer in asyncio.run(main())] == [f"Hello, {n}" for n in names]
    """)


def test_a_log_handler_may_close_the_database(python, model):
    model.script(ANSWERS)
    python.run("""
        shop = askdb.connect(hide_columns=["not_there"])
        class Closer(logging.Handler):
            def emit(self, record):
                shop.close()
        logging.getLogger("askdb").addHandler(Closer())
        assert failure(shop.ask, "How many?").code == "cancelled"
        assert "closed" in failure(shop.sql, "SELECT 1").message
    """)


def test_a_forked_child_connects_for_itself_and_leaves_the_parents_alone(python, model, postgres):
    model.script(ANSWERS)
    python.run(f"""
        import os, sys, warnings
        warnings.filterwarnings("ignore", ".*fork", DeprecationWarning)
        shop, remote = askdb.connect(), askdb.connect("{postgres.create().url}")
        shop.ask("How many?")
        session = remote.sql("SELECT pg_backend_pid()").rows
        if os.fork() == 0:
            for inherited in shop, remote:
                assert "another process" in failure(inherited.sql, "SELECT 1").message
            assert askdb.connect().ask("How many?").text == "Done."
            sys.exit()
        assert os.wait()[1] == 0
        assert remote.sql("SELECT pg_backend_pid()").rows == session
        assert shop.ask("How many?").text == "Done."
    """)


def test_a_tool_cannot_make_its_question_wait_without_end(python, model):
    model.script(calls("again", {}), calls("again", {}), calls("nothing", {}))
    python.run("""
        import asyncio
        shop = askdb.connect()
        chat = shop.conversation()
        shop.add_tool(lambda: chat.ask("Why?"), name="again", description="Asks.")
        shop.add_tool(lambda: next(iter([])), name="nothing", description="Fails.")
        assert "waits for it" in failure(chat.ask, "Try it.").message
        assert "waits for it" in failure(asyncio.run, chat.ask_async("Try it.")).message
        assert isinstance(failure(asyncio.run, chat.ask_async("Try it.")).__cause__, StopIteration)
    """)


def test_a_database_that_only_its_own_tool_uses_is_collected(python):
    python.run("""
        import gc, weakref
        def connect():
            shop = askdb.connect()
            shop.add_tool(lambda: shop.sql("SELECT 1").rows, name="one", description="Counts.")
            return weakref.ref(shop)
        shop = connect()
        gc.collect()
        assert shop() is None
    """)
