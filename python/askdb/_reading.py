"""Copies the library's objects into Python's."""

from collections.abc import Callable
from decimal import Decimal

from askdb._library import c, decode, read_error, take_json
from askdb._results import Answer, Caveat, Column, Event, Query

# AskdbValueType
_NULL, _INTEGER, _REAL, _TEXT, _BLOB, _DECIMAL, _BOOLEAN = range(7)
_PARSERS: dict[int, Callable[[str], object]] = {
    _INTEGER: int,
    _DECIMAL: Decimal,
    _BOOLEAN: lambda text: text[0] in "t1",
    # X'00FF', \x00ff or 0x00ff
    _BLOB: lambda text: bytes.fromhex(text[2:].rstrip("'")),
}


def _read_value(query: int, row: int, column: int) -> object:
    kind = c.askdb_query_value_type(query, row, column)
    if kind == _NULL:
        return None
    if kind == _REAL:
        return c.askdb_query_value_number(query, row, column)
    return _PARSERS.get(kind, str)(c.askdb_query_value_text(query, row, column).decode())


def read_query(query: int) -> Query:
    columns = range(c.askdb_query_column_count(query))
    caveats: list[Caveat] = []
    while code := c.askdb_query_warning_code(query, len(caveats)):
        message = c.askdb_query_warning_message(query, len(caveats))
        caveats.append(Caveat(decode(code), decode(message)))
    return Query(
        sql=decode(c.askdb_query_sql(query)),
        columns=[
            Column(
                decode(c.askdb_query_column_name(query, column)),
                decode(c.askdb_query_column_type(query, column)),
            )
            for column in columns
        ],
        rows=[
            tuple(_read_value(query, row, column) for column in columns)
            for row in range(c.askdb_query_row_count(query))
        ],
        truncation=decode(c.askdb_query_truncation(query)) or None,
        warnings=caveats,
    )


def read_answer(answer: int) -> Answer:
    data = take_json(c.askdb_answer_json(answer))
    error = c.askdb_answer_error(answer)
    return Answer(
        status=data["status"],
        question=data["question"],
        text=data["answer"],
        queries=[
            read_query(c.askdb_answer_query(answer, index))
            for index in range(c.askdb_answer_query_count(answer))
        ],
        options=data["clarification"]["options"] if data["clarification"] else [],
        assumptions=data["assumptions"],
        warnings=[Caveat(warning["code"], warning["message"]) for warning in data["warnings"]],
        chart=data["chart"],
        error=read_error(error) if error else None,
        data=data,
    )


def read_event(event: int) -> Event:
    data = take_json(c.askdb_event_json(event))
    query = c.askdb_event_query(event)
    answer = c.askdb_event_answer(event)
    error = c.askdb_event_error(event)
    return Event(
        type=data["type"],
        text=decode(c.askdb_event_text(event)),
        query=read_query(query) if query else None,
        answer=read_answer(answer) if answer else None,
        error=read_error(error) if error else None,
        data=data,
    )
