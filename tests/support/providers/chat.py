"""Groq, DeepSeek and Azure: Chat Completions, each with its own rules."""

import json

from tests.support.model import DONE, event, find_fault
from tests.support.providers.service import (
    CACHED_TOKENS,
    INPUT_TOKENS,
    KEY,
    OUTPUT_TOKENS,
    Service,
    allow_only,
    halves,
    require,
)

FINISHES = {"length": "length", "filter": "content_filter"}
USAGE = {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS, "total_tokens": 110}
CACHED = {"prompt_tokens_details": {"cached_tokens": CACHED_TOKENS}}


def chunk(finish=None, outer=None, **delta):
    choices = [{"index": 0, "delta": delta, "finish_reason": finish}]
    head = {"id": "c1", "object": "chat.completion.chunk", "created": 1, "model": "m"}
    return event(head | {"choices": choices} | (outer or {}))


class Chat(Service):
    route = "/chat/completions"
    options = "stream_options temperature"
    reasoning = ""  # its field

    def check(self, body):
        allow_only(body, f"model messages tools stream {self.options}")
        require(not (fault := find_fault(body["messages"])), fault)
        for message in body["messages"]:
            allow_only(message, f"role content tool_calls tool_call_id {self.reasoning}")

    def stream(self, turn, body):
        yield chunk(role="assistant")
        if self.reasoning:
            yield chunk(**{self.reasoning: self.sign()})
        for piece in turn.pieces:
            yield chunk(**{"refusal" if turn.ending == "refusal" else "content": piece})
        for index, sql in enumerate(turn.sql):
            opening = {"id": f"call_{next(self.numbers)}", "type": "function", "index": index}
            yield chunk(tool_calls=[opening | {"function": {"name": "execute_sql"}}])
            for piece in halves(json.dumps({"sql": sql})):
                yield chunk(tool_calls=[{"index": index, "function": {"arguments": piece}}])
        yield self.end(FINISHES.get(turn.ending, "tool_calls" if turn.sql else "stop"), body)
        yield DONE

    def end(self, finish, body):
        usage = chunk(outer={"choices": [], "usage": USAGE | CACHED})
        return chunk(finish) + (usage if "stream_options" in body else b"")


class Groq(Chat):
    provider = "groq"
    key_variable = "GROQ_API_KEY"
    url_variable = "GROQ_BASE_URL"
    root = "/openai/v1"
    models = ("openai/gpt-oss-120b", "openai/gpt-oss-20b")
    options = "temperature"
    reasoning = "reasoning"

    def overflow(self):
        return self.error(413, "Request too large for model", "rate_limit_exceeded")

    def end(self, finish, body):
        return chunk(finish, {"x_groq": {"usage": USAGE | CACHED}})


class DeepSeek(Chat):
    provider = "deepseek"
    key_variable = "DEEPSEEK_API_KEY"
    url_variable = "DEEPSEEK_BASE_URL"
    models = ("deepseek-flash", "deepseek-v4-pro")
    reasoning = "reasoning_content"

    def check_model(self, name):
        require(name in self.models, "Model Not Exist")

    def spent(self):
        return self.error(402, "Insufficient Balance")

    def check(self, body):
        super().check(body)
        for message in body["messages"] if "tools" in body else []:
            if message["role"] == "assistant":
                allowed = [*self.signed] if "tool_calls" in message else [*self.signed, ""]
                require(message.get(self.reasoning) in allowed, "reasoning_content must come back")

    def end(self, finish, body):
        return chunk(finish, {"usage": USAGE | {"prompt_cache_hit_tokens": CACHED_TOKENS}})


class Azure(Chat):
    provider = "azure"
    key_variable = "AZURE_OPENAI_API_KEY"
    url_variable = "AZURE_OPENAI_ENDPOINT"
    root = "/openai/v1"
    models = ("mine",)
    dated_route = "/openai/deployments/mine/chat/completions?api-version=2024-10-21"

    @property
    def env(self):
        return super().env | {"ASKDB_MODEL": "mine"}

    def has_route(self, path):
        return path == self.dated_route or super().has_route(path)

    def check_key(self, headers):
        has_token = headers.get("authorization") == f"Bearer {KEY}"
        require((headers.get("api-key") == KEY) != has_token, "Access denied", 401, "401")

    def check_model(self, name):
        require(name in self.models, "The API deployment does not exist", 404, "DeploymentNotFound")

    def describe(self, name):
        return {"data": [{"id": "gpt-5.5"}]}

    def stream(self, turn, body):
        yield event({"choices": [], "id": "", "model": "", "prompt_filter_results": [{}]})
        yield from super().stream(turn, body)
