"""How askdb reaches MySQL and MariaDB: URLs, option files, variables and TLS."""

import socket
import threading
from urllib.parse import quote

import pytest

from tests.support.connecting import certify, row, runner, write_private
from tests.support.engines.base import PASSWORD
from tests.support.program import free_port
from tests.support.relay import Relay

WHO = "SELECT SUBSTRING_INDEX(CURRENT_USER(), '@', 1), DATABASE()"
ANY_COST = {"ASKDB_MAX_COST": "1000000000000000000"}
CIPHER = "SHOW SESSION STATUS LIKE 'Ssl_cipher'"


@pytest.fixture
def engine():
    return "mysql"


@pytest.fixture
def run(askdb):
    return runner(askdb, WHO)


@pytest.mark.parametrize(
    "form",
    [
        "mariadb://admin:{password}@127.0.0.1:{port}/{name}",
        "mysql+pymysql://admin:{password}@127.0.0.1:{port}/{name}?charset=utf8",
        "jdbc:mysql://127.0.0.1:{port}/{name}?user=admin&password={password}&useSSL=false"
        "&serverTimezone=UTC&allowMultiQueries=true&connectTimeout=30000",
        "mysql://admin:{password}@/{name}?unix_socket={socket}",
        "mysql://admin:{password}@{escaped_socket}/{name}",
    ],
)
def test_the_forms_of_a_url(run, server, shop, form):
    path = str(server.socket)
    parts = {"password": PASSWORD, "port": server.port, "name": shop.name, "socket": path}
    assert row(run(form.format(**parts, escaped_socket=quote(path, safe="")))) == [
        "admin",
        shop.name,
    ]


def test_a_password_works_escaped_or_not(run, tmp_path, server, shop):
    password = "SECRET#a@b/c?d:e%f é"
    shop.admin(f"CREATE USER odd IDENTIFIED BY '{password}'; GRANT SELECT ON * TO odd")
    for written in (password, quote(password, safe="")):
        assert row(run(shop.url.replace(f"admin:{PASSWORD}", f"odd:{written}")))[0] == "odd"
    write_private(tmp_path / "home/.my.cnf", f'[client]\npassword = "{password}" # mine\n')
    assert row(run(shop.url.replace(f"admin:{PASSWORD}", "odd")))[0] == "odd"


def test_the_option_file_fills_in_what_the_url_leaves_out(run, tmp_path, server, shop):
    included = write_private(tmp_path / "more/a.cnf", f"[mysql]\ndatabase={shop.name}\n")
    write_private(
        tmp_path / "home/.my.cnf",
        f"!include {included}\n!include {tmp_path}/home/.my.cnf.absent\n"
        f"[client]\nuser=admin\npassword='{PASSWORD}'\nport={server.port}\n"
        "init_command=SET time_zone = '+09:00'\n[mysqldump]\npassword=SECRET-wrong\n",
    )
    # Should the file go unread, this keeps askdb from the usual port.
    env = {"MYSQL_TCP_PORT": str(free_port())}
    assert row(run("mysql://127.0.0.1", **env)) == ["admin", shop.name]
    assert row(run("mysql://127.0.0.1/sys", **env)) == ["admin", "sys"]
    zone = "SELECT FROM_UNIXTIME(86400)"
    assert row(run("mysql://127.0.0.1", zone, **env)) == ["1970-01-02 09:00:00"]
    run(shop.url.replace(PASSWORD, "SECRET-wrong")).assert_fails(2, "password")


def test_an_option_file_that_anyone_may_write_is_not_trusted(run, tmp_path, shop):
    write_private(tmp_path / "home/.my.cnf", f"[client]\npassword={PASSWORD}\n")
    url = shop.url.replace(f":{PASSWORD}", "")
    assert row(run(url))
    (tmp_path / "home/.my.cnf").chmod(0o666)
    run(url).assert_fails(2, "password")
    assert row(run(url, MYSQL_PWD=PASSWORD))


def test_an_option_file_can_include_itself(run, tmp_path, shop):
    path = tmp_path / "home/.my.cnf"
    write_private(path, f"!include {path}\n!includedir {path.parent}\n[client\n=\n\\")
    assert row(run(shop.url))


@pytest.mark.parametrize(
    ("option", "status", "cause"),
    [
        ("ssl-mode=always", 2, "ssl-mode"),
        ("ssl-mode=VERIFY_CA", 2, "names no authority"),
        ("ssl-ca=absent.pem", 2, '"absent.pem"'),
        ("socket=./absent.sock", 75, "absent.sock"),
    ],
)
def test_an_option_that_cannot_be_met(run, shop, option, status, cause):
    run(f"{shop.url}?{option}").assert_fails(status, cause)


def test_a_server_that_never_answers(run, server, shop):
    with Relay(server.port) as relay:
        relay.is_silent = True
        run(relay.url(shop.url) + "?connect-timeout=0.2").assert_fails(75, "did not answer")


def test_a_cut_result_with_a_warning_arrives_from_a_distant_server(run, server, shop):
    with Relay(server.port) as relay:
        relay.slow_request = b"SHOW WARNINGS"
        url = relay.url(shop.url) + "?ssl-mode=DISABLED"
        outcome = run(url, "SELECT total / 0 FROM orders", ASKDB_MAX_ROWS="2")
    assert (row(outcome), outcome.json["query"]["truncated"]) == ([None], True)


@pytest.mark.parametrize(
    ("clause", "cause"), [("ACCOUNT LOCK", "locked"), ("PASSWORD EXPIRE", "expired")]
)
def test_an_account_that_may_not_sign_in(run, shop, clause, cause):
    name = f"was_{cause}"
    shop.admin(f"CREATE USER {name} IDENTIFIED BY '{PASSWORD}' {clause}")
    shop.admin(f"GRANT SELECT ON * TO {name}")
    run(shop.url.replace("//admin:", f"//{name}:")).assert_fails(2, cause)


def greeting_without_tls():
    capabilities = 0x00088208  # the protocol of 4.1, with a database and a named way to sign in
    body = b"\x0a8.4.0\0" + bytes(4) + b"saltsalt\0" + (capabilities & 0xFFFF).to_bytes(2, "little")
    body += b"\x2d\x02\0" + (capabilities >> 16).to_bytes(2, "little") + b"\x15" + bytes(10)
    body += b"saltsaltsalt\0mysql_native_password\0"
    return len(body).to_bytes(4, "little") + body


@pytest.mark.parametrize("mode", ["PREFERRED", "REQUIRED", "VERIFY_CA", "VERIFY_IDENTITY"])
def test_nothing_is_sent_in_plain_text_when_tls_is_required(run, tmp_path, mode):
    certify(tmp_path, "authority")
    heard = []

    def greet():
        with listener.accept()[0] as client:
            client.sendall(greeting_without_tls())
            heard.append(client.recv(1000))

    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=greet, daemon=True)
        thread.start()
        url = f"mysql://admin:{PASSWORD}@127.0.0.1:{listener.getsockname()[1]}"
        authority = "&ssl-ca=authority.crt" if mode.startswith("VERIFY") else ""
        outcome = run(f"{url}?ssl-mode={mode}{authority}")
        thread.join()
    assert (b"admin" in heard[0]) == (mode == "PREFERRED")
    if mode != "PREFERRED":
        outcome.assert_fails(2, "does not offer it")


@pytest.fixture(scope="module")
def secure(mysql):
    """A server with TLS, and in its folder the certificates of two authorities and a client."""
    server = type(mysql)()
    signed = ("-CA", "authority.crt", "-CAkey", "authority.key")
    certify(server.folder, "authority")
    certify(server.folder, "stranger")
    certify(server.folder, "server", *signed, "-addext", "subjectAltName=IP:127.0.0.1")
    certify(server.folder, "badge", *signed)
    files = {"ca": "authority.crt", "cert": "server.crt", "key": "server.key"}
    server.extra_options = [f"--ssl-{kind}={server.folder / name}" for kind, name in files.items()]
    with server:
        server.admin(f"CREATE USER badge IDENTIFIED BY '{PASSWORD}' REQUIRE X509")
        yield server


def secure_url(server, options):
    """127.1 is the same address under another name, and takes no look-up."""
    url = f"{server.url('')}?{options}".replace("=./", f"={server.folder}/")
    return url.replace("127.0.0.1", "127.1").replace("&alias", "") if "&alias" in url else url


@pytest.mark.parametrize(
    ("options", "is_encrypted"),
    [
        ("", True),
        ("ssl-mode=DISABLED", False),
        ("useSSL=false", False),
        ("ssl-mode=REQUIRED", True),
        ("ssl-mode=VERIFY_CA&ssl-ca=./authority.crt&alias", True),
        ("ssl-mode=VERIFY_IDENTITY&ssl-ca=./authority.crt", True),
        ("ssl-verify-server-cert=1&ssl_ca=./authority.crt", True),
        ("user=badge&ssl-cert=./badge.crt&ssl-key=./badge.key", True),
    ],
)
def test_tls(driver, secure, options, is_encrypted):
    assert bool(driver(secure_url(secure, options))(CIPHER)["rows"][0][1]) == is_encrypted


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("ssl-mode=VERIFY_IDENTITY", "TLS"),
        ("ssl-ca=./stranger.crt", "TLS"),
        ("ssl-mode=VERIFY_CA&ssl-ca=./stranger.crt", "TLS"),
        ("ssl-mode=VERIFY_IDENTITY&ssl-ca=./authority.crt&alias", "TLS"),
        ("user=badge", "rejected the user"),
        ("user=badge&ssl-cert=./badge.crt&ssl-key=./stranger.key", "TLS"),
        ("user=badge&ssl-cert=./stranger.crt&ssl-key=./stranger.key", "TLS"),
    ],
)
def test_a_tls_failure_names_its_cause(run, secure, options, cause):
    run(secure_url(secure, options)).assert_fails(2, cause)


def test_the_option_files_ssl_mode_holds(run, tmp_path, secure):
    write_private(tmp_path / "home/.my.cnf", "[client]\nssl-mode=VERIFY_IDENTITY\n")
    run(secure_url(secure, "")).assert_fails(2, "TLS")
    assert row(run(secure_url(secure, "ssl-ca=./authority.crt")))


@pytest.mark.threads
def test_statements_are_cut_and_stopped_over_tls(run, secure):
    url = secure_url(secure, "ssl-mode=REQUIRED")
    assert run(url, secure.endless_rows, **ANY_COST).json["query"]["truncated"]
    assert run(url, secure.slow, ASKDB_TIMEOUT="0.3", **ANY_COST).json["error"]["code"] == "timeout"
