"""Sign-in through OpenID Connect."""

import base64
import json
import time
from urllib.parse import quote

import jwt
import pytest

from tests.support.oidc import (
    CALLBACK,
    CLIENT,
    LOGIN,
    SECRET,
    Browser,
    ScriptedProvider,
    fragment_of,
    id_token,
    key_set,
    provider_env,
    query_of,
    real_provider,
)
from tests.support.program import Program, free_port
from tests.support.serving import Served
from tests.support.team import ANA, BEN, team_env, team_server


@pytest.fixture(scope="module")
def provider():
    with ScriptedProvider() as scripted:
        yield scripted


@pytest.fixture(scope="module")
def team(build, tmp_path_factory, provider):
    with team_server(
        build, tmp_path_factory.mktemp("team"), provider_env(provider.origin)
    ) as served:
        yield served


def begin(team, provider, claims=None, write=id_token):
    """Gives a browser that has been to the provider, and the address to which it is sent back."""
    browser = Browser(team.origin)
    asked = query_of(browser.step(team.origin + LOGIN)[0])
    usual = {"iss": provider.origin, "sub": "1001", "email": ANA, "nonce": asked["nonce"]}
    provider.token = write(usual | (claims or {}))
    return browser, f"{team.origin}{CALLBACK}?code=a%2Bcode&state={asked['state']}"


def visit(team, provider, claims=None, write=id_token, suffix=""):
    browser, back = begin(team, provider, claims, write)
    return browser.step(back + suffix)[0]


def user_at(team, url):
    pair = team.post("/api/v1/auth/refresh", fragment_of(url)).json
    return team.get("/api/v1/me", token=pair["access_token"]).json


def assert_turned_back(team, url, name, cause=""):
    assert url == f"{team.origin}/#sign_in_error={name}"
    logged = [line for line in team.log if line["event"] == "sign_in_failed"][-1]
    assert cause in logged.get("cause", "")


def test_a_real_provider_signs_in_those_who_are_allowed(askdb, model):
    port = free_port()
    issuer = f"http://127.0.0.1:{port}"
    env = team_env() | provider_env(issuer) | {"MAIL_SERVER": ""}
    with Served(askdb, env=env, token=None) as served:
        methods = served.get("/api/v1/auth/methods").json
        assert methods == {"mode": "team", "mail": False, "provider": "127.0.0.1"}
        start = served.origin + LOGIN
        assert_turned_back(served, Browser(served.origin).step(start)[0], "failed", "not reach")
        with real_provider(port, served.origin + CALLBACK):
            end = Browser(served.origin, issuer).sign_in(start, BEN)
            assert end.startswith(f"{served.origin}/#refresh_token=")
            assert user_at(served, end)["user"] == BEN
            assert fragment_of(end)["refresh_token"] not in served.log_text
            end = Browser(served.origin, issuer).sign_in(start, "eve@other.test")
            assert_turned_back(served, end, "not_allowed", "not in allow_users")
        assert SECRET not in served.log_text


def test_a_visit_ends_once_and_in_the_browser_that_began_it(team, provider):
    other, _ = begin(team, provider)
    browser, back = begin(team, provider)
    cookie = browser.cookies["askdb_visit"].copy()
    assert (cookie["httponly"], cookie["samesite"]) == (True, "Lax")
    for stranger in (Browser(team.origin), other):
        assert_turned_back(team, stranger.step(back)[0], "expired")
    assert_turned_back(team, browser.step(team.origin + CALLBACK)[0], "expired")
    assert user_at(team, browser.step(back)[0])["user"] == ANA
    browser.cookies["askdb_visit"] = cookie.value
    assert_turned_back(team, browser.step(back)[0], "expired")
    sent = provider.requests_for("/token")[-1]
    basic = base64.b64decode(sent.headers["authorization"].removeprefix("Basic ")).decode()
    assert basic == f"{CLIENT}:{quote(SECRET, safe='')}"
    assert query_of("?" + sent.body.decode())["code"] == "a+code"


def test_a_refusal_and_another_issuer_are_turned_back(team, provider):
    before = len(provider.requests_for("/token"))
    assert_turned_back(team, visit(team, provider, suffix="&error=access_denied"), "denied")
    assert_turned_back(team, visit(team, provider, suffix="&iss=x"), "failed", "another provider")
    assert len(provider.requests_for("/token")) == before


@pytest.mark.parametrize(
    ("claims", "name", "cause"),
    [
        ({"iss": "https://other.test"}, "failed", '"iss"'),
        ({"aud": "another"}, "failed", '"aud"'),
        ({"aud": ["another"]}, "failed", '"aud"'),
        ({"aud": [CLIENT, "another"], "azp": "another"}, "failed", '"azp"'),
        ({"exp": int(time.time()) - 120}, "failed", '"exp"'),
        ({"exp": None}, "failed", '"exp"'),
        ({"nbf": int(time.time()) + 86400}, "failed", '"nbf"'),
        ({"nonce": "another"}, "failed", '"nonce"'),
        ({"nonce": None}, "failed", '"nonce"'),
        ({"sub": ""}, "failed", '"sub"'),
        ({"email": None}, "failed", "another user"),
        ({"email_verified": False}, "not_allowed", "no verified address"),
        ({"email_verified": None}, "not_allowed", "no verified address"),
        ({"email": "eve@other.test", "hd": "example.test"}, "not_allowed", "allow_users"),
    ],
)
def test_each_claim_is_checked(team, provider, claims, name, cause):
    provider.details = {"sub": "another", "email": ANA, "email_verified": True}
    assert_turned_back(team, visit(team, provider, claims), name, cause)


def test_other_right_forms_of_the_claims_pass(team, provider):
    for claims in (
        {"exp": int(time.time()) - 1},
        {"aud": ["another", CLIENT], "azp": CLIENT},
        {"email_verified": "true", "email": ANA.upper()},
    ):
        assert user_at(team, visit(team, provider, claims))["email"] == ANA


def test_only_the_providers_signature_counts(team, provider):
    def signed_with(algorithm, key):
        def write(claims):
            whole = jwt.decode(id_token(claims), options={"verify_signature": False})
            return jwt.encode(whole, key, algorithm, {"kid": "first"})

        return write

    for write in (
        lambda claims: id_token(claims, signer="second"),
        lambda claims: id_token(claims, kid="unpublished", signer="first"),
        lambda claims: "",
        signed_with("none", ""),
        signed_with("HS256", SECRET * 2),
    ):
        assert_turned_back(team, visit(team, provider, write=write), "failed", "no signature")


def test_keys_are_kept_and_fetched_again_when_they_rotate(team, provider):
    visit(team, provider)
    before = len(provider.requests_for("/keys"))
    visit(team, provider)
    assert len(provider.requests_for("/keys")) == before
    provider.keys.append("second")
    for _ in range(2):
        end = visit(team, provider, write=lambda claims: id_token(claims, kid="second"))
        assert user_at(team, end)["user"] == ANA
    assert len(provider.requests_for("/keys")) == before + 1


def test_an_account_follows_its_subject_and_not_its_address(team, provider):
    def user(subject, name):
        return user_at(
            team, visit(team, provider, {"sub": subject, "email": f"{name}@example.test"})
        )

    assert user("2001", "cy")["user"] == "cy@example.test"
    renamed = user("2001", "cyrus")
    assert (renamed["user"], renamed["email"]) == ("cy@example.test", "cyrus@example.test")
    newcomer = user("2002", "cy")["user"]
    assert newcomer.startswith("cy@example.test~")
    assert user("2002", "cy")["user"] == newcomer


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"issuer": "https://other.test"}, "calls itself"), ({"jwks_uri": "keys"}, "no HTTPS")],
)
def test_the_providers_document_is_checked(team, provider, monkeypatch, change, cause):
    monkeypatch.setattr(provider, "discovery", provider.discovery | change)
    assert_turned_back(team, Browser(team.origin).step(team.origin + LOGIN)[0], "failed", cause)


def test_a_visit_begins_on_the_host_where_it_will_end(askdb, model, provider):
    public = "https://askdb.example.test"
    env = team_env() | provider_env(provider.origin) | {"GOOGLE_REDIRECT_URI": public + CALLBACK}
    with Served(askdb, env=env) as served:
        assert served.get(LOGIN).headers["Location"] == f"{public}{LOGIN}?moved=1"
        headers = served.get(f"{LOGIN}?moved=1").headers
    asked = query_of(headers["Location"])
    assert (asked["redirect_uri"], asked["tenant"]) == (public + CALLBACK, "one")
    assert headers["Set-Cookie"].startswith("__Host-")
    assert headers["Set-Cookie"].endswith("; Secure")


@pytest.mark.parametrize(
    ("claims", "bits", "verdict"),
    [
        ({"hd": "example.test"}, 2048, f"{ANA} in example.test"),
        ({"hd": "Other.test", "iss": "accounts.google.com"}, 2048, f"{ANA} in other.test"),
        ({"email": "ana@gmail.com"}, 2048, "ana@gmail.com in gmail.com"),
        ({}, 2048, "does not vouch"),
        ({"hd": "example.test"}, 1024, "no signature"),
    ],
)
@pytest.mark.filterwarnings("ignore:The RSA key is")
def test_googles_own_rules_offline(build, tmp_path, claims, bits, verdict):
    google = "https://accounts.google.com"
    token = id_token({"iss": google, "sub": "1", "email": ANA, "nonce": "n"} | claims, bits=bits)
    read = Program(build / "src/server/sign_in/read_id_token", tmp_path)
    assert verdict in read(token, json.dumps(key_set("first", bits=bits)), google, CLIENT, "n").out
