"""A small HTTP server on loopback, for the imitations that tests and benchmarks talk to."""

import contextlib
import json
import threading
from collections.abc import Iterable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self


@dataclass
class Request:
    method: str
    path: str
    headers: dict[str, str]
    body: bytes

    @property
    def json(self) -> Any:
        return json.loads(self.body)


@dataclass
class Response:
    """`parts` are sent one at a time. An Event among them is waited for."""

    parts: Iterable[bytes | threading.Event]
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


def json_response(value: Any, status: int = 200, **headers: str) -> Response:
    named = {name.replace("_", "-"): text for name, text in headers.items()}
    return Response([json.dumps(value).encode()], status, named)


class Server:
    def __init__(self) -> None:
        self.requests: list[Request] = []
        owner = self

        class Handler(BaseHTTPRequestHandler):
            disable_nagle_algorithm = True

            def do_GET(self) -> None:
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                headers = {name.lower(): value for name, value in self.headers.items()}
                request = Request(self.command, self.path, headers, body)
                owner.requests.append(request)
                with contextlib.suppress(ConnectionError):
                    self.send(owner.respond(request))

            do_POST = do_HEAD = do_CONNECT = do_GET

            def send(self, response: Response) -> None:
                self.send_response(response.status)
                for name, value in response.headers.items():
                    self.send_header(name, value)
                self.end_headers()
                for part in response.parts:
                    if isinstance(part, bytes):
                        self.wfile.write(part)
                    else:
                        part.wait(60)

            def log_message(self, format: str, *args: Any) -> None:
                pass

        class Listener(ThreadingHTTPServer):
            request_queue_size = 64

        self.listener = Listener(("127.0.0.1", 0), Handler)
        self.origin = f"http://127.0.0.1:{self.listener.server_port}"

    def respond(self, request: Request) -> Response:
        raise NotImplementedError

    def __enter__(self) -> Self:
        threading.Thread(target=self.listener.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.listener.shutdown()
        self.listener.server_close()
