"""A scripted model behind Chat Completions, which rejects the histories that real ones reject."""

import itertools
import json
import threading
from collections.abc import Callable
from typing import Any

from tests.support.server import Request, Response, Server, json_response

DONE = b"data: [DONE]\n\n"
USAGE = {
    "prompt_tokens": 100,
    "completion_tokens": 10,
    "prompt_tokens_details": {"cached_tokens": 40},
}
_call_numbers = itertools.count(1)

Step = Response | Callable[[Request], Response]


def event(value: Any) -> bytes:
    return b"data: " + json.dumps(value, ensure_ascii=False).encode() + b"\n\n"


def delta(finish: str | None = None, **fields: Any) -> bytes:
    return event({"choices": [{"index": 0, "delta": fields, "finish_reason": finish}]})


def raw(*parts: bytes | threading.Event) -> Response:
    return Response(parts, headers={"Content-Type": "text/event-stream"})


def stream(*parts: bytes | threading.Event, finish: str = "stop") -> Response:
    return raw(*parts, delta(finish) + event({"choices": [], "usage": USAGE}) + DONE)


def says(*pieces: str, finish: str = "stop") -> Response:
    return stream(*(delta(content=piece) for piece in pieces), finish=finish)


def call(name: str, arguments: Any, index: int = 0) -> bytes:
    """One tool call, with its arguments in two fragments."""
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    first = {"name": name, "arguments": text[:5]}
    opening = {"index": index, "id": f"call{next(_call_numbers)}", "function": first}
    rest = {"index": index, "function": {"arguments": text[5:]}}
    return delta(tool_calls=[opening]) + delta(tool_calls=[rest])


def calls(name: str, arguments: Any) -> Response:
    return stream(call(name, arguments), finish="tool_calls")


def runs(*statements: str) -> Response:
    parts = (call("execute_sql", {"sql": sql}, index) for index, sql in enumerate(statements))
    return stream(*parts, finish="tool_calls")


def refuses(status: int, message: str, code: str | None = None, **headers: str) -> Response:
    return json_response({"error": {"message": message, "code": code}}, status, **headers)


def find_fault(messages: list[dict[str, Any]]) -> str | None:
    unanswered: list[str] = []
    for message in messages:
        if message["role"] == "tool":
            if message["tool_call_id"] not in unanswered:
                return "a tool message answers no call"
            unanswered.remove(message["tool_call_id"])
        elif unanswered:
            return "a tool call has no result"
        for made in message.get("tool_calls", []):
            unanswered.append(made["id"])
            try:
                json.loads(made["function"]["arguments"])
            except ValueError:
                return "a tool call's arguments are not JSON"
    return "the last message is the assistant's" if messages[-1]["role"] == "assistant" else None


class Model(Server):
    def __init__(self) -> None:
        super().__init__()
        self.url = self.origin + "/v1"
        self.steps: list[Step] = []

    def script(self, *steps: Step) -> None:
        """The last step is repeated for as long as it is asked for."""
        self.steps = list(steps)

    def respond(self, request: Request) -> Response:
        if request.path == "/v1/models":
            return json_response({"data": [{"id": "scripted"}, {"id": "other"}]})
        if request.path.split("?")[0] != "/v1/chat/completions":
            return refuses(404, "no such route")
        if fault := find_fault(request.json["messages"]):
            return refuses(400, fault)
        step = self.steps.pop(0) if len(self.steps) > 1 else self.steps[0]
        return step if isinstance(step, Response) else step(request)

    def last_told(self, index: int = -1) -> str:
        return str(self.requests[index].json["messages"][-1]["content"])


def answers_after(sql: str, prose: str) -> Step:
    """A model without state, for questions that repeat or overlap."""

    def reply(request: Request) -> Response:
        return says(prose) if request.json["messages"][-1]["role"] == "tool" else runs(sql)

    return reply
