"""Have the scripted model call the catalog tools, and read what it is told."""

import re
from collections.abc import Iterable
from typing import Any

from tests.support.model import Model, call, says, stream

MATCH = re.compile(r"(?:: |, )(.+?) = '((?:[^']|'')*)'")


def script_lookups(model: Model, requests: Iterable[tuple[str, Any]]) -> None:
    parts = (call(name, arguments, index) for index, (name, arguments) in enumerate(requests))
    model.script(stream(*parts, finish="tool_calls"), says("I have looked."))


def replies(model: Model) -> list[str]:
    messages = model.requests[-1].json["messages"]
    return [message["content"] for message in messages if message["role"] == "tool"]


def stored_values(reply: str) -> list[tuple[str, str]]:
    """Each column and value in a reply of search_schema."""
    line = reply.split("\n")[0] if reply.startswith("Stored values") else ""
    return [(column, value.replace("''", "'")) for column, value in MATCH.findall(line)]


def match_values(askdb: Any, model: Model, *questions: str) -> list[list[tuple[str, str]]]:
    script_lookups(model, (("search_schema", {"query": text}) for text in questions))
    limits = {"ASKDB_MAX_CALLS_PER_QUERY": "100", "ASKDB_MAX_TOOL_CALLS": "100"}
    outcome = askdb("ask", "What is there?", env=limits)
    assert outcome.status == 0, outcome
    return [stored_values(reply) for reply in replies(model)]
