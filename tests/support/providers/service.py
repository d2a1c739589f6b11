"""What the imitations of hosted services share: a script of turns, and strictness."""

import itertools
import json
from dataclasses import dataclass

from tests.support.model import raw
from tests.support.server import Response, Server, json_response

KEY = "sk-test-0123456789abcdefghij"
INPUT_TOKENS, CACHED_TOKENS, OUTPUT_TOKENS = 100, 40, 10


@dataclass
class Turn:
    """One reply of the model, in no provider's form."""

    text: str = ""
    sql: tuple[str, ...] = ()
    ending: str = "stop"  # or "length", "filter", "refusal", "cut"

    @property
    def pieces(self):
        return halves(self.text)


class Rejected(Exception):
    def __init__(self, message, status=400, code=None):
        super().__init__(message)
        self.status, self.code = status, code


def require(condition, message, status=400, code=None):
    if not condition:
        raise Rejected(message, status, code)


def allow_only(value, names):
    unknown = set(value) - set(names.split())
    require(not unknown, f"Unknown name: {sorted(unknown)}")


def halves(text):
    return [piece for piece in (text[: len(text) // 2], text[len(text) // 2 :]) if piece]


def named_event(kind, **fields):
    return f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n".encode()


class Service(Server):
    provider = ""
    key_variable = ""
    url_variable = ""
    sdk_path = ""  # that a base URL for the provider's SDK ends in
    root = ""
    route = ""
    models: tuple[str, ...] = ()

    def __init__(self):
        super().__init__()
        self.steps = []
        self.rejections = []
        self.signed = {}  # what each piece of reasoning must come back with
        self.numbers = itertools.count(1)

    @property
    def env(self):
        return {self.key_variable: KEY, self.url_variable: self.origin + self.sdk_path}

    def script(self, *steps):
        """Turns, or whole responses. The last is repeated."""
        self.steps = list(steps)

    def sign(self, subject=None):
        signature = f"sig{next(self.numbers)}" + "AbC+/" * 600
        self.signed[signature] = subject
        return signature

    def respond(self, request):
        try:
            self.check_key(request.headers)
            path = request.path.split("?")[0]
            if request.method == "GET" and path.startswith(self.root + "/models"):
                return json_response(self.describe(path.removeprefix(self.root + "/models")[1:]))
            if not self.has_route(request.path):
                self.rejections.append("no route")
                return Response([b"Not Found"], 404)
            require(request.headers.get("content-type") == "application/json", "not JSON")
            self.check_model(self.model_of(request))
            self.check(request.json)
        except Rejected as rejection:
            self.rejections.append(str(rejection))
            return self.error(rejection.status, str(rejection), rejection.code)
        step = self.steps.pop(0) if len(self.steps) > 1 else self.steps[0]
        if isinstance(step, Response):
            return step
        events = list(self.stream(step, request.json))
        return raw(*(events[:-1] if step.ending == "cut" else events))

    def has_route(self, path):
        return path == self.root + self.route

    def model_of(self, request):
        return request.json.get("model")

    def check_key(self, headers):
        require(headers.get("authorization") == f"Bearer {KEY}", "Bad key", 401, "invalid_api_key")

    def check_model(self, name):
        require(name in self.models, f"The model {name} does not exist", 404, "model_not_found")

    def describe(self, name):
        return {"object": "list", "data": [{"id": model} for model in self.models]}

    def error(self, status, message, code=None, **headers):
        body = {"message": message, "type": "invalid_request_error", "param": None, "code": code}
        return json_response({"error": body}, status, **headers)

    def overflow(self):
        return self.error(400, "Your input exceeds the context window", "context_length_exceeded")

    def spent(self):
        return self.error(429, "You exceeded your current quota", "insufficient_quota")

    def busy(self, seconds):
        return self.error(429, "Slow down", "rate_limit_exceeded", retry_after=str(seconds))

    def check(self, body):
        raise NotImplementedError

    def stream(self, turn, body):
        """The events of a reply, of which the last is its end marker."""
        raise NotImplementedError
