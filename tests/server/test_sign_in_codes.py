"""Mailed codes, and the tokens that they lead to."""

import itertools
import random
import sqlite3
import ssl
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import jwt
import pytest
from aiosmtpd.smtp import AuthResult

from tests.limits.caps import cap
from tests.limits.figures import limit
from tests.support.mail import Mail
from tests.support.program import wait_until
from tests.support.serving import Served
from tests.support.team import ANA, ask_for_code, shared_mail, sign_in, team_env, team_server

ME = "/api/v1/me"
SEND, SIGN_IN, REFRESH, SIGN_OUT = (
    f"/api/v1/auth/{name}" for name in ("send-otp", "signin", "refresh", "signout")
)
ACCESS_KEY = "access-5d1c9a7e3b8f4062a1d7c3e9b5f80246"
REFRESH_KEY = "refresh-8e2a6c0d4f1b5937e0c8a4d2f6b13579"
CODES = limit("codes for a mail address, in 10 minutes")
GUESSES = limit("wrong codes for a mail address, in 10 minutes")
NUMBERS = itertools.count()


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return tmp_path_factory.mktemp("team") / "store.db"


@pytest.fixture(scope="module")
def team(build, store):
    env = {
        "ASKDB_ALLOW_USERS": "@example.test, guest@other.test",
        "ASKDB_STORE": str(store),
        "JWT_SECRET_ACCESS_KEY": ACCESS_KEY,
        "JWT_SECRET_REFRESH_KEY": REFRESH_KEY,
        "JWT_ACCESS_TOKEN_EXPIRE_MINUTES": "20",
    }
    with team_server(build, store.parent, env) as served:
        cap(served.process, megabytes=400, seconds=10)
        yield served


@pytest.fixture
def address():
    return f"user{next(NUMBERS)}@example.test"


def run_on(store, sql):
    with closing(sqlite3.connect(store, timeout=30)) as connection, connection:
        return connection.execute(sql).fetchall()


def let_ten_minutes_pass(store):
    run_on(store, "UPDATE askdb_state SET expires_at = expires_at - 600000000")


def claims_of(token, key):
    return jwt.decode(token, key, ["HS256"])


def test_a_code_signs_in_once(team, store):
    assert team.get("/api/v1/auth/methods").json == {"mode": "team", "mail": True, "provider": None}
    team.post(SEND, {"email": " Ana@Example.TEST "})
    message = shared_mail().take(ANA)
    assert (message["To"], message["From"]) == (ANA, "askdb <askdb@example.test>")
    assert abs(message["Date"].datetime.timestamp() - time.time()) < 600
    code = message.get_content().split()[0]
    kept = str(run_on(store, "SELECT name, value FROM askdb_state WHERE name LIKE 'code %'"))
    assert "code " in kept
    assert code not in kept
    body = {"email": ANA, "otp": code, "first_name": "Ána", "last_name": 'O"Neil'}
    team.post(SIGN_IN, body | {"email": "guest@other.test"}).assert_problem(401, "code is wrong")
    team.post(SIGN_IN, body | {"otp": code[1:]}).assert_problem(401, "code is wrong")
    with ThreadPoolExecutor(3) as pool:
        replies = sorted(
            pool.map(lambda _: team.post(SIGN_IN, body), "abc"), key=lambda r: r.status
        )
    assert [reply.status for reply in replies] == [200, 401, 401]
    pair = replies[0].json
    me = team.get(ME, token=pair["access_token"]).json
    assert me == {"user": ANA, "email": ANA, "name": 'Ána O"Neil', "may_verify": True}
    access = claims_of(pair["access_token"], ACCESS_KEY)
    refresh = claims_of(pair["refresh_token"], REFRESH_KEY)
    assert access["exp"] - access["iat"] == pytest.approx(20 * 60, abs=60)
    assert refresh["exp"] - refresh["iat"] == pytest.approx(7 * 86400, abs=60)
    assert pair["access_token"] not in team.log_text
    assert f'"{code}"' not in team.log_text


def test_a_code_ends_with_time_or_with_a_newer_one(team, store, address):
    old = ask_for_code(team, address)
    let_ten_minutes_pass(store)
    assert team.post(SIGN_IN, {"email": address, "otp": old}).status == 401
    first, second = ask_for_code(team, address), ask_for_code(team, address)
    assert first == second or team.post(SIGN_IN, {"email": address, "otp": first}).status == 401
    pair = team.post(SIGN_IN, {"email": address, "otp": int(second)}).json
    assert team.get(ME, token=pair["access_token"]).json["may_verify"] is False


def test_a_stranger_gets_the_same_replies_and_no_mail(team, address):
    def replies(email):
        sent = [team.post(SEND, {"email": email}) for _ in range(CODES + 1)]
        tried = [team.post(SIGN_IN, {"email": email, "otp": "wrong"}) for _ in range(GUESSES + 1)]
        return [(r.status, r.body, r.headers["Retry-After"]) for r in sent + tried]

    strangers = ["ana@other.test", "ana@sub.example.test", "ana@example.test.other.test"]
    seen = [replies(email) for email in [*strangers, address]]
    assert all(each == seen[-1] for each in seen)
    assert [status for status, *_ in seen[0]] == [200] * CODES + [429] + [401] * GUESSES + [429]
    codes = [shared_mail().take_code(address) for _ in range(CODES)]
    team.post(SIGN_IN, {"email": address, "otp": codes[-1]}).assert_problem(429, "wrong codes")
    assert sign_in(team, "guest@other.test")
    assert not [e for e in shared_mail().envelopes if e.rcpt_tos[0] in [*strangers, address]]


def test_guesses_are_limited_by_the_day_too(team, store, address):
    for number in range(limit("wrong codes for a mail address, in a day")):
        if number % GUESSES == 0:
            let_ten_minutes_pass(store)
        assert team.post(SIGN_IN, {"email": address, "otp": "wrong"}).status == 401
    let_ten_minutes_pass(store)
    body = {"email": address, "otp": ask_for_code(team, address)}
    team.post(SIGN_IN, body).assert_problem(429, "today")


@pytest.mark.parametrize("route", [SEND, SIGN_IN])
def test_one_network_is_limited_over_all_addresses(team, route):
    def post(number, chain):
        body = {"email": f"n{number}@other.test", "otp": "wrong"}
        return team.post(route, body, headers={"X-Forwarded-For": chain})

    most = limit("codes, or wrong codes, from a network address, in 10 minutes")
    assert 429 not in {post(n, f"192.0.2.{n}, 2001:db8::{n}").status for n in range(most)}
    post(most, "2001:db8::ffff").assert_problem(429, "your network address")
    assert post(most + 1, "2001:db8:1::1").status != 429


def test_a_trusted_proxy_is_believed_about_the_hop_before_it(askdb, model):
    env = team_env() | {"ASKDB_TRUSTED_PROXIES": "198.51.100.0/24, 2001:db8::1"}
    clients = {
        "192.0.2.1, 192.0.2.2, 198.51.100.7": "192.0.2.2",
        "192.0.2.1, 192.0.2.3:5678, [2001:db8::1]:443, 198.51.100.7": "192.0.2.3",
        "198.51.100.7, 192.0.2.4": "192.0.2.4",
        "192.0.2.1, unknown, 198.51.100.7": "198.51.100.7",
    }
    with Served(askdb, env=env, token=None) as served:
        for chain in clients:
            body = {"email": ANA, "otp": ask_for_code(served, ANA)}
            assert served.post(SIGN_IN, body, headers={"X-Forwarded-For": chain}).status == 200
        seen = [line["client"] for line in served.log if line["event"] == "signed_in"]
    assert seen == list(clients.values())


def test_only_a_plain_address_is_taken(team):
    for email in [
        "",
        "ana",
        "@example.test",
        "a@example.test\r\nBcc: b@other.test",
        "a@other.test>\r\nRCPT TO:<b@example.test",
        "a@other.test,b@example.test",
        "a@other.test@example.test",
        "a%other.test@example.test",
        '"a@other.test"@example.test',
        "Ana <ana@example.test>",
        "ana@example.test\0",
        "ana@exämple.test",
    ]:
        assert team.post(SEND, {"email": email}).status == 422, email


def test_refresh_tokens_rotate_and_a_second_use_ends_that_sign_in_alone(team, address):
    first, elsewhere = sign_in(team, address), sign_in(team, address)
    second = team.post(REFRESH, first).json
    third = team.post(REFRESH, second).json
    assert team.get(ME, token=third["access_token"]).json["user"] == address
    assert len({claims_of(p["refresh_token"], REFRESH_KEY)["exp"] for p in (first, third)}) == 1
    team.post(REFRESH, first).assert_problem(401, "used before")
    team.post(REFRESH, third).assert_problem(401, "has ended")
    team.get(ME, token=third["access_token"]).assert_problem(401, "has ended")
    assert team.get(ME, token=elsewhere["access_token"]).status == 200
    assert address in [e["user"] for e in team.log if e["event"] == "refresh_token_reused"]


def test_either_token_signs_out(team, address):
    one, other = sign_in(team, address), sign_in(team, address)
    assert team.post(SIGN_OUT, token=one["access_token"]).status == 204
    assert team.get(ME, token=other["access_token"]).status == 200
    assert [team.post(SIGN_OUT, other).status for _ in range(2)] == [204, 204]
    for pair in (one, other):
        team.get(ME, token=pair["access_token"]).assert_problem(401, "has ended")
        team.post(REFRESH, pair).assert_problem(401, "has ended")
    assert team.post(SIGN_OUT).status == 401


def test_only_a_live_access_token_is_accepted(team, address):
    pair = sign_in(team, address)
    token = pair["access_token"]
    claims = claims_of(token, ACCESS_KEY)
    assert team.get(ME, token=jwt.encode(claims, ACCESS_KEY)).status == 200
    changes = [{"exp": int(time.time()) - 1}, {"type": "refresh"}, {"sub": ""}, {"sub": ANA}]
    wrong = [jwt.encode(claims | change, ACCESS_KEY) for change in changes]
    wrong += [
        pair["refresh_token"],
        jwt.encode(claims, REFRESH_KEY),
        jwt.encode(claims, "", "none"),
    ]
    wrong += [".", "..", token.rpartition(".")[0], token.rpartition(".")[0] + ".", token + "." * 9]
    chance = random.Random(7)
    for _ in range(60):
        start = chance.randrange(len(token) - 4)
        wrong.append(token[:start] + chance.choice(["", ".", "é", "AAAAA"]) + token[start + 3 :])
    assert [each for each in wrong if team.get(ME, token=each).status != 401] == []
    assert team.post(REFRESH, {"refresh_token": token}).status == 401


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    path = tmp_path_factory.mktemp("mail") / "mail.pem"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=mail"
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", path, "-out", path]
    subprocess.run([*command.split(), *names], check=True, capture_output=True)
    return path


# 127.1 reaches the test's own listener, under a spelling that askdb does not take for loopback.
@pytest.mark.parametrize(
    ("server", "tls", "is_trusted", "failure"),
    [
        ("127.0.0.1", None, False, None),
        ("127.1", None, False, "STARTTLS"),
        ("127.1", "tls_context", False, "certificate"),
        ("127.1", "tls_context", True, None),
        ("smtps://127.1", "ssl_context", True, None),
    ],
)
@pytest.mark.filterwarnings("ignore:Session.login_data")
def test_the_mail_password_needs_tls(askdb, model, certificate, server, tls, is_trusted, failure):
    logins = []

    def authenticate(_server, _session, _envelope, _mechanism, given):
        logins.append((given.login, given.password))
        return AuthResult(success=True)

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    options = {tls: context} if tls else {}
    with Mail(authenticator=authenticate, auth_require_tls=False, **options) as mail:
        account = {"MAIL_SERVER": server, "MAIL_USERNAME": "robot", "MAIL_PASSWORD": "hunter2"}
        trust = {"SSL_CERT_FILE": str(certificate)} if is_trusted else {}
        with Served(askdb, env=team_env() | mail.env | account | trust) as served:
            assert served.post(SEND, {"email": ANA}).status == 200
            wait_until(lambda: mail.envelopes or "mail_failed" in served.log_text)
            causes = [line["cause"] for line in served.log if line["event"] == "mail_failed"]
            assert [failure in cause for cause in causes] == ([True] if failure else [])
            assert "hunter2" not in served.log_text
    assert logins == ([] if failure else [(b"robot", b"hunter2")])
