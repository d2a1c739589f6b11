"""A scripted model and a client that are light enough to load a server from the same machine."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from tests.support import model

HEAD_END = b"\r\n\r\n"


async def read_message(reader: asyncio.StreamReader) -> bytes:
    head = (await reader.readuntil(HEAD_END)).lower()
    return await reader.readexactly(int(head.split(b"content-length:")[1].split(b"\r")[0]))


def framed(first_lines: str, body: bytes) -> bytes:
    return f"{first_lines}\r\nContent-Length: {len(body)}".encode() + HEAD_END + body


class LightModel:
    """Answers any question with one statement and one sentence, over connections that stay open."""

    def __init__(self, sql: str, prose: str) -> None:
        self.delay = 0.0
        self.barrier: asyncio.Barrier | None = None
        self.url = ""
        self.replies = [
            framed(
                "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream",
                b"".join(part for part in step.parts if isinstance(part, bytes)),
            )
            for step in (model.runs(sql), model.says(prose))
        ]

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            while True:
                has_rows = b'"tool_call_id"' in await read_message(reader)
                if self.delay:
                    await asyncio.sleep(self.delay)
                if self.barrier:
                    await self.barrier.wait()
                writer.write(self.replies[has_rows])
        except (asyncio.IncompleteReadError, asyncio.CancelledError, ConnectionError):
            writer.close()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        server = await asyncio.start_server(self.serve, "127.0.0.1", 0, backlog=4096)
        self.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1"
        yield
        server.close()


async def post_many(port: int, token: str, path: str, body: Any, count: int) -> AsyncIterator[Any]:
    """The replies to one request, sent `count` times over one connection."""
    first_lines = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}"
    request = framed(first_lines, json.dumps(body).encode())
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    for _ in range(count):
        writer.write(request)
        yield json.loads(await read_message(reader))
    writer.close()
