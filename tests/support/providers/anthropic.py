"""Anthropic's Messages protocol, with a model whose thinking is bound to its whole history."""

import json
import re

from tests.support.providers.service import (
    CACHED_TOKENS,
    INPUT_TOKENS,
    KEY,
    OUTPUT_TOKENS,
    Service,
    allow_only,
    halves,
    named_event,
    require,
)
from tests.support.server import json_response

STOPS = {"length": "max_tokens", "filter": "refusal", "refusal": "refusal"}
ERRORS = {401: "authentication_error", 404: "not_found_error", 429: "rate_limit_error"}
ALIAS = "claude-haiku-4-5"


def ids(message, kind, name):
    return [block[name] for block in message.get("content", []) if block["type"] == kind]


def history(body, length=None):
    return [body["system"], body.get("tools"), body["messages"][:length]]


class Anthropic(Service):
    provider = "anthropic"
    key_variable = "ANTHROPIC_API_KEY"
    url_variable = "ANTHROPIC_BASE_URL"
    root = "/v1"
    route = "/messages"
    models = ("claude-sonnet-5-5", ALIAS + "-20251001")

    def check_key(self, headers):
        has_token = headers.get("authorization") == f"Bearer {KEY}"
        require((headers.get("x-api-key") == KEY) != has_token, "invalid x-api-key", 401)
        require(headers.get("anthropic-version") == "2023-06-01", "anthropic-version is required")

    def check_model(self, name):
        require(name in (*self.models, ALIAS), f"model: {name}", 404)

    def describe(self, name):
        if name:
            self.check_model(name)
        return {"id": self.models[1]} if name else super().describe(name)

    def error(self, status, message, code=None, **headers):
        body = {"type": ERRORS.get(status, "invalid_request_error"), "message": message}
        body |= {"details": {"error_code": code}} if code else {}
        return json_response({"type": "error", "error": body}, status, **headers)

    def overflow(self):
        return self.error(400, "prompt is too long: 200001 tokens > 200000 maximum")

    def spent(self):
        return self.error(429, "Limit reached", "enforced_spend_limit_reached")

    def check(self, body):
        takes_it = "haiku-4" in body["model"]
        require(takes_it or "temperature" not in body, "`temperature` is deprecated for this model")
        allow_only(body, "model max_tokens system messages tools stream cache_control temperature")
        require(body.get("max_tokens"), "max_tokens: Field required")
        for tool in body.get("tools", []):
            allow_only(tool, "name description input_schema")
            require(tool["input_schema"]["type"] == "object", "input_schema.type")
        messages = body["messages"]
        require(messages[0]["role"] == messages[-1]["role"] == "user", "Must end with the user")
        for index, message in enumerate(messages):
            require(message["role"] in ("user", "assistant") and message["content"], "Bad message")
            calls = ids(messages[index - 1], "tool_use", "id") if index else []
            leading = {"content": message["content"][: len(calls)]}
            require(ids(leading, "tool_result", "tool_use_id") == calls, "Missing tool_result")
            require(ids(message, "tool_result", "tool_use_id") == calls, "Unexpected tool_result")
            for block in message["content"]:
                self.check_block(block, history(body, index), message)

    def check_block(self, block, before, message):
        if block["type"] == "text":
            require(block["text"].strip(), "text content blocks must be non-empty")
        if block["type"] == "tool_use":
            require(re.fullmatch(r"[\w-]+", block["id"]), "tool_use.id: bad pattern")
            require(isinstance(block["input"], dict), "tool_use.input: must be an object")
        if block["type"] == "thinking":
            issued = self.signed.get(block["signature"])
            require(issued, "Invalid `signature` in `thinking` block")
            require(issued[0] == before, "This block is bound to a different conversation")
            require(issued[1] == message["content"], "`thinking` blocks cannot be modified")
            require(message["content"][-1]["type"] != "thinking", "Cannot end with `thinking`")

    def blocks(self, turn, body):
        made = [{"type": "thinking", "thinking": "Let me see."}]
        made.append({"type": "redacted_thinking", "data": "EmwK"})
        made += [{"type": "text", "text": turn.text}] if turn.text else []
        for sql in turn.sql:
            call = {"id": f"toolu_{next(self.numbers)}", "input": {"sql": sql}}
            made.append({"type": "tool_use", "name": "execute_sql", **call})
        made[0]["signature"] = self.sign((history(body), made))
        # Models also send an empty text block, which is refused as input.
        return [*made[:2], {"type": "text", "text": ""}, *made[2:]]

    def stream(self, turn, body):
        cached = CACHED_TOKENS if "cache_control" in body["system"][-1] else 0
        usage = {"input_tokens": INPUT_TOKENS - cached - 5, "output_tokens": 1}
        usage |= {"cache_creation_input_tokens": 5, "cache_read_input_tokens": cached}
        start = {"id": "msg_1", "type": "message", "role": "assistant", "model": body["model"]}
        yield named_event("message_start", message=start | {"content": [], "usage": usage})
        yield named_event("ping")
        for index, block in enumerate(self.blocks(turn, body)):
            empty = {"text": "", "thinking": "", "signature": "", "input": {}}
            opening = block | {name: empty[name] for name in empty if name in block}
            yield named_event("content_block_start", index=index, content_block=opening)
            deltas = [
                {"type": f"{name}_delta", name: piece}
                for name in ("text", "thinking")
                for piece in halves(block.get(name, ""))
            ]
            if "signature" in block:
                deltas.append({"type": "signature_delta", "signature": block["signature"]})
            for piece in ["", *halves(json.dumps(block["input"]))] if "input" in block else []:
                deltas.append({"type": "input_json_delta", "partial_json": piece})
            for delta in deltas:
                yield named_event("content_block_delta", index=index, delta=delta)
            yield named_event("content_block_stop", index=index)
        stop = {"stop_reason": STOPS.get(turn.ending, "tool_use" if turn.sql else "end_turn")}
        if turn.ending == "refusal":
            stop["stop_details"] = {"type": "refusal", "explanation": turn.text}
        usage = {"output_tokens": OUTPUT_TOKENS, "input_tokens": None}
        yield named_event("message_delta", delta=stop, usage=usage)
        yield named_event("message_stop")
