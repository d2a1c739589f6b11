"""ClickHouse's HTTP interface, as far as askdb uses it, in front of the embedded chdb.

Usage: python -m tests.support.chdb_front PORT FOLDER
The SQL, settings, catalog and errors are ClickHouse's own; only the transport is imitated.
"""

import contextlib
import importlib
import re
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from tests.support.engines.base import PASSWORD

KILL = re.compile(r"^KILL QUERY WHERE query_id =")
STRING_OR_COMMENT = re.compile(r"'(?:\\.|[^'\\])*'|--[^\n]*|/\*.*?\*/", re.DOTALL)
# askdb reads these before each statement, and that takes ten times as long as most statements.
CATALOG = re.compile(r"SELECT .* FROM system\.(functions|dictionaries|databases|columns)\b")
catalog_replies = {}  # until a request that can write


def pieces(connection, sql, output):
    """chdb streams only a SELECT, without its totals. Each piece has a heading and a row."""
    if (
        not re.match(r"\s*SELECT\b(?!.*WITH TOTALS)", sql)
        or output != "TabSeparatedWithNamesAndTypes"
    ):
        yield connection.query(sql, output).bytes()
        return
    count = 0
    stream = connection.send_query(sql, output)
    try:
        for count, piece in enumerate(stream, 1):
            yield piece.bytes() if count == 1 else piece.bytes().split(b"\n", 2)[2]
    finally:
        stream.close()
    if count == 0:
        yield connection.query(sql, output).bytes()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def start_reply(self, status):
        self.send_response(status)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()

    def send_chunk(self, data):
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))

    def run(self, sql):
        settings = dict(parse_qsl(urlsplit(self.path).query))
        if self.headers["X-ClickHouse-Key"] != PASSWORD:
            raise RuntimeError("Code: 516. DB::Exception: Authentication failed")
        if "readonly" not in settings:
            catalog_replies.clear()
        elif CATALOG.match(sql):
            key = (settings.get("database"), sql)
            yield catalog_replies.get(key) or catalog_replies.setdefault(
                key, b"".join(self.execute(sql, settings))
            )
            return
        yield from self.execute(sql, settings)

    def execute(self, sql, settings):
        output = settings.pop("default_format")
        settings.pop("wait_end_of_query", None)
        # chdb chooses a statement's id, so a setting carries the caller's.
        settings = {"log_comment": settings.pop("query_id", ""), **settings}
        sql = KILL.sub("KILL QUERY WHERE Settings['log_comment'] =", sql)
        with contextlib.closing(chdb.connect(DATA)) as connection:
            connection.query(f"USE `{settings.pop('database', 'default')}`")
            for name, value in settings.items():
                connection.query(f"SET {name} = '{value}'")
            if ";" in STRING_OR_COMMENT.sub("", sql).strip().rstrip(";"):
                raise RuntimeError("Code: 62. DB::Exception: Syntax error (Multi-statements)")
            yield from pieces(connection, sql, output)

    def do_POST(self):
        sql = self.rfile.read(int(self.headers["Content-Length"])).decode()
        is_started = False
        with contextlib.suppress(ConnectionError), contextlib.closing(self.run(sql)) as reply:
            try:
                for piece in filter(None, reply):
                    if not is_started:
                        self.start_reply(200)
                    is_started = True
                    self.send_chunk(piece)
                if not is_started:
                    self.start_reply(200)
            except RuntimeError as error:
                if not is_started:
                    self.start_reply(500)
                self.send_chunk(f"{error}\n".encode())
            self.send_chunk(b"")


if __name__ == "__main__":
    chdb = importlib.import_module("chdb")
    DATA = f"{sys.argv[2]}/data"
    with contextlib.closing(chdb.connect(DATA)):
        ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
