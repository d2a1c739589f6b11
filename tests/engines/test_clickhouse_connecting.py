"""How askdb reaches ClickHouse: URLs, accounts, TLS, and what else may answer on a port."""

import contextlib
import ssl
from urllib.parse import quote

import pytest

from tests.support.connecting import certify, row, runner
from tests.support.engines.base import PASSWORD
from tests.support.engines.clickhouse import ODD_PASSWORD
from tests.support.program import wait_until
from tests.support.relay import Relay
from tests.support.server import Response, Server

COUNT = "SELECT count() FROM orders"


@pytest.fixture
def engine():
    return "clickhouse"


@pytest.fixture
def run(askdb):
    return runner(askdb, COUNT)


@pytest.fixture
def with_accounts(server):
    if server.is_newest:
        pytest.skip("the embedded engine has one account")


@pytest.mark.parametrize(
    "form",
    [
        "clickhouse+http://default:{password}@127.0.0.1:{port}/{name}",
        "clickhousedb://:{password}@127.0.0.1:{port}?database={name}&secure=false",
        "jdbc:clickhouse://127.0.0.1:{port}/{name}?user=default&password={password}&compress=1",
    ],
)
def test_the_forms_of_a_url(run, server, shop, form):
    assert row(run(form.format(password=PASSWORD, port=server.port, name=shop.name))) == [4]


@pytest.mark.usefixtures("with_accounts")
def test_a_password_works_escaped_or_not_or_from_the_environment(run, shop):
    for written in (ODD_PASSWORD, quote(ODD_PASSWORD, safe="")):
        assert row(run(shop.url.replace(f"default:{PASSWORD}", f"odd:{written}"))) == [4]
    bare = shop.url.replace(f"default:{PASSWORD}@", "")
    assert row(run(bare, CLICKHOUSE_USER="odd", CLICKHOUSE_PASSWORD=ODD_PASSWORD)) == [4]


@pytest.mark.usefixtures("with_accounts")
@pytest.mark.parametrize("account", ["level1", "level2"])
def test_an_account_that_may_change_no_setting(run, driver, server, shop, account):
    url = shop.url.replace("//default:", f"//{account}:")
    assert row(run(url)) == [4]
    assert driver(url)("access")["write_right"] is None
    # With no limit on the server, only askdb's KILL can end this.
    slow = server.slow.replace(" ", f" /* {account} */ ", 1)
    assert run(url, slow, ASKDB_TIMEOUT="0.3").json["error"]["code"] == "timeout"
    wait_until(lambda: server.running(account) == 0, 10)


@pytest.mark.usefixtures("with_accounts")
def test_the_profiles_shorter_time_limit_stays(run, server, shop):
    run(shop.url.replace("//default:", "//hurried:"), server.slow).assert_fails(1, "its time limit")


@pytest.mark.usefixtures("with_accounts")
def test_a_profile_that_cuts_the_data_short_does_not_do_so_in_silence(run, server):
    url = server.create(server.numbers.format(name="many", count=1_000_000)).url
    count = "SELECT count(i) FROM many WHERE i % 2 < 2"
    run(url.replace("//default:", "//cutting:"), count).assert_fails(1, "rows to read")
    query = run(url.replace("//default:", "//cutting1:"), count).json["query"]
    assert query["rows"][0][0] < 1_000_000
    assert ["read_overflow_mode" in each["message"] for each in query["warnings"]] == [True]


class SecureRelay(Relay):
    """TLS in front of the server, as a load balancer would put it."""

    def __init__(self, port, folder, needs_badge):
        super().__init__(port)
        self.context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.context.load_cert_chain(folder / "server.crt", folder / "server.key")
        self.context.load_verify_locations(folder / "authority.crt")
        self.context.verify_mode = ssl.CERT_REQUIRED if needs_badge else ssl.CERT_NONE

    def carry(self, client):
        with contextlib.suppress(OSError):
            super().carry(self.context.wrap_socket(client, server_side=True))


@pytest.fixture
def run_securely(run, tmp_path, server, shop):
    signed = ("-CA", "authority.crt", "-CAkey", "authority.key")
    certify(tmp_path, "authority")
    certify(tmp_path, "stranger")

    def run_securely(options, name="IP:127.0.0.1"):
        certify(tmp_path, "server", *signed, "-addext", f"subjectAltName={name}")
        certify(tmp_path, "badge", *signed)
        with SecureRelay(server.port, tmp_path, needs_badge="client_cert" in options) as relay:
            return run(f"{relay.url(shop.url)}?{options}")

    return run_securely


@pytest.mark.parametrize(
    "options",
    [
        "secure=true&ca_cert=authority.crt",
        "secure=1&accept-invalid-certificate=1",
        "ca_cert=authority.crt&client_cert=badge.crt&client_cert_key=badge.key",
    ],
)
def test_tls(run_securely, options):
    assert row(run_securely(options)) == [4]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("secure=true", "cannot trust the certificate"),
        ("ca_cert=stranger.crt", "cannot trust the certificate"),
        ("ca_cert=absent.crt", '"absent.crt"'),
        ("ca_cert=authority.crt&client_cert=badge.crt&client_cert_key=stranger.key", "TLS"),
    ],
)
def test_a_tls_failure_names_its_cause(run_securely, options, cause):
    run_securely(options).assert_fails(2, cause)


def test_a_certificate_for_another_host_is_refused(run_securely):
    run_securely("ca_cert=authority.crt", name="IP:127.0.0.2").assert_fails(2, "cannot trust")


def test_a_server_that_never_answers(run, server, shop):
    with Relay(server.port) as relay:
        relay.is_silent = True
        run(relay.url(shop.url) + "?connect_timeout=0.2").assert_fails(75, "did not answer")


class Scripted(Server):
    def __init__(self, reply):
        super().__init__()
        self.respond = reply
        self.url = self.origin.replace("http://", f"clickhouse://default:{PASSWORD}@")


NATIVE = b"Port 9000 is for clickhouse-client program\r\nYou must use port 8124 for HTTP.\r\n"


@pytest.mark.parametrize(
    ("response", "status", "cause"),
    [
        (Response([NATIVE], 400), 2, "its HTTP port, 8124"),
        (Response([f"<p>{PASSWORD}</p>\n<p>Hello</p>\n".encode()]), 2, "not answer as ClickHouse"),
        (Response([]), 2, "not answer as ClickHouse"),
        (Response([], 302, {"Location": "/elsewhere"}), 2, "redirect"),
        (Response([b"Bad Gateway"], 502), 75, "HTTP 502"),
        (Response([b"Code: 202. DB::Exception: Too many queries"], 500), 75, "busy"),
    ],
)
def test_something_else_on_the_port(run, response, status, cause):
    with Scripted(lambda _: response) as other:
        run(other.url).assert_fails(status, cause)
    assert [PASSWORD in request.path for request in other.requests] == [False]


@pytest.mark.parametrize(
    ("other", "status", "cause"),
    [("mysql", 2, "not answer as ClickHouse"), ("postgres", 75, "hung up without an answer")],
)
def test_another_engines_port(run, servers, other, status, cause):
    outcome = run(f"clickhouse://127.0.0.1:{servers(other).port}")
    outcome.assert_fails(status, cause)
    assert "8123" in outcome.json["error"]["hint"]


def text_rows(*rows):
    heading = [["v"] * len(rows[0]), ["String"] * len(rows[0])] if rows else [["v"], ["String"]]
    return Response(["".join("\t".join(line) + "\n" for line in [*heading, *rows]).encode()])


@pytest.mark.parametrize(
    ("inner_grant", "right"),
    [
        ("GRANT SHOW TABLES, SELECT(id, `to`), dictGet ON shop.* TO b", None),
        ("GRANT SELECT, ALTER DELETE ON shop.t TO b", "holds ALTER DELETE on shop.t"),
        ("GRANT SELECT ON a.*, INSERT ON shop.* TO b", "holds INSERT on shop.*"),
        ("GRANT a TO b", None),
    ],
)
def test_rights_are_followed_through_roles(driver, inner_grant, right):
    """No server of the tests has roles, so these replies are scripted."""
    replies = {
        "SELECT version(), currentDatabase()": text_rows(["25.8.1", "shop"]),
        "SHOW GRANTS": text_rows(["REVOKE INSERT ON *.* FROM me"], ["GRANT a TO me"]),
        "SHOW GRANTS FOR a": text_rows(["GRANT b TO a"]),
        "SHOW GRANTS FOR b": text_rows([inner_grant]),
    }
    with Scripted(lambda request: replies.get(request.body.decode(), text_rows())) as scripted:
        assert driver(scripted.url)("access")["write_right"] == right


def answering(reply):
    """A server of today that has no tables, and answers COUNT with @reply."""

    def respond(request):
        if request.body.startswith(b"SELECT version()"):
            return text_rows(["25.11.1", "shop"])
        return reply(request) if request.body.decode() == COUNT else text_rows()

    return Scripted(respond)


def test_a_late_error_in_a_frame(driver):
    message = b"Code: 241. DB::Exception: No memory (version 25.11.1)\n"
    frame = b"\r\n__exception__\r\ntag\r\n%s%d tag\r\n__exception__\r\n" % (message, len(message))
    late = Response([b"v\nString\na\n", frame], 200, {"X-ClickHouse-Exception-Tag": "tag"})
    with answering(lambda _: late) as scripted:
        assert driver(scripted.url)(COUNT)["error"]["message"] == "No memory"


def test_a_limit_that_a_constraint_forbids_is_left_out(driver):
    def reply(request):
        if "max_execution_time" in request.path:
            return Response([b"Code: 452. DB::Exception: Setting shouldn't be changed"], 500)
        return text_rows([str("readonly=1" in request.path)])

    with answering(reply) as scripted:
        assert driver(scripted.url)(COUNT)["rows"] == [["True"]]
