"""connect(), and what can be done with its result."""

from __future__ import annotations

import inspect
import itertools
import os
import weakref
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Callable, Generator, Sequence
from typing import Any, TypeVar, cast

from askdb._errors import Error
from askdb._handle import Handle, Memory, log
from askdb._job import Job
from askdb._library import c, checked, decode, encode, encode_path
from askdb._results import Answer, Event, Query
from askdb._tools import schema_of

Path = str | os.PathLike[str]
Setting = Path | bool | int | float | Sequence[str] | None
Function = TypeVar("Function", bound=Callable[..., object])


class _Asker(ABC):
    @abstractmethod
    def _question(self, question: str, *, has_events: bool) -> Job: ...

    def ask(self, question: str) -> Answer:
        """Waits for the answer, and raises Error if the question fails. Ctrl-C cancels it."""
        return cast(Answer, self._question(question, has_events=False).result())

    async def ask_async(self, question: str) -> Answer:
        """As ask(). Cancelling the task cancels the question."""
        return cast(Answer, await self._question(question, has_events=False).result_async())

    def events(self, question: str) -> Generator[Event, None, None]:
        """Gives each step as it happens. The last has the type "end", and the answer.

        A failure is raised after that. Closing the iterator cancels the question."""
        return self._question(question, has_events=True).events()

    def events_async(self, question: str) -> AsyncGenerator[Event, None]:
        """As events(), for `async for`."""
        return self._question(question, has_events=True).events_async()


class Database(_Asker):
    """A database and a model, from connect(). It serves many threads and tasks at once."""

    def __init__(self, handle: Handle) -> None:
        self._handle = handle
        # Not the handle's: a tool often uses its database, which the finalizer would keep alive.
        self._tools: list[object] = []
        weakref.finalize(self, handle.close)

    def _question(self, question: str, *, has_events: bool, memory: Memory | None = None) -> Job:
        text = encode(question, "the question")
        return Job(lambda job: self._handle.ask(text, memory, job, has_events))

    def _statement(self, sql: str) -> Job:
        text = encode(sql, "the statement")
        return Job(lambda job: self._handle.run_sql(text, job))

    def conversation(self) -> Conversation:
        """Starts a series of questions, in which each may refer to the earlier ones."""
        return Conversation(self)

    def sql(self, sql: str) -> Query:
        """Runs one statement, under the guard, limits and checks that the model's get."""
        return cast(Query, self._statement(sql).result())

    async def sql_async(self, sql: str) -> Query:
        """As sql()."""
        return cast(Query, await self._statement(sql).result_async())

    def add_tool(
        self,
        function: Function,
        *,
        name: str | None = None,
        description: str | None = None,
        parameters: dict[str, Any] | None = None,
    ) -> Function:
        """Offers `function` to the model, and returns it, so that this can be a decorator.

        The defaults are its name, its docstring, and a JSON Schema of its annotations."""
        name = name or getattr(function, "__name__", "")
        description = description or inspect.getdoc(function)
        if not description:
            raise Error(
                "config",
                f'tool "{name}" has no description',
                "Give it a docstring that tells the model when to call it.",
            )
        schema = schema_of(function) if parameters is None else parameters
        self._tools.append(self._handle.add_tool(function, name or "", description, schema))
        return function

    def close(self) -> None:
        """Cancels the questions that still run, and closes the connections."""
        self._handle.close()

    def __enter__(self) -> Database:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<askdb.Database {self._handle.name!r}>"


class Conversation(_Asker):
    """Questions that remember the earlier ones, from Database.conversation(). They take turns."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._memory = Memory()

    def _question(self, question: str, *, has_events: bool) -> Job:
        return self._database._question(question, has_events=has_events, memory=self._memory)


def _setting_text(name: str, value: Setting) -> bytes:
    what = f'setting "{name}"'
    if isinstance(value, bool | int | float):
        return str(value).lower().encode()
    if isinstance(value, str | os.PathLike):
        return encode_path(value, what)
    if not isinstance(value, list | tuple):
        raise TypeError(f"{what} cannot be a {type(value).__name__}")
    items = [encode(item, f"an item of {what}") for item in value]
    # It would become two items, and a rule to hide or deny it would not hold.
    if any(b"," in item for item in items):
        raise Error("config", f"an item of {what} holds a comma", "List it in askdb.yaml.")
    return b",".join(items)


def connect(
    db: Path | None = None,
    *,
    config: Path | None = None,
    isolated: bool = False,
    **settings: Setting,
) -> Database:
    """Opens `db`: a path, a database's URL, or "demo". The model is not reached until a question.

    `settings` have the names in docs/settings.md. As for the command, the rest come from the
    environment, ./.env, and `config` or ./askdb.yaml. With `isolated`, none of those is read."""
    if isolated and config is not None:
        raise Error("config", "an isolated connection reads no file", "Leave out one of the two.")
    file = None if config is None else encode_path(config, "config")
    given = {
        encode(name, "a setting's name"): _setting_text(name, value)
        for name, value in ({"db": db} | settings).items()
        if value is not None
    }

    def open_database(job: Job) -> Database:
        loaded = c.askdb_config_new()
        try:
            for name, text in given.items():
                checked(c.askdb_config_set, loaded, name, text)
            if not isolated:
                checked(c.askdb_config_load, loaded, file)
            notices = (c.askdb_config_notice(loaded, index) for index in itertools.count())
            for notice in itertools.takewhile(bool, notices):
                log.warning("%s", decode(notice))
            return Database(Handle(checked(c.askdb_open, loaded, job.cancel)))
        finally:
            c.askdb_config_free(loaded)

    return cast(Database, Job(open_database).result())
