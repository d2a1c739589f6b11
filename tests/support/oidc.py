"""OpenID Connect on loopback: a real provider, one that errs on demand, and a browser for both."""

import re
import subprocess
import time
from contextlib import contextmanager
from functools import cache
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from urllib.parse import parse_qsl, urlencode, urljoin, urlsplit

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.support.program import ROOT
from tests.support.server import Server, json_response

CLIENT = "askdb-tests"
SECRET = "a secret/with+marks:&="
LOGIN = "/api/v1/auth/google/login"
CALLBACK = "/api/v1/auth/google/callback"


def provider_env(issuer):
    return {"ASKDB_OIDC_ISSUER": issuer, "GOOGLE_CLIENT_ID": CLIENT, "GOOGLE_CLIENT_SECRET": SECRET}


def query_of(url):
    return dict(parse_qsl(urlsplit(url).query))


def fragment_of(url):
    return dict(parse_qsl(urlsplit(url).fragment))


@contextmanager
def real_provider(port, redirect_uri):
    folder = ROOT / "tests/oidc"
    if not (folder / "node_modules").exists():
        pytest.skip("run npm ci in tests/oidc, as make test does")
    command = ["node", "provider.js", str(port), CLIENT, SECRET, redirect_uri]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as process:
        try:
            assert b"listening\n" in process.stdout
            yield
        finally:
            process.kill()


class Browser:
    """Keeps cookies, and goes to no other origins than it is given."""

    def __init__(self, *origins):
        self.origins = origins
        self.cookies = SimpleCookie()
        self.visited = []

    def step(self, url, form=None):
        """Gives the next address, or else None and the page."""
        parts = urlsplit(url)
        assert f"{parts.scheme}://{parts.netloc}" in self.origins
        self.visited.append(url)
        headers = {
            "Cookie": "; ".join(f"{name}={kept.value}" for name, kept in self.cookies.items()),
            "Content-Type": "application/x-www-form-urlencoded",
        }
        connection = HTTPConnection(parts.netloc, timeout=60)
        target = f"{parts.path}?{parts.query}"
        connection.request("POST" if form else "GET", target, form and urlencode(form), headers)
        response = connection.getresponse()
        page = response.read().decode()
        connection.close()
        assert response.status < 400, page
        for cookie in response.headers.get_all("Set-Cookie", []):
            self.cookies.load(cookie)
        location = response.headers["Location"]
        return location and urljoin(url, location), page

    def sign_in(self, url, login):
        """Fills in the real provider's forms, and gives the address at which it ends."""
        form = None
        while not urlsplit(url).fragment:
            assert len(self.visited) < 20
            onward, page = self.step(url, form)
            prompt = None if onward else re.search(r'name="prompt" value="(\w+)"', page)[1]
            form = prompt and {"prompt": prompt, "login": login, "password": "any"}
            url = onward or url
        return url


@cache
def signing_key(name, bits=2048):
    return rsa.generate_private_key(65537, bits)


def key_set(*names, bits=2048):
    publish = jwt.algorithms.RSAAlgorithm.to_jwk
    keys = [publish(signing_key(n, bits).public_key(), as_dict=True) | {"kid": n} for n in names]
    return {"keys": keys}


def id_token(claims, kid="first", signer=None, bits=2048):
    """A claim that is None is left out."""
    usual = {"aud": CLIENT, "exp": int(time.time()) + 600, "email_verified": True}
    given = {name: value for name, value in (usual | claims).items() if value is not None}
    return jwt.encode(given, signing_key(signer or kid, bits), "RS256", {"kid": kid})


class ScriptedProvider(Server):
    """Redeems any code for `token`."""

    def __init__(self):
        super().__init__()
        self.keys = ["first"]
        self.token = ""
        self.details = {}
        self.discovery_cache = "no-store"
        self.discovery = {
            "issuer": self.origin,
            "authorization_endpoint": f"{self.origin}/authorize?tenant=one",
            "token_endpoint": f"{self.origin}/token",
            "userinfo_endpoint": f"{self.origin}/userinfo",
            "jwks_uri": f"{self.origin}/keys",
        }

    def respond(self, request):
        if request.path == "/keys":
            return json_response(key_set(*self.keys), Cache_Control="public, max-age=600")
        if request.path == "/token":
            return json_response({"id_token": self.token, "access_token": "opaque"})
        if request.path == "/userinfo":
            return json_response(self.details)
        return json_response(self.discovery, Cache_Control=self.discovery_cache)

    def requests_for(self, path):
        return [request for request in self.requests if request.path == path]
