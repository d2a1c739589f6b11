"""Keeps the program from a provider's real host, whatever a test forgets to set.

Every default address is HTTPS, and with a proxy named, neither libcurl nor Ollama looks a host up
or connects to it: they ask the proxy, which here only notes the request and refuses it.
"""

from functools import cache

from tests.support.server import Response, Server


class Fence(Server):
    def respond(self, request):
        return Response([], 403)

    def take_attempts(self):
        attempts, self.requests = self.requests, []
        return [request.path for request in attempts]


@cache
def fence():
    """One for the whole process."""
    return Fence().__enter__()
