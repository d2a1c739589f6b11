"""A program that stays up, and answers each line with a line of JSON."""

import json

from tests.support.program import finish


class Dialogue:
    def __init__(self, process):
        self.process = process

    def send(self, line):
        self.process.stdin.write(line.encode() + b"\n")
        self.process.stdin.flush()

    def receive(self):
        line = self.process.stdout.readline()
        assert line, self.process.stderr.read().decode()
        return json.loads(line)

    def __call__(self, line):
        self.send(line)
        return self.receive()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.outcome = finish(self.process)
