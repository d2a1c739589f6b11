"""A running `askdb serve`, and a client that holds every reply to its OpenAPI document."""

import http.client
import json
import re
import signal
import tempfile
from dataclasses import dataclass
from urllib.parse import urlsplit

from jsonschema import Draft202012Validator

TOKEN = "a-token-for-the-tests-only"


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def events(self):
        lines = self.body.decode().split("\n")
        return [json.loads(line[6:]) for line in lines if line.startswith("data: ")]

    def assert_problem(self, status, cause):
        assert self.status == status, self.body
        assert cause in self.json["error"]["message"]
        assert self.json["error"]["hint"]


class Served:
    """Leaving the `with` block stops it, and fails unless it exits cleanly."""

    def __init__(self, askdb, *arguments, env=None, token=TOKEN, port=0):
        self.token = token
        self.log_file = tempfile.NamedTemporaryFile(dir=askdb.folder)  # noqa: SIM115
        env = ({"ASKDB_TOKEN": token} if token else {}) | (env or {})
        self.process = askdb.start(
            "serve", "--port", port, *arguments, env=env, stderr=self.log_file
        )
        line = self.process.stdout.readline().decode()
        assert "http" in line, self.log_text
        self.link = line.split()[-1]
        self.port = port or urlsplit(self.link).port
        if not self.port:
            self.process.kill()
            raise AssertionError("with a public_url the link has no port, so choose one")
        self.origin = f"http://127.0.0.1:{self.port}"
        self.document = json.load(self.open("GET", "/openapi.json").getresponse())

    @property
    def log_text(self):
        with open(self.log_file.name) as file:
            return file.read()

    @property
    def log(self):
        return [json.loads(line) for line in self.log_text.splitlines() if line.startswith("{")]

    def open(self, method, path, body=None, *, token=..., headers=None):
        """Sends a request, and gives the connection. `token=None` sends none."""
        token = self.token if token is ... else token
        sent = {"Authorization": f"Bearer {token}"} if token else {}
        if body is not None and not isinstance(body, bytes):
            body = json.dumps(body).encode()
            sent["Content-Type"] = "application/json"
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        connection.request(method, path, body, sent | (headers or {}))
        return connection

    def __call__(self, method, path, body=None, **options):
        connection = self.open(method, path, body, **options)
        response = connection.getresponse()
        reply = Reply(response.status, response.headers, response.read())
        connection.close()
        self.check(method, path, reply)
        return reply

    def get(self, path, **options):
        return self("GET", path, **options)

    def post(self, path, body=None, **options):
        return self("POST", path, body, **options)

    def check(self, method, path, reply):
        for pattern, operations in self.document["paths"].items():
            fits = re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", pattern), path.split("?")[0])
            if fits and method.lower() in operations:
                self.check_against(operations[method.lower()]["responses"], reply)
                return

    def check_against(self, responses, reply):
        described = responses.get(str(reply.status))
        if described is None:
            assert reply.status >= 400, f"status {reply.status} is not described"
            described = responses["default"]
        if "$ref" in described:
            described = self.document["components"]["responses"][described["$ref"].split("/")[-1]]
        if not reply.body:
            return
        kind = reply.headers.get_content_type()
        schema = described["content"][kind].get("schema", {})
        validator = Draft202012Validator(schema | {"components": self.document["components"]})
        if kind in ("application/json", "text/event-stream"):
            for value in [reply.json] if kind == "application/json" else reply.events:
                validator.validate(value)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        was_killed = self.process.poll() == -signal.SIGKILL
        self.process.terminate()
        try:
            self.process.communicate(timeout=30)
        finally:
            self.process.kill()
        assert was_killed or self.process.returncode == 0, self.log_text[-5000:]
        self.log_file.close()


def next_event(response):
    """Of a stream that is still open; None at its end."""
    for line in response:
        if line.startswith(b"data: "):
            return json.loads(line[6:])
    return None
