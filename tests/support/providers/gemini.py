"""Gemini's generateContent protocol, with a model that signs its calls."""

import base64
import json
import re

from tests.support.providers.service import (
    CACHED_TOKENS,
    INPUT_TOKENS,
    KEY,
    OUTPUT_TOKENS,
    Service,
    allow_only,
    require,
)
from tests.support.server import json_response

FINISHES = {"length": "MAX_TOKENS", "filter": "SAFETY", "refusal": "PROHIBITED_CONTENT"}
UNSIGNED = "skip_thought_signature_validator"


def chunk(*parts, finish=None, why=None, **fields):
    candidate = {"content": {"role": "model", "parts": parts}} if parts else {}
    candidate |= {"finishReason": finish} if finish else {}
    candidate |= {"finishMessage": why} if why else {}
    return f"data: {json.dumps({'candidates': [candidate], **fields})}\r\n\r\n".encode()


def calls_in(turn, kind):
    return [(p[kind].get("id"), p[kind]["name"]) for p in turn["parts"] if kind in p]


class Gemini(Service):
    provider = "gemini"
    key_variable = "GEMINI_API_KEY"
    url_variable = "GOOGLE_GEMINI_BASE_URL"
    root = "/v1beta"
    models = ("gemini-3.8-flash", "gemini-flash-latest")
    gives_ids = True

    def has_route(self, path):
        return re.fullmatch(self.root + r"/models/[^/]+:streamGenerateContent\?alt=sse", path)

    def model_of(self, request):
        return request.path.split("/")[-1].split(":")[0]

    def check_key(self, headers):
        is_valid = headers.get("x-goog-api-key") == KEY and "authorization" not in headers
        require(is_valid, "API key not valid.", 400, {"reason": "API_KEY_INVALID"})

    def check_model(self, name):
        require(name in self.models, f"models/{name} is not found for API version v1beta", 404)

    def describe(self, name):
        if name:
            self.check_model(name)
        return {"name": f"models/{name}"} if name else {"models": [self.describe(self.models[0])]}

    def error(self, status, message, *details):
        body = {"code": status, "message": message, "details": [one for one in details if one]}
        return json_response([{"error": body}] if status == 429 else {"error": body}, status)

    def overflow(self):
        return self.error(400, "The input token count (9) exceeds the maximum allowed (8).")

    def limited(self, period, seconds):
        quota = {"violations": [{"quotaId": f"GenerateRequests{period}PerProjectPerModel"}]}
        return self.error(429, "You exceeded your quota", quota, {"retryDelay": f"{seconds}s"})

    def spent(self):
        return self.limited("PerDay", 0)

    def busy(self, seconds):
        return self.limited("PerMinute", seconds)

    def check(self, body):
        allow_only(body, "contents systemInstruction tools generationConfig")
        for declared in body["tools"][0]["functionDeclarations"] if "tools" in body else []:
            allow_only(declared, "name description parametersJsonSchema")
        turns = body["contents"]
        require(turns[0]["role"] == turns[-1]["role"] == "user", "Must end with a user turn")
        for before, turn in zip([{"parts": []}, *turns], turns, strict=False):
            require(turn["role"] in ("user", "model") and turn["parts"], "Bad turn")
            calls = calls_in(before, "functionCall")
            require(calls_in(turn, "functionResponse") == calls, "Responses must match the calls")
            require(not calls or len(turn["parts"]) == len(calls), "Too many parts")
            for part in turn["parts"]:
                self.check_part(part)
            made = [part for part in turn["parts"] if "functionCall" in part]
            require(not made or "thoughtSignature" in made[0], "Missing a thought_signature")

    def check_part(self, part):
        allow_only(part, "text thought thoughtSignature functionCall functionResponse")
        require(part != {"text": ""}, "Empty text parameter")
        if "functionResponse" in part:
            require(isinstance(part["functionResponse"]["response"], dict), "Not an object")
        if part.get("thoughtSignature", UNSIGNED) != UNSIGNED:
            signature = base64.b64decode(part["thoughtSignature"]).decode()
            require(self.signed.get(signature) == part, "Corrupted thought signature.")

    def stream(self, turn, body):
        parts = [{"text": "Let me see.", "thought": True}, *({"text": p} for p in turn.pieces)]
        calls = []
        for sql in turn.sql:
            given = {"id": f"g{next(self.numbers)}"} if self.gives_ids else {}
            calls.append({"functionCall": {"name": "execute_sql", "args": {"sql": sql}, **given}})
        last = {"text": ""}
        signed = calls[0] if calls else last
        signed["thoughtSignature"] = base64.b64encode(self.sign(signed).encode()).decode()
        usage = {"promptTokenCount": INPUT_TOKENS}
        for part in parts + calls:
            yield chunk(part, usageMetadata=usage)
        usage |= {"candidatesTokenCount": OUTPUT_TOKENS - 4, "thoughtsTokenCount": 4}
        usage |= {"cachedContentTokenCount": CACHED_TOKENS}
        yield chunk(last, finish=FINISHES.get(turn.ending, "STOP"), usageMetadata=usage)
