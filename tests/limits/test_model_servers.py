"""What a model's server may send, other than a reply to a prompt."""

import json

from tests.limits.figures import limit
from tests.support.embedders import OpenAIEmbedding
from tests.support.model import refuses, says
from tests.support.ollama import Hub, Ollama
from tests.support.server import Response, json_response

BY_WORDS = "Tables are found by words alone"


def test_a_list_of_models(askdb, model):
    def lists_other(size):
        body = json.dumps({"data": [{"id": "scripted"}, {"id": "the-other-one"}]}).rjust(size)
        model.respond = lambda _: Response([body.encode()])
        return "the-other-one" in askdb("doctor").out

    most = limit("a reply that is not streamed, such as a list of models")
    assert (lists_other(most), lists_other(most + 1)) == (True, False)


def test_headers(askdb, model):
    def status_with(count):
        """The server adds two, and the last asks for a wait that ends the question."""
        others = {f"x_{n}": "1" for n in range(count - 3)}
        model.script(refuses(429, "Busy.", **others, retry_after="61"), says("Hello."))
        return askdb("ask", "Hi there").status

    most = limit("headers of a reply")
    assert (status_with(most), status_with(most + 1)) == (75, 0)


def test_numbers_in_an_embedding(askdb):
    def uses_words_alone(size):
        with OpenAIEmbedding() as server:
            server.fault = lambda texts: json_response(
                {"data": [{"embedding": [1] * size}] * len(texts)}
            )
            return BY_WORDS in askdb("tables", "--search", "sales", env=server.settings).err

    most = limit("numbers in an embedding")
    assert (uses_words_alone(most), uses_words_alone(most + 1)) == (False, True)


def test_the_cache_of_embeddings(askdb):
    def size_after_growing_to(size, text):
        (path,) = (each for each in askdb.folder.glob("**/vectors/*") if each.stat().st_size > 99)
        with path.open("r+b") as file:
            file.truncate(size)
        assert BY_WORDS not in askdb("tables", "--search", "sales", env=text).err
        return path.stat().st_size

    most = limit("the cache of embeddings")
    with OpenAIEmbedding() as server:
        askdb.env |= server.settings
        askdb("tables", "--search", "sales")
        assert size_after_growing_to(most, {"ASKDB_HIDE_COLUMNS": "status"}) > most // 2
        assert size_after_growing_to(most + 1, {"ASKDB_HIDE_COLUMNS": "country"}) < most // 2


class DistantHub(Hub):
    redirects = 0

    def respond(self, request):
        if request.path.count("/hop") < self.redirects:
            return Response([], 302, {"Location": "/hop" + request.path})
        return super().respond(request)


def test_redirects(askdb):
    most = limit("redirects of a model's download")
    with DistantHub() as hub, Ollama() as ollama:
        askdb.env |= {"HF_ENDPOINT": hub.origin, "OLLAMA_HOST": ollama.origin}
        hub.redirects = most
        assert askdb("--model", "acme/near", "How many products?").status == 0
        hub.redirects = most + 1
        askdb("--model", "acme/far", "How many products?").assert_fails(75, "redirects")
