"""What a question gives back. All of it is plain data, which outlives its database."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from askdb import _display
from askdb._errors import Error
from askdb._library import encode

if TYPE_CHECKING:
    import pandas


class Column(NamedTuple):
    name: str
    type: str  # as the engine names it


class Caveat(NamedTuple):
    """Why a result or an answer may be wrong or incomplete."""

    code: str
    message: str


@dataclass(frozen=True, kw_only=True, repr=False)
class Query:
    """A statement and its rows. A value is None, int, float, Decimal, bool, bytes or str."""

    sql: str
    columns: list[Column]
    rows: list[tuple[Any, ...]]
    truncation: str | None  # which limit cut the rows, as a sentence
    warnings: list[Caveat]

    def to_pandas(self) -> pandas.DataFrame:
        """The rows, with every digit. Warns if a limit cut them, as the frame cannot say so."""
        return _frame(self)

    def __repr__(self) -> str:
        return _display.as_text(_display.query_blocks(self))

    def _repr_html_(self) -> str:
        return _display.as_html(_display.query_blocks(self))


@dataclass(frozen=True, kw_only=True, repr=False)
class Answer:
    """How a question ended."""

    status: Literal["answered", "clarify", "declined", "failed"]
    question: str
    text: str  # the answer, the clarifying question or the reason for declining
    queries: list[Query]
    options: list[str]  # the choices that come with a clarifying question
    assumptions: list[str]
    warnings: list[Caveat]
    chart: dict[str, Any] | None  # Vega-Lite, with its data
    error: Error | None
    data: dict[str, Any]  # all of it, as `askdb ask --json` prints it

    def to_pandas(self) -> pandas.DataFrame:
        """The rows of the last query."""
        if not self.queries:
            raise Error(
                "failed",
                f'the answer rests on no query; its status is "{self.status}"',
                "Read its text, and ask again.",
            )
        return _frame(self.queries[-1])

    def __repr__(self) -> str:
        return _display.as_text(_display.answer_blocks(self))

    def _repr_html_(self) -> str:
        return _display.as_html(_display.answer_blocks(self))

    def _ipython_display_(self) -> None:
        _display.publish(self)


@dataclass(kw_only=True)
class Event:
    """One step of a question. Later releases may add types."""

    type: str
    text: str
    query: Query | None = field(repr=False)
    answer: Answer | None = field(repr=False)
    error: Error | None = field(repr=False)
    data: dict[str, Any] = field(repr=False)  # all of it, as the command prints it
    _approved: bytes | None = field(default=None, init=False, repr=False)
    _is_waiting: bool = field(default=False, init=False, repr=False)

    def approve(self, sql: str | None = None) -> None:
        """Lets the statement of an approval event run, or `sql` in its place."""
        if not self._is_waiting:
            raise Error(
                "config",
                "no statement waits on this event",
                'Approve an event of the type "approval" before you take the next one.',
            )
        self._approved = encode(self.text if sql is None else sql, "the statement")


def _dtype(values: Sequence[Any]) -> str | None:
    """Where pandas' own choice would turn integers into floats, and lose digits."""
    kinds = {type(value) for value in values}
    if kinds == {bool, type(None)}:
        return "boolean"
    largest = max((abs(value) for value in values if type(value) is int), default=0)
    if kinds == {int, type(None)}:
        return "Int64" if largest < 2**63 else "object"
    return "object" if kinds != {int} and largest > 2**53 else None


def _frame(query: Query) -> pandas.DataFrame:
    try:
        import pandas
    except ModuleNotFoundError as cause:
        raise ImportError("to_pandas() needs pandas\nhint: Run pip install pandas.") from cause
    if query.truncation:
        warnings.warn(query.truncation, stacklevel=3)
    columns = ([row[index] for row in query.rows] for index in range(len(query.columns)))
    # By position, since two columns can have one name.
    frame = pandas.DataFrame(
        {index: pandas.Series(values, dtype=_dtype(values)) for index, values in enumerate(columns)}
    )
    return frame.set_axis([column.name for column in query.columns], axis="columns")
