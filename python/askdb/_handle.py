"""The library's handle, and the jobs that use it. It is never freed under one of them."""

import json
import logging
import os
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

from askdb._errors import Error
from askdb._job import POLL_SECONDS, Job, current_job
from askdb._library import Handler, c, checked, decode, encode
from askdb._reading import read_answer, read_event, read_query
from askdb._results import Answer, Query
from askdb._tools import ToolCall

log = logging.getLogger("askdb")
# ASKDB_EVENT_PROGRESS and ASKDB_EVENT_NOTICE
_LOG_LEVELS = {9: logging.INFO, 10: logging.WARNING}


def _handler(take: Callable[[Job, int], None]) -> Any:
    def call(subject: int, _user_data: None) -> None:
        job = current_job()
        try:
            take(job, subject)
        except BaseException as failure:
            job.fail(failure)

    return Handler(call)


@_handler
def _log_event(_job: Job, event: int) -> None:
    if level := _LOG_LEVELS.get(c.askdb_event_kind(event)):
        log.log(level, "%s", decode(c.askdb_event_text(event)))


@_handler
def _post_event(job: Job, pointer: int) -> None:
    event = read_event(pointer)
    if event.type != "approval":
        job.post(event)
        return
    event._is_waiting = True
    if (sql := job.hand_over(event)) is not None:
        c.askdb_event_approve(pointer, sql)


class Memory:
    """An AskdbConversation, which serves one question at a time."""

    def __init__(self) -> None:
        self._pointer = c.askdb_conversation_new(None)
        self._lock = threading.Lock()
        self._holder: Job | None = None
        weakref.finalize(self, c.askdb_conversation_free, self._pointer).atexit = False

    @contextmanager
    def use(self, job: Job) -> Iterator[int]:
        if self._holder in job.waiters:
            raise Error(
                "config",
                "a tool cannot ask in the conversation that waits for it",
                "Ask the database, or another conversation.",
            )
        while not self._lock.acquire(timeout=POLL_SECONDS):
            if job.is_stopped:
                raise Error("cancelled", "interrupted", "Nothing was changed; ask again.")
        self._holder = job
        try:
            yield self._pointer
        finally:
            self._holder = None
            self._lock.release()


class Handle:
    def __init__(self, pointer: int) -> None:
        self.name = decode(c.askdb_database_name(pointer))
        self._pointer: int | None = pointer
        self._lock = threading.RLock()
        self._jobs: set[Job] = set()
        self._was_asked = False
        self._is_closed = False
        # A forked child has the parent's sockets, and none of the threads that enforce limits.
        self._process = os.getpid()

    @contextmanager
    def _hold(self) -> Iterator[int]:
        if os.getpid() != self._process:
            raise Error(
                "config",
                "cannot use a database that another process opened",
                "Call askdb.connect() after the fork.",
            )
        with self._lock:
            if self._is_closed or self._pointer is None:
                raise Error("config", "the database is closed", "Call askdb.connect() again.")
            yield self._pointer

    def _free_if_unused(self) -> None:
        with self._lock:
            if self._is_closed and not self._jobs:
                pointer, self._pointer = self._pointer, None
                c.askdb_close(pointer)

    @contextmanager
    def _use(self, job: Job, *, is_question: bool) -> Iterator[int]:
        with self._hold() as pointer:
            self._jobs.add(job)
            self._was_asked |= is_question
        try:
            yield pointer
        finally:
            with self._lock:
                self._jobs.remove(job)
            self._free_if_unused()

    def close(self) -> None:
        if os.getpid() != self._process:
            return
        with self._lock:
            self._is_closed = True
            jobs = list(self._jobs)
        for job in jobs:
            job.stop()
        for job in jobs:
            job.wait()
        self._free_if_unused()

    def ask(self, question: bytes, memory: Memory | None, job: Job, has_events: bool) -> Answer:
        on_event = _post_event if has_events else _log_event
        with (
            self._use(job, is_question=True) as pointer,
            memory.use(job) if memory else nullcontext() as conversation,
        ):
            result = c.askdb_ask(pointer, conversation, question, on_event, None, job.cancel)
        try:
            answer = read_answer(result)
        finally:
            c.askdb_answer_free(result)
        if answer.status == "failed" and answer.error:
            raise answer.error
        return answer

    def run_sql(self, sql: bytes, job: Job) -> Query:
        with self._use(job, is_question=False) as pointer:
            result = checked(c.askdb_run_sql, pointer, sql, job.cancel)
        try:
            return read_query(result)
        finally:
            c.askdb_query_free(result)

    def add_tool(
        self, function: Callable[..., object], name: str, description: str, schema: dict[str, Any]
    ) -> object:
        """The caller keeps the result for as long as it may ask: C holds its address."""

        @_handler
        def on_call(job: Job, call: int) -> None:
            arguments = json.loads(c.askdb_tool_call_arguments(call))
            if reply := job.hand_over(ToolCall(function, schema, arguments)):
                send = c.askdb_tool_call_fail if reply.is_failure else c.askdb_tool_call_reply
                send(call, reply.text.replace("\0", "\ufffd").encode(errors="replace"))

        texts = encode(name, "the name"), encode(description, "the description")
        parameters = json.dumps(schema).encode()
        with self._hold() as pointer:
            if self._was_asked:
                raise Error(
                    "config",
                    f'cannot add tool "{name}" after a question',
                    "Connect again, and add your tools first.",
                )
            checked(c.askdb_add_tool, pointer, *texts, parameters, on_call, None)
        return on_call
