"""Imitations of Ollama and of a model hub, for the faults that the real ones rarely show."""

import hashlib
import json
import threading

from tests.support.server import Response, Server, json_response


def lines(*values):
    return Response([json.dumps(value).encode() + b"\n" for value in values])


def chat_reply(content="", prompt_tokens=50, **message):
    done = {"done": True, "done_reason": "stop", "prompt_eval_count": prompt_tokens}
    return lines({"message": {"content": content, **message}, "done": False}, done)


class Ollama(Server):
    def __init__(self):
        super().__init__()
        self.models = set()
        self.blobs = {}
        self.created = []
        self.pull_error = None
        self.capabilities = ["completion"]
        self.parameters = 10**9
        self.replies = []

    def sent_to(self, path):
        return [request.json for request in self.requests if request.path == path]

    def respond(self, request):
        if request.path.startswith("/api/blobs/"):
            return self.take_blob(request, request.path.removeprefix("/api/blobs/"))
        return getattr(self, request.path.removeprefix("/api/"))(request)

    def version(self, request):
        return json_response({"version": "0.24.0"})

    def show(self, request):
        if request.json["model"] not in self.models:
            return json_response({"error": "model not found"}, 404)
        facts = {
            "general.architecture": "llama",
            "general.parameter_count": self.parameters,
            "llama.context_length": 4096,
        }
        return json_response({"capabilities": self.capabilities, "model_info": facts})

    def pull(self, request):
        if self.pull_error:
            return lines({"status": "pulling manifest"}, {"error": self.pull_error})
        self.models.add(request.json["model"].removeprefix("http://"))
        return lines({"completed": 10**8, "total": 2 * 10**8}, {"status": "success"})

    def take_blob(self, request, digest):
        if request.method == "HEAD":
            return Response([], 200 if digest in self.blobs else 404)
        if digest != "sha256:" + hashlib.sha256(request.body).hexdigest():
            return json_response({"error": "digest mismatch"}, 400)
        self.blobs[digest] = request.body
        return Response([], 201)

    def create(self, request):
        files = {name: self.blobs[digest] for name, digest in request.json["files"].items()}
        self.created.append(files)
        self.models.add(request.json["model"])
        return lines({"status": "converting model"}, {"status": "success"})

    def chat(self, request):
        if self.replies:
            return self.replies.pop(0)
        is_first = len(request.json["messages"]) == 2
        return chat_reply("SELECT count(*) FROM products" if is_first else "There are 20.")


class Hub(Server):
    def __init__(self):
        super().__init__()
        self.files = {
            "config.json": b"{}",
            "tokenizer.json": b"{ }",
            "tokenizer_config.json": b"{  }",
            "model.safetensors": bytes(range(256)) * 4000,
        }
        self.cuts = []  # how many bytes of the weights each request gets
        self.stalls = False
        self.honours_ranges = True

    def ranges(self):
        return [r.headers.get("range") for r in self.requests if r.path.endswith(".safetensors")]

    def respond(self, request):
        name = request.path.rpartition("/resolve/main/")[2]
        if name not in self.files:
            return Response([], 404)
        content = self.files[name]
        tag = f'"{hashlib.sha256(content).hexdigest()}"'
        is_partial = (
            self.honours_ranges
            and "range" in request.headers
            and request.headers.get("if-range", tag) == tag
        )
        start = int(request.headers["range"][len("bytes=") : -1]) if is_partial else 0
        headers = {"ETag": tag, "Content-Length": str(len(content) - start)}
        parts = [content[start:]]
        if name.endswith(".safetensors") and self.cuts:
            parts = [parts[0][: self.cuts.pop(0)]] + [threading.Event()] * self.stalls
        return Response(parts, 206 if is_partial else 200, headers)
