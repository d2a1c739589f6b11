"""A TCP relay to a test's own server, which can fall silent or break as a network does."""

import contextlib
import select
import socket
import threading
import time


class Relay:
    def __init__(self, target_port):
        self.target_port = target_port
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port = self.listener.getsockname()[1]
        self.is_silent = False  # drops what it is sent, and keeps connections open
        self.byte_limit = None  # of one connection's replies, after which it is cut
        self.slow_request = None  # bytes; what a client sends with them arrives 0.3 s late
        self.sockets = []

    def url(self, direct_url):
        return direct_url.replace(f":{self.target_port}/", f":{self.port}/")

    def accept(self):
        with contextlib.suppress(OSError):
            while True:
                client, _ = self.listener.accept()
                self.sockets.append(client)
                threading.Thread(target=self.carry, args=(client,), daemon=True).start()

    def carry(self, client):
        replied = 0
        with (
            contextlib.suppress(OSError, ValueError),
            client,
            socket.create_connection(("127.0.0.1", self.target_port)) as server,
        ):
            for end in (client, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while self.byte_limit is None or replied < self.byte_limit:
                source = select.select([client, server], [], [])[0][0]
                data = source.recv(65536)
                if self.is_silent and (data or source is server):
                    if not data:
                        select.select([client], [], [])
                    continue
                if not data:
                    return
                if source is client and self.slow_request and self.slow_request in data:
                    time.sleep(0.3)
                replied += len(data) if source is server else 0
                (client if source is server else server).sendall(data)

    def __enter__(self):
        threading.Thread(target=self.accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        for each in [self.listener, *self.sockets]:
            with contextlib.suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
        self.listener.close()
