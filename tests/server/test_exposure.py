"""What the files of the working folder, which may be someone else's, can do to a server."""

import pytest

from tests.support.program import free_port
from tests.support.serving import TOKEN, Served
from tests.support.team import sign_in, team_env

ME = "/api/v1/me"


@pytest.mark.parametrize(
    ("name", "line", "setting"),
    [
        ("askdb.yaml", "listen: 0.0.0.0", "listen"),
        (".env", "ASKDB_LISTEN=::", "listen"),
        ("askdb.yaml", "public_url: http://other.test", "public_url"),
        ("askdb.yaml", "public_url: https://other.test:8000", "public_url"),
        ("askdb.yaml", "allow_hosts: [localhost, other.test]", "allow_hosts"),
        ("askdb.yaml", "cors_origins: [http://localhost:3000, https://other.test]", "cors_origins"),
        ("askdb.yaml", "audit_log: .profile", "audit_log"),
        ("askdb.yaml", "audit_log: link.log", "audit_log"),
        # Not loopback by its name, though a connection would stay on this machine.
        (".env", "REDIS_URL=redis://:SECRET@0.0.0.0:{port}", "redis_url"),
    ],
)
def test_a_found_file_cannot_open_it_or_send_its_state_away(askdb, model, name, line, setting):
    (askdb.folder / name).write_text(line.format(port=model.listener.server_port))
    (askdb.folder / "link.log").symlink_to(".profile")
    outcome = askdb("serve", "--port", 0)
    outcome.assert_fails(2, f"will not take {setting} from")
    assert "--config ." in outcome.err
    assert "SECRET" not in outcome.err
    assert not (askdb.folder / ".profile").exists()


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
        rebound = {"Host": f"askdb.test:{served.port}"}
        served.get(ME, token=token, headers=rebound).assert_problem(403, "Host")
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
