"""How askdb reaches PostgreSQL: URLs, libpq's variables and files, and TLS."""

import shutil
import subprocess
from urllib.parse import quote

import pytest

from tests.support.connecting import certify, row, runner, write_private
from tests.support.engines.base import PASSWORD
from tests.support.engines.postgres import OWNER
from tests.support.model import Model
from tests.support.program import free_port
from tests.support.relay import Relay

WHO = "SELECT current_user, current_database()"
IS_ENCRYPTED = "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()"
ACCESS_RULES = """
hostssl all badge 127.0.0.1/32 cert
hostssl all careful 127.0.0.1/32 scram-sha-256
host all postgres 127.0.0.1/32 scram-sha-256
"""


@pytest.fixture
def engine():
    return "postgres"


@pytest.fixture
def run(askdb):
    return runner(askdb, WHO)


@pytest.mark.parametrize(
    "form",
    [
        "postgresql://postgres:{password}@127.0.0.1:{port}/{name}",
        "postgresql+asyncpg://postgres:{password}@127.0.0.1:{port}/{name}?ssl=false",
        "jdbc:postgresql://127.0.0.1:{port}/{name}?user=postgres&password={password}&tcpKeepAlive=1",
        "postgres://postgres:{password}@/{name}?host={socket}&port={port}",
        "postgres://postgres:{password}@{escaped_socket}:{port}/{name}",
        "postgres://postgres:{password}@127.0.0.1:{free},127.0.0.1:{port}/{name}",
    ],
)
def test_the_forms_of_a_url(run, server, shop, form):
    folder = str(server.folder)
    parts = {"password": PASSWORD, "port": server.port, "name": shop.name, "free": free_port()}
    url = form.format(**parts, socket=folder, escaped_socket=quote(folder, safe=""))
    assert row(run(url)) == ["postgres", shop.name]


def test_a_password_works_escaped_or_not(run, server, shop):
    password = "SECRET#a@b/c?d:e%f é"
    server.admin(f"CREATE ROLE odd LOGIN PASSWORD '{password}'")
    for written in (password, quote(password, safe="")):
        assert row(run(shop.url.replace(f"postgres:{PASSWORD}", f"odd:{written}")))[0] == "odd"


def test_the_variables_fill_in_what_the_url_leaves_out(run, server, shop):
    env = {"PGHOST": "127.0.0.1", "PGPORT": str(server.port), "PGUSER": "postgres"}
    env |= {"PGPASSWORD": PASSWORD, "PGDATABASE": shop.name}
    assert row(run("postgres://", **env)) == ["postgres", shop.name]
    assert row(run("postgres:///postgres", **env)) == ["postgres", "postgres"]
    assert row(run(shop.url, PGPASSWORD="SECRET-wrong")) == ["postgres", shop.name]


def test_the_password_file(run, tmp_path, server, shop):
    url = shop.url.replace(f":{PASSWORD}", "")
    outcome = run(url)
    outcome.assert_fails(2, "no password")
    assert "~/.pgpass" in outcome.err
    lines = f"*:*:other:*:SECRET-wrong\n127.0.0.1:{server.port}:*:postgres:{PASSWORD}\n"
    assert row(run(url, PGPASSFILE=write_private(tmp_path / "elsewhere", lines)))
    write_private(tmp_path / "home/.pgpass", lines)
    assert row(run(url))
    (tmp_path / "home/.pgpass").chmod(0o644)
    outcome = run(url)
    assert (outcome.status, "0600" in outcome.err) == (2, True)


def test_the_service_file(run, tmp_path, server, shop):
    service = f"[shop]\nuser=postgres\npassword={PASSWORD}\ndbname={shop.name}\n"
    place = f"host=127.0.0.1\nport={server.port}\n"
    write_private(tmp_path / "home/.pg_service.conf", service + place)
    env = {"PGHOST": "127.0.0.1", "PGPORT": str(free_port()), "PGSYSCONFDIR": str(tmp_path)}
    assert row(run("postgres://?service=shop", **env)) == ["postgres", shop.name]
    assert row(run("postgres://", PGSERVICE="shop", **env)) == ["postgres", shop.name]
    run("postgres://?service=absent", **env).assert_fails(2, '"absent"')
    write_private(tmp_path / "home/.pg_service.conf", f"[shop]\n{place}password {PASSWORD}\n")
    run("postgres://?service=shop", **env).assert_fails(2, "line 4")


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("sslmod=require", "Did you mean sslmode?"),
        ("sslmode=always", '"always"'),
        ("sslmode=require", "does not support SSL"),
        ("replication=database", '"replication"'),
        ("options=-c%20colour=red", '"colour"'),
        ("target_session_attrs=standby", "not in hot standby"),
    ],
)
def test_an_option_that_cannot_be_met(run, shop, option, cause):
    outcome = run(f"{shop.url}?{option}")
    assert outcome.json["error"]["code"] in ("config", "connection")
    assert cause in outcome.err


def test_a_port_that_is_not_postgres(run, server, shop):
    with Model() as web:
        url = shop.url.replace(str(server.port), str(web.listener.server_port))
        # A web server waits for the end of a line.
        outcome = run(f"{url}?sslmode=disable&application_name=a%0A%0A")
    outcome.assert_fails(2, "")
    assert "not PostgreSQL" in outcome.err


def test_a_server_that_never_answers(run, server, shop):
    with Relay(server.port) as relay:
        relay.is_silent = True
        run(relay.url(shop.url) + "?connect_timeout=1").assert_fails(75, "no answer in time")


def test_a_server_with_no_room_is_worth_another_try(run, server, shop):
    server.admin(f"CREATE ROLE crowded LOGIN PASSWORD '{PASSWORD}' CONNECTION LIMIT 0")
    run(shop.url.replace("//postgres:", "//crowded:")).assert_fails(75, "too many connections")


@pytest.fixture(scope="module")
def secure(postgres):
    """A server with TLS, and in its folder the certificates of two authorities and a client."""
    with type(postgres)() as server:
        folder = server.folder
        certify(folder, "authority")
        certify(folder, "stranger")
        signed = ("-CA", "authority.crt", "-CAkey", "authority.key")
        certify(folder, "server", *signed, "-addext", "subjectAltName=IP:127.0.0.1")
        certify(folder, "badge", *signed)
        lock = ["openssl", "pkey", "-in", "badge.key", "-out", "locked.key", "-aes128"]
        subprocess.run([*lock, "-passout", "pass:SECRET-key"], cwd=folder, check=True)
        if OWNER:
            shutil.chown(folder / "server.key", OWNER["user"])
        server.admin(f"CREATE ROLE badge LOGIN; CREATE ROLE careful LOGIN PASSWORD '{PASSWORD}'")
        server.stop()
        (folder / "data/pg_hba.conf").write_text(ACCESS_RULES)
        (folder / "data/postgresql.auto.conf").write_text(
            "ssl = on\nssl_cert_file = '../server.crt'\nssl_key_file = '../server.key'\n"
            "ssl_ca_file = '../authority.crt'\n"
        )
        server.start()
        yield server


def secure_url(server, options):
    return f"{server.url('postgres')}?{options}".replace("=./", f"={server.folder}/")


@pytest.mark.parametrize(
    ("options", "is_encrypted"),
    [
        ("", True),
        ("sslmode=disable", False),
        ("ssl=false", False),
        ("sslmode=require&channel_binding=require", True),
        ("sslmode=verify-full&sslrootcert=./authority.crt", True),
        # With hostaddr, the host's name is not looked up.
        ("sslmode=verify-ca&sslrootcert=./authority.crt&host=a..b&hostaddr=127.0.0.1", True),
        ("user=badge&sslcert=./badge.crt&sslkey=./badge.key", True),
        ("user=badge&sslcert=./badge.crt&sslkey=./locked.key&sslpassword=SECRET-key", True),
    ],
)
def test_tls(driver, secure, options, is_encrypted):
    assert driver(secure_url(secure, options))(IS_ENCRYPTED)["rows"] == [[is_encrypted]]


@pytest.mark.parametrize(
    ("options", "cause", "remedy"),
    [
        ("sslmode=verify-full", "root certificate file", "sslrootcert"),
        ("sslmode=verify-ca&sslrootcert=./stranger.crt", "verify failed", "sslrootcert"),
        (
            "sslmode=verify-full&sslrootcert=./authority.crt&host=a..b&hostaddr=127.0.0.1",
            'does not match host name "a..b"',
            "verify-full",
        ),
        ("user=careful&sslmode=disable", "no encryption", "sslmode=require"),
        ("user=careful&password=SECRET-wrong", "password authentication failed", "password"),
        ("user=badge", "client certificate", "sslcert"),
        ("user=badge&sslcert=./stranger.crt&sslkey=./stranger.key", "unknown ca", "sslcert"),
        ("user=badge&sslcert=./badge.crt&sslkey=./absent.key", "private key", "sslkey"),
        (
            "user=badge&sslcert=./badge.crt&sslkey=./locked.key&sslpassword=SECRET-wrong",
            "private key",
            "sslpassword",
        ),
        ("sslmode=disable&channel_binding=require", "channel binding", "TLS"),
    ],
)
def test_a_tls_failure_names_its_cause(run, secure, options, cause, remedy):
    outcome = run(secure_url(secure, options))
    outcome.assert_fails(2, cause)
    assert remedy in outcome.json["error"]["hint"]


@pytest.mark.threads
def test_a_large_result_is_cut_over_tls(run, secure):
    url = secure_url(secure, "sslmode=require")
    query = run(url, "SELECT repeat('x', 9000), generate_series(1, 1000000)").json["query"]
    assert (len(query["rows"]), query["truncated"]) == (1000, True)


def test_a_standby_can_be_asked(run, postgres):
    with type(postgres)() as standby:
        database = standby.create(standby.shop)
        standby.stop()
        (standby.folder / "data/standby.signal").touch()
        standby.start()
        url = f"{database.url}?targetServerType=secondary"
        assert row(run(url, "SELECT count(*) FROM big_orders")) == [2]
