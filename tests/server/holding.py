"""Questions that stay in hand until the test lets them go."""

import json
import threading
from contextlib import closing, contextmanager

from tests.server.conftest import COUNT
from tests.support.model import delta, runs, stream
from tests.support.serving import next_event

PROMPT = "/api/v1/prompt"
SLOW = "Slowly, how many products?"


def ask(served, conversation=None, question="How many products?", **options):
    body = {"question": question} | ({"conversation": conversation} if conversation else {})
    return served.post(PROMPT, body, **options)


def last_prompt(model):
    return json.dumps(model.requests[-1].json["messages"])


def count_products(model):
    """The prose of a SLOW question waits for the event that this gives."""
    gate = threading.Event()

    def reply(request):
        messages = request.json["messages"]
        if messages[-1]["role"] != "tool":
            return runs(COUNT)
        question = [each["content"] for each in messages if each["role"] == "user"][-1]
        return stream(*([gate] if SLOW in question else []), delta(content="There are some."))

    model.script(reply)
    return gate


@contextmanager
def in_hand(served, conversation, until="rows", **options):
    """Gives the stream of a SLOW question, once it has sent that event."""
    body = {"question": SLOW, "conversation": conversation, "stream": True}
    connection = served.open("POST", PROMPT, body, **options)
    with closing(connection), connection.getresponse() as response:
        assert response.status == 200, response.read()
        while next_event(response)["type"] != until:
            pass
        yield response


def final_answer(response):
    return list(iter(lambda: next_event(response), None))[-1]["answer"]
