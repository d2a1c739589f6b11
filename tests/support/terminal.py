"""The program in a pseudo-terminal, seen through a terminal emulator."""

import fcntl
import os
import pty
import select
import struct
import termios
import time

import pyte


class Terminal:
    def __init__(self, program, *arguments, columns=100, rows=60, env=None):
        self.screen = pyte.Screen(columns, rows)
        self.emulator = pyte.ByteStream(self.screen)
        self.received = b""
        self.fd, side = pty.openpty()
        fcntl.ioctl(side, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))
        self.process = program.start(
            *arguments,
            env={"TERM": "xterm"} | (env or {}),
            stdin=side,
            stdout=side,
            stderr=side,
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        os.close(side)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.kill()
        self.process.wait()
        os.close(self.fd)

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display).rstrip()

    def read(self):
        """False once the program has closed the terminal."""
        if select.select([self.fd], [], [], 0.05)[0]:
            try:
                data = os.read(self.fd, 65536)
            except OSError:
                return False
            self.received += data
            self.emulator.feed(data)
        return True

    def wait(self, condition):
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline, self.text
            self.read()

    def expect(self, text):
        self.wait(lambda: text in self.text)

    def type_at_prompt(self, number, keys):
        """Waits for the prompt to be shown for the given time, with the editor reading."""
        self.wait(lambda: self.text.count("askdb>") >= number)
        self.wait(lambda: not termios.tcgetattr(self.fd)[3] & termios.ICANON)
        self.type(keys)

    def type(self, keys):
        os.write(self.fd, keys.encode())

    def finish(self):
        self.wait(lambda: not self.read())
        return self.process.wait(30)
