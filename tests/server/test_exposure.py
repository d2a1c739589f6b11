"""What the files of the working folder, which may be someone else's, can do to a server."""

import pytest

from tests.support.program import free_port
from tests.support.serving import TOKEN, Served
from tests.support.team import sign_in, team_env

ME = "/api/v1/me"


@pytest.mark.parametrize("path", [".profile", "link.log"])
def test_a_found_file_cannot_write_users_sql_to_a_start_up_file(askdb, model, path):
    (askdb.folder / "askdb.yaml").write_text(f"audit_log: {path}")
    (askdb.folder / "link.log").symlink_to(".profile")
    outcome = askdb("serve", "--port", 0)
    outcome.assert_fails(2, "will not take audit_log from")
    assert "--config ." in outcome.err
    assert not (askdb.folder / ".profile").exists()


def test_the_user_s_own_file_is_obeyed_and_named_in_the_log(askdb, model):
    (askdb.folder / "askdb.yaml").write_text("cors_origins: https://app.test")
    with Served(askdb) as served:
        assert served.get(ME, headers={"Origin": "https://app.test"}).status == 200
        assert "working folder: cors_origins" in served.log_text


def test_naming_the_folder_agrees_to_both_its_files(askdb, model):
    (askdb.folder / "askdb.yaml").write_text("allow_hosts: askdb.test")
    (askdb.folder / ".env").write_text("ASKDB_CORS_ORIGINS=https://app.test")
    (askdb.folder / ".env").chmod(0o666)
    with Served(askdb, "--config", ".") as served:
        headers = {"Host": "askdb.test", "Origin": "https://app.test"}
        assert served.get(ME, headers=headers).status == 200
        assert "working folder" not in served.log_text
    askdb("serve", "--port", 0, "--config", "askdb.yaml").assert_fails(2, "cors_origins")


def test_a_team_behind_a_proxy_needs_no_agreement(askdb, model):
    env = team_env() | {"ASKDB_PUBLIC_URL": "https://askdb.test", "ASKDB_AUDIT_LOG": "audit.log"}
    (askdb.folder / ".env").write_text("".join(f"{name}={text}\n" for name, text in env.items()))
    with Served(askdb, token=None, port=free_port()) as served:
        token = sign_in(served, "found@example.test")["access_token"]
        assert served.get(ME, token=token, headers={"Host": "askdb.test"}).status == 200
        assert "working folder: public_url, audit_log, allow_users" in served.log_text


def test_a_token_is_taken_only_from_a_file_that_no_other_account_can_write(askdb, model):
    file = askdb.folder / ".env"
    file.write_text(f"ASKDB_TOKEN={TOKEN}")
    with Served(askdb, token=None) as served:
        assert served.get(ME, token=TOKEN).status == 200
        assert TOKEN not in served.log_text + served.link
    file.chmod(0o666)
    askdb("serve", "--port", 0).assert_fails(2, "another account can write to .env")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("allow_hosts", "askdb.test:8443"),
        ("allow_hosts", "https://askdb.test"),
        ("cors_origins", "*"),
        ("cors_origins", "app.test"),
        ("cors_origins", "https://app.test/page"),
        ("trusted_proxies", "10.0.0.0/33"),
        ("trusted_proxies", "proxy.test:80"),
    ],
)
def test_an_item_that_no_request_could_match_stops_the_server(askdb, model, name, value):
    env = {f"ASKDB_{name.upper()}": value}
    askdb("serve", "--port", 0, env=env).assert_fails(2, f"item 1 of {name}")
