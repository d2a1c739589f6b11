"""What a user's URL may reach on the network, and that it borrows nothing of the server's."""

import contextlib
import socket
import ssl
import struct
import threading
from functools import cache
from urllib.parse import quote

import pytest

from tests.server.test_connect import SESSIONS, connect, listed, rows, session_of
from tests.support.connecting import certify, write_private
from tests.support.engines import SERVER_ENGINES
from tests.support.engines.base import PASSWORD
from tests.support.program import Program, wait_until
from tests.support.redis import Redis
from tests.support.relay import Relay
from tests.support.serving import Served
from tests.support.team import team_env, two_users

NAMES = "SELECT name FROM customers WHERE id = 1"
VERIFIED = {
    "postgres": "sslmode=verify-full&sslrootcert={}",
    "mysql": "ssl-mode=VERIFY_IDENTITY&ssl-ca={}",
    "clickhouse": "secure=true&ca_cert={}",
}
UNVERIFIED = {
    "postgres": "sslmode=require",
    "mysql": "ssl-mode=REQUIRED",
    "clickhouse": "secure=true&verify=false",
}
MYSQL_LOCAL_FILES = 0x80


class Listener:
    """Counts who comes. Given an engine, it sets up TLS as that would, and notes the login."""

    def __init__(self, address, port=0, engine=None, folder=None):
        self.socket = socket.create_server((address, port))
        self.port = self.socket.getsockname()[1]
        self.place = f"{address}:{self.port}"
        self.engine = engine
        self.folder = folder
        self.visits = 0
        self.logins = []
        self.certificates = []
        self.thread = threading.Thread(target=self.accept)

    def accept(self):
        with contextlib.suppress(OSError):
            while True:
                client, _ = self.socket.accept()
                self.visits += 1
                with client, contextlib.suppress(OSError):
                    if self.engine:
                        self.greet(client)

    def greet(self, client):
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        context.load_cert_chain(self.folder / "server.crt", self.folder / "server.key")
        context.load_verify_locations(self.folder / "authority.crt")
        context.verify_mode = ssl.CERT_OPTIONAL
        if self.engine == "postgres":
            client.recv(8, socket.MSG_WAITALL)
            client.sendall(b"S")
        if self.engine == "mysql":
            offers = struct.pack("<HBHHB", 0x8A01 | MYSQL_LOCAL_FILES, 45, 2, 8, 21)
            hello = b"\n8.0.0\0\1\0\0\0" + b"a" * 8 + b"\0" + offers + bytes(10) + b"b" * 12
            hello += b"\0mysql_native_password\0"
            client.sendall(struct.pack("<I", len(hello)) + hello)
            client.recv(36, socket.MSG_WAITALL)
        with context.wrap_socket(client, server_side=True) as secure:
            self.certificates += filter(None, [secure.getpeercert()])
            self.logins += filter(None, [secure.recv(9999)])

    def __enter__(self):
        self.thread.start()
        return self

    def __exit__(self, *_):
        self.socket.shutdown(socket.SHUT_RDWR)
        self.thread.join()
        self.socket.close()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hosts")
    signed = ("-CA", "authority.crt", "-CAkey", "authority.key")
    certify(folder, "authority")
    certify(folder, "badge", *signed)
    certify(folder, "server", *signed, "-addext", "subjectAltName=DNS:localhost,IP:127.0.0.3")
    return folder


@pytest.fixture(scope="module")
def shops(servers):
    return cache(lambda engine: servers(engine).create(servers(engine).shop))


@pytest.fixture(scope="module")
def one_port():
    with Listener("127.0.0.5") as listener:
        yield listener


@pytest.fixture(scope="module")
def team(build, folder, postgres, mysql, one_port):
    """Every client library's variables and files hold what would sign in as an administrator."""
    home = folder / "home"
    write_private(home / ".pgpass", f"*:*:*:*:{PASSWORD}\n")
    write_private(home / ".pg_service.conf", f"[own]\npassword={PASSWORD}\noptions=-cown.x=1\n")
    write_private(home / ".my.cnf", f"[client]\npassword={PASSWORD}\nssl-cert=badge.crt\n")
    write_private(home / ".netrc", f"default login default password {PASSWORD}\n")
    for kind in ("crt", "key"):
        write_private(
            home / f".postgresql/postgresql.{kind}", (folder / f"badge.{kind}").read_text()
        )
    env = dict.fromkeys(["PGPASSWORD", "MYSQL_PWD", "CLICKHOUSE_PASSWORD"], PASSWORD)
    env |= {"PGSERVICE": "own", "PGUSER": "postgres", "CLICKHOUSE_USER": "level1"}
    env |= {"PGHOST": str(postgres.folder), "PGPORT": str(postgres.port)}
    env |= {"MYSQL_UNIX_PORT": str(mysql.socket), "ASKDB_ALLOW_DB_FOLDERS": str(folder)}
    env |= team_env() | {"ASKDB_ALLOW_DB_HOSTS": f"127.0.0.0/30, {one_port.place}"}
    with Served(Program(build / "askdb", folder), env=env, token=None) as served:
        served.ana, served.ben = two_users(served)
        yield served
        assert "SECRET" not in served.log_text


def refusal(team, url):
    reply = connect(team, url, team.ana)
    assert reply.status >= 400
    assert b"SECRET" not in reply.body
    return reply


@pytest.mark.parametrize("engine", SERVER_ENGINES)
def test_each_engine_takes_the_urls_password_and_no_other(team, folder, shops, engine):
    url = shops(engine).url.replace("127.0.0.1", "localhost")
    reply = connect(team, url.replace("postgres://", "postgresql+asyncpg://"), team.ana)
    assert reply.status == 200, reply.body
    assert rows(team, reply.json["session_id"], NAMES, team.ana) == [["Ana"]]
    assert b"SECRET" not in reply.body + team.get(SESSIONS, token=team.ana).body
    assert not any(b"SECRET" in path.read_bytes() for path in folder.glob("home/.*/**/askdb/*.db*"))
    bare = url.replace(f":{PASSWORD}", "")
    for each in (bare, f"{bare}?askdb_guest=", url.replace(PASSWORD, "SECRET-wrong")):
        reply = refusal(team, each)
        reply.assert_problem(400, "password")
        assert "~/." not in reply.json["error"]["hint"]


def test_postgres_with_an_odd_password_several_hosts_and_a_disconnection(team, postgres, shops):
    password = "SECRET#a@b/c?d:e%f é&host=x"
    postgres.admin(f"CREATE ROLE guest LOGIN PASSWORD '{password}' IN ROLE pg_read_all_data")
    with socket.socket() as closed:
        closed.bind(("127.0.0.2", 0))
        hosts = f"127.0.0.2:{closed.getsockname()[1]},127.0.0.1:{postgres.port}"
        url = f"postgres://guest:{quote(password, safe='')}@{hosts}/{shops('postgres').name}"
        session = session_of(team, url, team.ana)
    assert rows(team, session, "SELECT current_user", team.ana) == [["guest"]]
    count = "SELECT count(*) FROM pg_stat_activity WHERE usename = 'guest'"
    assert postgres.admin(count) != [[0]]
    assert team("DELETE", f"{SESSIONS}/{session}", token=team.ana).status == 204
    wait_until(lambda: postgres.admin(count) == [[0]])


def test_users_share_no_catalog_cache(team, folder, postgres):
    url = postgres.create(postgres.shop).url
    counts = []
    for token in (team.ana, team.ben):
        session_of(team, url, token)
        counts.append(len(list(folder.glob("home/.cache/askdb/catalog/*"))))
    assert counts[1] > counts[0]


@pytest.mark.parametrize("engine", SERVER_ENGINES)
def test_only_the_allowed_addresses_and_ports(team, one_port, engine):
    with (
        Listener("127.0.0.1") as allowed,
        Listener("127.0.0.4", allowed.port) as host,
        Listener("127.0.0.5") as port,
    ):
        spellings = ["127.0.0.4", "127.4", "2130706436", "0x7f.0.0.4", "[::ffff:127.0.0.4]"]
        places = [f"{each}:{host.port}" for each in spellings]
        for place in [*places, port.place, f"{one_port.place},{host.place}"]:
            refusal(team, f"{engine}://u:SECRET@{place}/d").assert_problem(403, "does not allow")
        start = f"{engine}://u:SECRET@127.0.0.1:{host.port}/d"
        for option in ("host", "hostaddr", "HOST"):
            assert f'"{option}"' in refusal(team, f"{start}?{option}=127.0.0.4").json["detail"]
        refusal(team, f"{start}?askdb_addresses=127.0.0.4")
        before = one_port.visits
        refusal(team, f"{engine}://u@{one_port.place}/d")
        assert one_port.visits > before
    assert (host.visits, port.visits, allowed.visits > 0) == (0, 0, True)


def test_no_socket_and_no_option_that_names_a_place_or_a_key(team, postgres, mysql, one_port):
    sockets = {"postgres": postgres.folder, "mysql": mysql.socket}
    for engine, path in sockets.items():
        for place in ("", f"{quote(str(path), safe='')}:{postgres.port}"):
            refusal(team, f"{engine}://u@{place}/d").assert_problem(403, "not a socket")
        refusal(team, f"{engine}://{one_port.place}/d").assert_problem(400, "no user")
    options = {
        "postgres": "port dbname service passfile sslcert sslkey sslcrl krbsrvname gssencmode",
        "mysql": "port socket unix_socket protocol ssl-cert sslKey ssl-capath",
        "clickhouse": "client_cert client_cert_key certificate-file",
    }
    before = one_port.visits
    for engine, names in options.items():
        start = f"{engine}://u:SECRET@{one_port.place}/d?"
        for name in names.split():
            refusal(team, f"{start}{name}=badge.crt").assert_problem(403, f'option "{name}"')
        outside = VERIFIED[engine].format(postgres.folder / "password")
        refusal(team, start + outside).assert_problem(403, "folders that the operator allows")
    assert one_port.visits == before


@pytest.mark.parametrize("engine", SERVER_ENGINES)
def test_tls_checks_the_name_and_the_login_holds_nothing_of_the_servers(team, folder, engine):
    verified = VERIFIED[engine].format("authority.crt")
    with Listener("127.0.0.1", 0, engine, folder) as door:
        refusal(team, f"{engine}://stranger@127.0.0.1:{door.port}/d?{verified}")
    assert door.visits
    assert not door.logins
    for host, options in [("localhost", verified), ("127.0.0.1", UNVERIFIED[engine])]:
        with Listener("127.0.0.1", 0, engine, folder) as door:
            refusal(team, f"{engine}://stranger@{host}:{door.port}/d?{options}")
        login = door.logins[0]
        assert b"stranger" in login
        assert (b"SECRET" in login, b"own.x" in login, door.certificates) == (False, False, [])
        assert engine != "mysql" or not login[4] & MYSQL_LOCAL_FILES


def test_https_goes_through_no_proxy(team, folder):
    """The server's https_proxy is the tests' fence, and 0x7f.1 does not look like loopback."""
    with Listener("127.0.0.1", 0, "clickhouse", folder) as door:
        refusal(team, f"clickhouse://0x7f.1:{door.port}/d?{UNVERIFIED['clickhouse']}")
    assert b"X-ClickHouse-User: default" in door.logins[0]


@pytest.mark.parametrize("engine", SERVER_ENGINES)
def test_an_engine_goes_to_the_pinned_address_and_verifies_the_host(askdb, folder, engine):
    options = f"askdb_guest=x&askdb_addresses=127.0.0.2&{VERIFIED[engine]}"
    with (
        Listener("127.0.0.2", 0, engine, folder) as pinned,
        Listener("127.0.0.3", pinned.port) as named,
    ):
        url = f"{engine}://u@{named.place}/d?{options.format(folder / 'authority.crt')}"
        askdb("sql", "--db", url, "SELECT 1")
    assert (named.visits, bool(pinned.logins)) == (0, True)


def test_a_name_in_the_list_allows_its_addresses(askdb, postgres, shops):
    url = shops("postgres").url
    env = {"ASKDB_ALLOW_DB_HOSTS": f"LocalHost:{postgres.port}"}
    with Served(askdb, env=env) as served, Listener("127.0.0.1") as other:
        for host in ("localhost", "127.0.0.1"):
            assert rows(served, session_of(served, url.replace("127.0.0.1", host)), NAMES)
        reply = connect(served, f"postgres://u@localhost:{other.port}/d")
        reply.assert_problem(403, "does not allow")
    assert other.visits == 0


def test_a_team_reaches_no_host_until_the_operator_allows_it(askdb):
    with Served(askdb, env=team_env(), token=None) as served, Listener("127.0.0.1") as host:
        reply = connect(served, f"postgres://u@{host.place}/d", two_users(served)[0])
        reply.assert_problem(403, "does not allow")
    assert host.visits == 0


def test_not_even_the_operator_reaches_the_store_or_redis(askdb, postgres, shops):
    store = postgres.create().url
    with (
        Redis() as redis,
        Relay(postgres.port) as relay,
        Served(askdb, env={"ASKDB_STORE": store, "REDIS_URL": redis.url}) as served,
    ):
        ways = [store, store.replace("127.0.0.1", "localhost"), relay.url(store)]
        for url in ways + [f"{each}://u@127.1:{redis.port}/d" for each in SERVER_ENGINES]:
            connect(served, url).assert_problem(403, "own store")
        session = session_of(served, shops("postgres").url)
        assert (listed(served), rows(served, session, NAMES)) == ([session], [["Ana"]])
        assert served("DELETE", f"{SESSIONS}/{session}").status == 204
        assert listed(served) == []
