"""A Python function as a tool: its schema, and one call of it by the model."""

import inspect
import json
import types
import typing
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from askdb._errors import Error, ToolError

_JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean"}
_ACCEPTED = {"string": (str,), "integer": (int,), "number": (int, float), "boolean": (bool,)}


class Reply(NamedTuple):
    text: str
    is_failure: bool = False


def _json_type(annotation: Any) -> str | None:
    if typing.get_origin(annotation) in (typing.Union, types.UnionType):
        kinds = [kind for kind in typing.get_args(annotation) if kind is not type(None)]
        return _json_type(kinds[0]) if len(kinds) == 1 else None
    return _JSON_TYPES.get(annotation) if isinstance(annotation, type) else None


def schema_of(function: Callable[..., object]) -> dict[str, Any]:
    properties, required = {}, []
    for name, parameter in inspect.signature(function, eval_str=True).parameters.items():
        kind = _json_type(parameter.annotation)
        if not kind or parameter.kind not in (
            parameter.POSITIONAL_OR_KEYWORD,
            parameter.KEYWORD_ONLY,
        ):
            raise Error(
                "config",
                f'cannot describe parameter "{name}" to the model',
                "Make it a named str, int, float or bool, or give a JSON Schema as parameters.",
            )
        properties[name] = {"type": kind}
        if parameter.default is parameter.empty:
            required.append(name)
    return {"type": "object", "properties": properties, "required": required}


def _reply(result: object) -> Reply:
    if isinstance(result, str):
        return Reply(result)
    return Reply(json.dumps(result, ensure_ascii=False, default=str))


@dataclass
class ToolCall:
    function: Callable[..., object]
    schema: dict[str, Any]
    arguments: dict[str, Any]

    def _start(self) -> object:
        """The model's slips go back to it, and never reach the function."""
        # Some models write null for an argument that they mean to leave out.
        required = self.schema.get("required", ())
        arguments = {k: v for k, v in self.arguments.items() if v is not None or k in required}
        for name, value in arguments.items():
            member = self.schema.get("properties", {}).get(name)
            kind = member.get("type") if isinstance(member, dict) else None
            # To JSON Schema, 2.0 is an integer.
            if kind == "integer" and type(value) is float and value.is_integer():
                arguments[name] = int(value)
            elif isinstance(kind, str) and type(value) not in _ACCEPTED.get(kind, (type(value),)):
                raise ToolError(f'argument "{name}" must be of type {kind}')
        try:
            inspect.signature(self.function).bind(**arguments)
        except TypeError as slip:
            raise ToolError(str(slip)) from None
        try:
            return self.function(**arguments)
        except StopIteration as cause:  # asyncio cannot pass it on, and would wait without end
            raise RuntimeError("the tool raised StopIteration") from cause

    def run(self) -> Reply:
        try:
            result = self._start()
        except ToolError as failure:
            return Reply(str(failure), is_failure=True)
        if inspect.iscoroutine(result):
            result.close()
            raise Error(
                "config", "cannot await a tool in this call", "Use ask_async() or events_async()."
            )
        return _reply(result)

    async def run_async(self) -> Reply:
        import asyncio

        try:
            result = await asyncio.to_thread(self._start)
            return _reply(await result if inspect.isawaitable(result) else result)
        except ToolError as failure:
            return Reply(str(failure), is_failure=True)
