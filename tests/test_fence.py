"""The tests' own promise, that the program cannot get past loopback to a provider."""

from tests.support.fence import fence


def test_an_https_request_ends_at_the_fence(askdb, model):
    # askdb does not take this spelling for loopback, yet a broken fence would reach only `model`.
    port = model.listener.server_port
    outcome = askdb("doctor", "--base-url", f"https://127.1:{port}")
    assert "could not reach" in outcome.out
    assert [attempt.rpartition(":")[2] for attempt in fence().take_attempts()] == [str(port)]
