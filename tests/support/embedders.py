"""The embedding routes of the imitated services.

A text's vector says which of a few topics it mentions, so a test knows what is near what.
"""

import re

from tests.support.ollama import Ollama
from tests.support.providers.chat import Azure
from tests.support.providers.gemini import Gemini
from tests.support.providers.openai import OpenAI
from tests.support.providers.service import Rejected, allow_only, require
from tests.support.server import json_response

TOPICS = ("staff|employee|员工", "lorr|vehicle", "bill|invoice")


class Embedding:
    model = ""
    most_texts = 2048

    def __init__(self):
        super().__init__()
        self.texts = []
        self.padding = 1  # further dimensions
        self.fault = lambda texts: None  # or the response to send in place of the vectors

    @property
    def settings(self):
        return self.env | {"ASKDB_PROVIDER": self.provider, "ASKDB_EMBEDDING_MODEL": self.model}

    def answer(self, texts, write):
        require(0 < len(texts) <= self.most_texts, "Too many inputs, or none")
        require(all(isinstance(text, str) and text for text in texts), "An input is empty")
        self.texts += texts
        marks = [[float(bool(re.search(topic, text))) for topic in TOPICS] for text in texts]
        vectors = [mark + [0.1] * self.padding for mark in marks]
        return self.fault(texts) or json_response(write(vectors))


class Hosted(Embedding):
    def respond(self, request):
        if "embed" not in request.path.lower():
            return super().respond(request)
        try:
            self.check_key(request.headers)
            return self.embed(request)
        except Rejected as rejection:
            self.rejections.append(str(rejection))
            return self.error(rejection.status, str(rejection), rejection.code)

    def embed(self, request):
        body = request.json
        require(request.path in self.embedding_routes, "Not Found", 404)
        allow_only(body, "model input encoding_format dimensions user")
        require(body["model"] == self.model, "No such model", 404, "model_not_found")
        require(body["encoding_format"] == "float", "Only floats are imitated")

        def write(vectors):
            entries = [
                {"object": "embedding", "index": index, "embedding": vector}
                for index, vector in enumerate(vectors)
            ]
            usage = {"prompt_tokens": 4, "total_tokens": 4}
            # Only the index says which text an entry is for.
            return {"object": "list", "model": self.model, "data": entries[::-1], "usage": usage}

        return self.answer(body["input"], write)


class OpenAIEmbedding(Hosted, OpenAI):
    model = "text-embedding-3-small"
    embedding_routes = ("/v1/embeddings",)


class AzureEmbedding(Hosted, Azure):
    model = "vectors"
    embedding_routes = (
        "/openai/v1/embeddings",
        "/openai/deployments/vectors/embeddings?api-version=2024-10-21",
    )


class GeminiEmbedding(Hosted, Gemini):
    model = "gemini-embedding-001"
    most_texts = 100

    def embed(self, request):
        name = f"models/{self.model}"
        require(request.path == f"/v1beta/{name}:batchEmbedContents", "No such model", 404)
        allow_only(request.json, "requests")
        texts = []
        for one in request.json["requests"]:
            allow_only(one, "model content taskType title outputDimensionality")
            allow_only(one["content"], "role parts")
            require(one["model"] == name, "The request's model differs from the batch's")
            texts.append(" ".join(part["text"] for part in one["content"]["parts"]))
        return self.answer(texts, lambda vectors: {"embeddings": [{"values": v} for v in vectors]})


class OllamaEmbedding(Embedding, Ollama):
    provider = "ollama"
    model = "all-minilm"

    def __init__(self):
        super().__init__()
        self.models.add(self.model)

    @property
    def env(self):
        return {"OLLAMA_HOST": self.origin}

    def embed(self, request):
        body = request.json
        allow_only(body, "model input truncate options keep_alive dimensions")
        if body["model"] not in self.models:
            return json_response({"error": f'model "{body["model"]}" not found'}, 404)
        return self.answer(body["input"], lambda v: {"model": body["model"], "embeddings": v})
