"""One blocking call of the library, on a thread of its own.

Python cannot raise KeyboardInterrupt inside C, so the caller waits for messages instead. Whatever
ends that wait early cancels the call. Tools and approvals are handed over to the caller, so the
user's code never runs below a C frame."""

import threading
import weakref
from collections.abc import AsyncGenerator, Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from queue import Empty, SimpleQueue
from typing import Any

from askdb._library import c
from askdb._results import Event
from askdb._tools import ToolCall

# A signal that lands on another thread does not wake a wait.
POLL_SECONDS = 0.05

Message = Event | ToolCall | None  # None is the last
_running = threading.local()
_served: ContextVar[tuple["Job", ...]] = ContextVar("served", default=())


def current_job() -> "Job":
    job: Job = _running.job
    return job


class Job:
    def __init__(self, work: Callable[["Job"], object]) -> None:
        self.cancel = c.askdb_cancel_new()
        weakref.finalize(self, c.askdb_cancel_free, self.cancel).atexit = False
        self.post: Callable[[Message], None]
        self.waiters = _served.get()  # the jobs whose tool has started this one
        self._work = work
        self._result: object = None
        self._failure: BaseException | None = None
        self._replies: SimpleQueue[object] = SimpleQueue()
        self._has_ended = threading.Event()
        self._thread: threading.Thread | None = None

    # On the job's thread.

    def _main(self) -> None:
        _running.job = self
        try:
            self._result = self._work(self)
        except BaseException as failure:
            self.fail(failure)
        finally:
            self._has_ended.set()
            self.post(None)

    @property
    def is_stopped(self) -> bool:
        return bool(c.askdb_cancel_is_requested(self.cancel))

    def hand_over(self, message: Message) -> Any:
        """Waits for the caller to deal with `message`. Gives None once the job is stopped."""
        if self.is_stopped:
            return None
        self.post(message)
        return self._replies.get()

    def fail(self, failure: BaseException) -> None:
        """An exception cannot pass through C, so it waits here for the caller."""
        self._failure = self._failure or failure
        self.stop()

    # On any thread.

    def stop(self) -> None:
        c.askdb_cancel_request(self.cancel)
        self._replies.put(None)

    def wait(self) -> None:
        # A log handler or the garbage collector may call this on a job's thread, which the job
        # that is waited for may need.
        if self._thread and not hasattr(_running, "job"):
            self._has_ended.wait()

    # On the caller's.

    def _start(self, post: Callable[[Message], None]) -> None:
        self.post = post
        thread = threading.Thread(target=self._main, name="askdb", daemon=True)
        self._thread = thread
        try:
            thread.start()
        except RuntimeError:
            self._thread = None
            raise

    @contextmanager
    def _serving(self) -> Iterator[None]:
        token = _served.set((*self.waiters, self))
        try:
            yield
        finally:
            _served.reset(token)

    def _pass(self, event: Event) -> None:
        if event._is_waiting:
            event._is_waiting = False
            self._replies.put(event._approved)

    def _outcome(self) -> Any:
        if self._failure:
            raise self._failure
        return self._result

    def events(self) -> Generator[Event, None, None]:
        messages: SimpleQueue[Message] = SimpleQueue()

        def take() -> Message:
            while True:
                with suppress(Empty):
                    return messages.get(timeout=POLL_SECONDS)

        try:
            self._start(messages.put)
            while message := take():
                if isinstance(message, ToolCall):
                    with self._serving():
                        self._replies.put(message.run())
                else:
                    yield message
                    self._pass(message)
        finally:
            self.stop()
            if self._thread and self._thread.is_alive():
                self.wait()
        self._outcome()

    async def events_async(self) -> AsyncGenerator[Event, None]:
        # Importing it takes longer than a question does, so only its users pay.
        import asyncio

        loop = asyncio.get_running_loop()
        messages: asyncio.Queue[Message] = asyncio.Queue()

        def post(message: Message) -> None:
            try:
                loop.call_soon_threadsafe(messages.put_nowait, message)
            except RuntimeError:  # the loop was closed
                self.stop()

        self._start(post)
        try:
            while message := await messages.get():
                if isinstance(message, ToolCall):
                    with self._serving():
                        self._replies.put(await message.run_async())
                else:
                    yield message
                    self._pass(message)
        finally:
            self.stop()
            while not self._has_ended.is_set():
                await messages.get()
        self._outcome()

    def result(self) -> Any:
        for _ in self.events():
            pass
        return self._result

    async def result_async(self) -> Any:
        async for _ in self.events_async():
            pass
        return self._result
