"""A scripted model and a client that are light enough to load a server from the same machine."""

import asyncio
import json
import re
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any

from bench.question import QUESTION
from tests.support import model

HEAD_END = b"\r\n\r\n"
WANTS_STREAM = re.compile(rb'"stream": ?true')

ToolCall = tuple[str, dict[str, str]]


async def read_message(reader: asyncio.StreamReader) -> bytes:
    head = (await reader.readuntil(HEAD_END)).lower()
    return await reader.readexactly(int(head.split(b"content-length:")[1].split(b"\r")[0]))


def framed(first_lines: str, body: bytes) -> bytes:
    return f"{first_lines}\r\nContent-Length: {len(body)}".encode() + HEAD_END + body


def streamed_reply(step: ToolCall | str) -> bytes:
    response = model.says(step) if isinstance(step, str) else model.calls(*step)
    body = b"".join(part for part in response.parts if isinstance(part, bytes))
    return framed("HTTP/1.1 200 OK\r\nContent-Type: text/event-stream", body)


def whole_reply(step: ToolCall | str) -> bytes:
    choice: dict[str, Any]
    if isinstance(step, str):
        choice = {"message": {"role": "assistant", "content": step}, "finish_reason": "stop"}
    else:
        function = {"name": step[0], "arguments": json.dumps(step[1])}
        call = {"id": f"call_{step[0]}", "type": "function", "function": function}
        message = {"role": "assistant", "content": None, "tool_calls": [call]}
        choice = {"message": message, "finish_reason": "tool_calls"}
    usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
    body = {"id": "reply", "model": "scripted", "choices": [choice | {"index": 0}], "usage": usage}
    return framed("HTTP/1.1 200 OK\r\nContent-Type: application/json", json.dumps(body).encode())


class LightModel:
    """Answers the question with one tool call after another, and then with one sentence."""

    def __init__(self, calls: Sequence[ToolCall], prose: str) -> None:
        self.delay = 0.0
        self.barrier: asyncio.Barrier | None = None
        self.url = ""
        self.calls = 0
        self.bytes_received = 0
        steps: list[ToolCall | str] = [*calls, prose]
        self.replies = [(whole_reply(step), streamed_reply(step)) for step in steps]

    def reply_to(self, request: bytes) -> bytes:
        self.calls += 1
        self.bytes_received += len(request)
        results = request.count(b'"tool_call_id"', request.rindex(QUESTION.encode()))
        return self.replies[results][WANTS_STREAM.search(request) is not None]

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            while True:
                reply = self.reply_to(await read_message(reader))
                if self.delay:
                    await asyncio.sleep(self.delay)
                if self.barrier:
                    await self.barrier.wait()
                writer.write(reply)
        except (asyncio.IncompleteReadError, asyncio.CancelledError, ConnectionError):
            writer.close()

    @asynccontextmanager
    async def running(self) -> AsyncIterator["LightModel"]:
        server = await asyncio.start_server(self.serve, "127.0.0.1", 0, backlog=4096)
        self.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1"
        try:
            yield self
        finally:
            server.close()


class Client:
    """One connection, which stays open."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.reader = reader
        self.writer = writer

    async def post(self, path: str, body: dict[str, str], header: str) -> str:
        first_lines = (
            f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n{header}"
        )
        self.writer.write(framed(first_lines, json.dumps(body).encode()))
        return (await read_message(self.reader)).decode()


@asynccontextmanager
async def connected(port: int) -> AsyncIterator[Client]:
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    try:
        yield Client(reader, writer)
    finally:
        writer.close()
