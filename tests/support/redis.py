"""A redis-server of the test's own, on loopback, and just enough of a client to look inside it."""

import socket
import subprocess
import tempfile

from tests.support.engines.base import find_program
from tests.support.program import free_port, wait_until

PASSWORD = "SECRET-redis-5"
DATABASE = 3


class Redis:
    def __init__(self, *options):
        self.options = options
        self.folder = tempfile.TemporaryDirectory(prefix="askdb-redis-")
        self.port = free_port()
        self.socket_path = f"{self.folder.name}/socket"
        self.url = f"redis://:{PASSWORD}@127.0.0.1:{self.port}/{DATABASE}"

    def start(self):
        command = [find_program("redis-server"), "--bind", "127.0.0.1", "--port", str(self.port)]
        command += ["--requirepass", PASSWORD, "--save", "", "--unixsocket", self.socket_path]
        command += self.options
        self.process = subprocess.Popen(command, cwd=self.folder.name, stdout=subprocess.DEVNULL)
        wait_until(self.answers)

    def answers(self):
        assert self.process.poll() is None
        try:
            return self("PING") == "PONG"
        except OSError:
            return False

    def stop(self):
        """As in a crash, which loses all that it held."""
        self.process.kill()
        self.process.wait()

    def __call__(self, *words):
        with (
            socket.create_connection(("127.0.0.1", self.port)) as link,
            link.makefile("rb") as file,
        ):
            for command in (("AUTH", PASSWORD), ("SELECT", DATABASE), words):
                parts = [str(word).encode() for word in command]
                sized = b"".join(b"$%d\r\n%s\r\n" % (len(part), part) for part in parts)
                link.sendall(b"*%d\r\n%s" % (len(parts), sized))
                reply = read_reply(file)
            return reply

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        self.folder.cleanup()


def read_reply(file):
    line = file.readline().decode().rstrip()
    kind, rest = line[:1], line[1:]
    assert kind != "-", rest
    if kind == "*":
        return [read_reply(file) for _ in range(int(rest))]
    if kind == "$":
        return None if rest == "-1" else file.read(int(rest) + 2)[:-2].decode()
    return int(rest) if kind == ":" else rest
