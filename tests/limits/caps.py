"""Caps on a process's memory and processor time. Past either it dies, and its test fails."""

import resource
from pathlib import Path

from tests.support.program import Program

MEGABYTES = 200
SECONDS = 5
SANITIZERS_SLOWDOWN = 20


def cap(process, megabytes=MEGABYTES, seconds=SECONDS):
    """Threads' stacks count as memory. A sanitizer needs all the address space."""
    if Path(process.args[0]).parent.name.endswith("san"):
        seconds *= SANITIZERS_SLOWDOWN
    else:
        resource.prlimit(process.pid, resource.RLIMIT_DATA, (megabytes << 20,) * 2)
    resource.prlimit(process.pid, resource.RLIMIT_CPU, (seconds,) * 2)
    resource.prlimit(process.pid, resource.RLIMIT_CORE, (0, 0))
    return process


class CappedProgram(Program):
    megabytes = MEGABYTES
    seconds = SECONDS

    def start(self, *arguments, **options):
        return cap(super().start(*arguments, **options), self.megabytes, self.seconds)
