"""OpenAI's Responses protocol, with a reasoning model."""

import json

from tests.support.providers.service import (
    CACHED_TOKENS,
    INPUT_TOKENS,
    OUTPUT_TOKENS,
    Service,
    allow_only,
    halves,
    named_event,
    require,
)

SHORTFALLS = {"length": "max_output_tokens", "filter": "content_filter"}


class OpenAI(Service):
    provider = "openai"
    key_variable = "OPENAI_API_KEY"
    url_variable = "OPENAI_BASE_URL"
    sdk_path = root = "/v1"
    route = "/responses"
    models = ("gpt-5.4-mini", "gpt-6.1-sol")

    def check(self, body):
        require("temperature" not in body, "Unsupported parameter: 'temperature'")
        allow_only(body, "model instructions input tools stream store include prompt_cache_key")
        require(body["store"] is False, "the user's data would be stored")
        for tool in body.get("tools", []):
            require(set(tool) >= {"type", "name", "parameters", "strict"}, "Missing tools[0].name")
        items, unanswered = body["input"], set()
        for before, item, after in zip([{}, *items], items, [*items[1:], {}], strict=False):
            if item.get("type") == "reasoning":
                issued = self.signed.get(item.get("encrypted_content"))
                require(issued, "Could not be verified", code="invalid_encrypted_content")
                require(issued[0] == item, "The reasoning item was changed")
                require(issued[1] == after, "Reasoning without its required following item")
            elif "id" in item:
                require("id" in before, "An item without its required reasoning item")
            if item.get("type") == "function_call":
                unanswered.add(item["call_id"])
            elif item.get("type") == "function_call_output":
                require(item["call_id"] in unanswered, "No tool call found for this output")
                unanswered.remove(item["call_id"])
        require(not unanswered, "No tool output found for function call")

    def items(self, turn):
        made = []
        if turn.text:
            part = {"type": "output_text", "text": turn.text, "annotations": []}
            if turn.ending == "refusal":
                part = {"type": "refusal", "refusal": turn.text}
            phase = "commentary" if turn.sql else "final_answer"
            made.append({"type": "message", "role": "assistant", "phase": phase, "content": [part]})
        for sql in turn.sql:
            call = {"call_id": f"call_{next(self.numbers)}", "arguments": json.dumps({"sql": sql})}
            made.append({"type": "function_call", "name": "execute_sql", **call})
        made = [item | {"id": f"it_{next(self.numbers)}", "status": "completed"} for item in made]
        reasoning = {"type": "reasoning", "id": f"rs_{next(self.numbers)}", "summary": []}
        reasoning["encrypted_content"] = self.sign((reasoning, made[0] if made else None))
        return [reasoning, *made]

    def stream(self, turn, body):
        response = {"id": "resp_1", "object": "response", "model": body["model"], "output": []}
        yield named_event("response.created", response=response | {"status": "in_progress"})
        items = self.items(turn)
        for index, item in enumerate(items):
            place = {"output_index": index, "item_id": item["id"]}
            partial = {"encrypted_content": "partial", "content": [], "arguments": ""}
            started = item | {name: partial[name] for name in partial if name in item}
            yield named_event("response.output_item.added", output_index=index, item=started)
            for part in item.get("content", []):
                place["content_index"] = 0
                empty = part | {"refusal" if "refusal" in part else "text": ""}
                yield named_event("response.content_part.added", part=empty, **place)
                for piece in turn.pieces:
                    kind = f"response.{part['type']}.delta"
                    yield named_event(kind, delta=piece, logprobs=[], **place)
            for piece in halves(item.get("arguments", "")):
                yield named_event("response.function_call_arguments.delta", delta=piece, **place)
            yield named_event("response.output_item.done", output_index=index, item=item)
        usage = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS}
        usage["input_tokens_details"] = {"cached_tokens": CACHED_TOKENS}
        response |= {"output": items, "usage": usage, "status": "completed", "error": None}
        if turn.ending in SHORTFALLS:
            reason = {"reason": SHORTFALLS[turn.ending]}
            response |= {"status": "incomplete", "incomplete_details": reason}
        yield named_event(f"response.{response['status']}", response=response)
