"""The single user's token, running without sign-in, the keys, and settings that are refused."""

from urllib.parse import urlsplit

import pytest

from tests.support.oidc import fragment_of, provider_env
from tests.support.serving import TOKEN, Served
from tests.support.team import ANA, BEN, sign_in, team_env, two_users

ME = "/api/v1/me"
METHODS = "/api/v1/auth/methods"
KEY_FILE = "home/.local/state/askdb/secret.key"
NO_SIGN_IN = {"ASKDB_NO_SIGN_IN": "yes"}


def test_a_fresh_token_is_in_the_fragment_of_the_link_and_nowhere_else(askdb, model):
    with Served(askdb, token=None) as served, Served(askdb, token=None) as other:
        token = fragment_of(served.link)["token"]
        assert len(token) == 43
        assert urlsplit(served.link).query == ""
        me = served.get(ME, headers={"Authorization": f"bearer  {token}"}).json
        assert me == {"user": "", "email": None, "name": None, "may_verify": True}
        for wrong in (None, token[:-1], token + "x", fragment_of(other.link)["token"]):
            reply = served.get(ME, token=wrong)
            reply.assert_problem(401, "not signed in")
            assert reply.headers["WWW-Authenticate"] == "Bearer"
        assert served.get(f"{ME}?token={token}").status == 401
        assert token not in served.log_text
        assert served.get(METHODS).json == {"mode": "token", "mail": False, "provider": None}
        for route in ("send-otp", "signin", "refresh", "signout"):
            body = {"email": ANA, "otp": "123456", "refresh_token": token}
            served.post(f"/api/v1/auth/{route}", body).assert_problem(404, "that way to sign in")
        served.get("/api/v1/auth/google/login").assert_problem(404, "that way to sign in")


def test_no_sign_in_does_not_hold_through_a_proxy(askdb, model):
    with Served(askdb, env=NO_SIGN_IN) as served:
        assert TOKEN not in served.link
        assert served.get(METHODS).json["mode"] == "none"
        assert served.get(ME, token=None).json["user"] == ""
        for header in ("X-Forwarded-For", "Forwarded", "X-Real-IP", "Via"):
            reply = served.get(ME, token=None, headers={header: "192.0.2.7"})
            reply.assert_problem(401, "through a proxy")
        assert served.get(ME, headers={"Via": "1.1 proxy"}).status == 200
        for source in ({"Host": "askdb.example.test"}, {"Origin": "https://example.test"}):
            assert served.get(ME, token=None, headers=source).status == 403


def test_tokens_outlive_a_restart_but_not_removal_from_the_list(askdb, model):
    env = team_env() | {"ASKDB_SECRET_KEY": ""}
    with Served(askdb, env=env, token=None) as served:
        assert "#" not in served.link
        ana, _ = two_users(served)
        ben = sign_in(served, BEN)
    key_file = askdb.folder / KEY_FILE
    assert key_file.stat().st_mode & 0o777 == 0o600
    assert list(key_file.parent.glob("secret*")) == [key_file]
    with Served(askdb, env=env | {"ASKDB_ALLOW_USERS": ANA.upper()}) as served:
        assert served.get(ME, token=ana).json["user"] == ANA
        served.get(ME, token=ben["access_token"]).assert_problem(401, "no longer")
        served.post("/api/v1/auth/refresh", ben).assert_problem(401, "no longer")
        assert served.get(ME, token=TOKEN).json["user"] == ""
    with Served(askdb, env=team_env()) as served:
        served.get(ME, token=ana).assert_problem(401, "not signed in")
    key_file.chmod(0o644)
    askdb("serve", "--port", 0, env=env).assert_fails(2, "other users can open")
    key_file.write_text("")
    askdb("serve", "--port", 0, env=env).assert_fails(2, "could not read a key")


@pytest.mark.parametrize(
    ("env", "cause"),
    [
        (NO_SIGN_IN | {"ASKDB_LISTEN": "0.0.0.0"}, "loopback only"),
        (NO_SIGN_IN | {"ASKDB_PUBLIC_URL": "https://askdb.example.test"}, "loopback only"),
        (NO_SIGN_IN | {"ASKDB_ALLOW_HOSTS": "askdb.example.test"}, "loopback only"),
        ({"ASKDB_TOKEN": "short", "ASKDB_PUBLIC_URL": "https://a.test"}, "ASKDB_TOKEN is too easy"),
        ({"ASKDB_SECRET_KEY": "ab" * 30}, "ASKDB_SECRET_KEY is too easy"),
    ],
)
def test_an_unsafe_server_does_not_start(askdb, model, env, cause):
    askdb("serve", "--port", 0, env=env).assert_fails(2, cause)


@pytest.mark.parametrize(
    ("env", "cause"),
    [
        (NO_SIGN_IN, "cannot be used with allow_users"),
        ({"MAIL_SERVER": ""}, "no way to sign in"),
        ({"ASKDB_ALLOW_USERS": "*"}, "neither an address nor a domain"),
        ({"ASKDB_ALLOW_VERIFY": "ana@"}, "in allow_verify is neither"),
        ({"JWT_SECRET_ACCESS_KEY": "0123456789abcdef"}, "ACCESS_KEY is too easy"),
        ({"JWT_SECRET_REFRESH_KEY": "your-refresh-secret-key-goes-right-here"}, "too easy"),
        ({"JWT_ACCESS_TOKEN_EXPIRE_MINUTES": "30m"}, "must be above 0"),
        ({"JWT_REFRESH_TOKEN_EXPIRE_DAYS": "nan"}, "must be above 0"),
        ({"MAIL_PORT": "smtp"}, "do not name a mail server"),
        ({"MAIL_FROM": "askdb"}, "MAIL_FROM is not an address"),
        (provider_env("http://login.example.test"), "must be an HTTPS address"),
        (provider_env("https://a.test") | {"GOOGLE_REDIRECT_URI": "https://b.test/"}, "ends in"),
    ],
)
def test_a_team_with_a_bad_setting_does_not_start(askdb, model, env, cause):
    askdb("serve", "--port", 0, env=team_env() | env).assert_fails(2, cause)


def test_a_found_file_cannot_choose_where_the_mail_password_goes(askdb, model):
    (askdb.folder / "askdb.yaml").write_text("mail_server: 127.0.0.1\n")
    env = team_env() | {"MAIL_PASSWORD": "hunter2"}
    del env["MAIL_SERVER"]
    askdb("serve", "--port", 0, env=env).assert_fails(2, "will not send MAIL_PASSWORD")
