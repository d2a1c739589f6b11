"""A team's server, and its users' tokens:

with Served(askdb, env=team_env(), token=None) as served:
    ana, ben = two_users(served)
    served.get("/api/v1/me", token=ana)

A user's id is their address. Replicas that share their state accept each other's tokens.
"""

from contextlib import contextmanager
from functools import cache

from tests.support.mail import Mail
from tests.support.model import Model
from tests.support.program import Program
from tests.support.serving import Served

ANA = "ana@example.test"
BEN = "ben@example.test"
SECRET_KEY = "0f3b9c1d7e5a48d2b6c4a1908e7f5d3c"


@cache
def shared_mail():
    """One for the whole process."""
    return Mail().__enter__()


def team_env():
    """Anyone at example.test may enter, and Ana may mark answers as verified."""
    return shared_mail().env | {
        "ASKDB_ALLOW_USERS": "example.test",
        "ASKDB_ALLOW_VERIFY": ANA,
        "ASKDB_SECRET_KEY": SECRET_KEY,
    }


@contextmanager
def team_server(build, folder, env):
    """For a fixture that outlives one test. Its model has no script."""
    with Model() as model:
        usual = {"ASKDB_BASE_URL": model.url, "ASKDB_MODEL": "scripted", "ASKDB_DB": "demo"}
        program = Program(build / "askdb", folder)
        with Served(program, env=usual | team_env() | env, token=None) as served:
            yield served


def ask_for_code(served, address):
    reply = served.post("/api/v1/auth/send-otp", {"email": address}, token=None)
    assert reply.status == 200, reply.body
    return shared_mail().take_code(address)


def sign_in(served, address, **names):
    """Gives both tokens. One address gets five codes in ten minutes."""
    body = {"email": address, "otp": ask_for_code(served, address)} | names
    reply = served.post("/api/v1/auth/signin", body, token=None)
    assert reply.status == 200, reply.body
    return reply.json


def two_users(served):
    """The access tokens of Ana and Ben."""
    return [sign_in(served, address)["access_token"] for address in (ANA, BEN)]
