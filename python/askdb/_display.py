"""How an answer looks at a prompt and in a notebook.

Every text here may come from the database or the model, so none may act as HTML, as TeX, or as
a terminal's control sequence."""

from __future__ import annotations

import html
import re
import unicodedata
from decimal import Decimal
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from askdb._results import Answer, Query

MAX_ROWS = 50
MAX_CELL_CHARACTERS = 200
# Notebooks draw this version without an extension, and askdb's charts use nothing newer.
CHART_TYPE = "application/vnd.vegalite.v5+json"
CHART_SCHEMA = "https://vega.github.io/schema/vega-lite/v5.json"
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class Code(NamedTuple):
    text: str


class Table(NamedTuple):
    lines: list[list[str]]  # the first is the heading
    is_numeric: list[bool]


Block = str | Code | Table


def _visible(text: str) -> str:
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)


def _cell(value: object) -> str:
    if isinstance(value, bytes):
        value = f"X'{value[:MAX_CELL_CHARACTERS].hex().upper()}'"
    text = "NULL" if value is None else format(value, "f" if isinstance(value, Decimal) else "")
    if len(text) > MAX_CELL_CHARACTERS:
        text = text[:MAX_CELL_CHARACTERS] + "…"
    return _visible(text).replace("\n", "\\n").replace("\t", "\\t")


def query_blocks(query: Query) -> list[Block]:
    rows, count = query.rows[:MAX_ROWS], len(query.rows)
    lines = [[column.name for column in query.columns], *rows]
    is_numeric = [
        any(type(row[index]) in (int, float, Decimal) for row in rows)
        for index in range(len(query.columns))
    ]
    part = f"the first {len(rows)} of " if count > len(rows) else ""
    return [
        Code(query.sql),
        Table([[_cell(value) for value in line] for line in lines], is_numeric),
        f"({part}{count} row{'' if count == 1 else 's'})",
        *([f"Warning: {query.truncation}"] if query.truncation else []),
        *(f"Warning: {caveat.message}" for caveat in query.warnings),
    ]


def answer_blocks(answer: Answer) -> list[Block]:
    blocks = [block for query in answer.queries for block in query_blocks(query)]
    closing = [
        answer.text,
        "\n".join(f"{number}. {option}" for number, option in enumerate(answer.options, 1)),
        *answer.assumptions,
        *(f"Warning: {caveat.message}" for caveat in answer.warnings),
        "\n".join(f"Try: {question}" for question in answer.data["suggestions"]),
        f"Error: {answer.error}" if answer.error else "",
    ]
    return blocks + [text for text in closing if text and text not in blocks]


def _width(text: str) -> int:
    return sum(
        0 if unicodedata.combining(letter) else 1 + (unicodedata.east_asian_width(letter) in "WF")
        for letter in text
    )


def _text_table(table: Table) -> str:
    widths = [max(map(_width, column)) for column in zip(*table.lines, strict=True)]

    def pad(cell: str, width: int, is_numeric: bool) -> str:
        space = " " * (width - _width(cell))
        return space + cell if is_numeric else cell + space

    heading, *rows = (
        " | ".join(map(pad, line, widths, table.is_numeric)).rstrip() for line in table.lines
    )
    return "\n".join([heading, "-+-".join("-" * width for width in widths), *rows])


def as_text(blocks: list[Block]) -> str:
    return "\n\n".join(
        _text_table(block)
        if isinstance(block, Table)
        else _visible(block.text if isinstance(block, Code) else block)
        for block in blocks
    )


def _element(tag: str, style: str, text: str) -> str:
    return f'<{tag} style="{style}">{html.escape(_visible(text))}</{tag}>'


def _html_block(block: Block) -> str:
    if isinstance(block, str):
        return _element("p", "white-space:pre-wrap", block)
    if isinstance(block, Code):
        return _element("pre", "white-space:pre-wrap", block.text)
    styles = [f"text-align:{'right' if is_numeric else 'left'}" for is_numeric in block.is_numeric]

    def row(tag: str, line: list[str]) -> str:
        return (
            f"<tr>{''.join(_element(tag, *cell) for cell in zip(styles, line, strict=True))}</tr>"
        )

    body = "".join(row("td", line) for line in block.lines[1:])
    return f"<table><thead>{row('th', block.lines[0])}</thead><tbody>{body}</tbody></table>"


def as_html(blocks: list[Block]) -> str:
    # Without these classes, MathJax reads "$5 to $10" as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(map(_html_block, blocks))}</div>'


def publish(answer: Answer) -> None:
    """A notebook shows one form of each output, so the chart is an output of its own."""
    from IPython.display import publish_display_data

    blocks = answer_blocks(answer)
    publish_display_data({"text/plain": as_text(blocks), "text/html": as_html(blocks)})
    if answer.chart:
        chart = answer.chart | {"$schema": CHART_SCHEMA}
        publish_display_data({"text/plain": "(a Vega-Lite chart)", CHART_TYPE: chart})
