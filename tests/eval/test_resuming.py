"""A run that stops keeps its progress, and only the same run goes on from it."""

import signal
import threading

import pytest

from tests.eval.helpers import asked_in, by_question, numbered, outcomes, write_cases
from tests.support.model import refuses, stream
from tests.support.program import finish, wait_until

EVAL = ("eval", "--json", "--cases", "cases.json")
OUTAGE = refuses(503, "overloaded", **{"Retry-After": "0"})


def takes(model):
    return sorted({int(asked_in(request).split()[-1][:-1]) for request in model.requests})


def progress_file(askdb):
    (path,) = askdb.folder.glob("home/**/eval/*")
    return path


@pytest.fixture
def stalled(askdb, model):
    """A run that has finished two cases of four, and waits for the model."""
    release = threading.Event()
    write_cases(askdb, numbered(4))
    model.script(by_question({"take 2.": "SELECT 1", "take 3.": stream(release)}))
    process = askdb.start(*EVAL)
    wait_until(lambda: len(model.requests) == 5)
    model.requests.clear()
    model.script(by_question({}))
    yield process
    release.set()
    process.kill()
    process.communicate()


def test_after_a_kill(askdb, model, stalled):
    askdb(*EVAL, "--resume").assert_fails(2, "is running now")
    stalled.kill()
    stalled.wait()
    assert progress_file(askdb).stat().st_mode & 0o077 == 0
    with progress_file(askdb).open("a") as file:
        file.write('{"dialogue":"c3","results":[{"id":"c3","pas')
    for asked in ([3, 4], []):
        outcome = askdb(*EVAL, "--resume", "--concurrency", "2")
        assert outcomes(outcome) == ["right", "silently_wrong", "right", "right"]
        assert (takes(model), outcome.json["summary"]["usage"]["model_calls"]) == (asked, 8)
        assert f"{4 - len(asked)} of 4 cases are taken" in outcome.err
        model.requests.clear()
    assert outcomes(askdb(*EVAL)) == ["right"] * 4


def test_after_ctrl_c(askdb, model, stalled):
    stalled.send_signal(signal.SIGINT)
    outcome = finish(stalled)
    assert (outcome.status, outcome.json["error"]["code"]) == (130, "cancelled")
    assert "--resume" in outcome.err
    assert outcomes(outcome) == ["right", "silently_wrong", "unmeasured", "unmeasured"]
    assert askdb(*EVAL, "--resume").status == 3
    assert takes(model) == [3, 4]


def test_other_cases_models_or_settings_are_refused(askdb, model):
    metrics = askdb.folder / "metrics.yaml"
    metrics.write_text("rules: [Be brief.]")
    write_cases(askdb, numbered(2))
    model.script(by_question({}))
    askdb(*EVAL, "--output", "report.md")
    model.requests.clear()

    def assert_refused(cause, *flags, command=EVAL):
        askdb(*command, "--resume", *flags).assert_fails(2, f"differs in {cause}")

    assert_refused("model", "--model", "other")
    assert_refused("max_rows", "--max-rows", "5")
    assert_refused("scoring", "--scoring", "bird")
    assert_refused("cases", "--sample", "1")
    other = ("eval", "--cases", write_cases(askdb, numbered(3), "other.json"))
    assert_refused("cases", "--output", "report.md", command=other)
    metrics.write_text("rules: [Be long.]")
    assert_refused("metrics")
    metrics.write_text("rules: [Be brief.]")
    write_cases(askdb, numbered(2, gold_sql="SELECT 1"))
    assert_refused("cases")
    write_cases(askdb, numbered(2))
    assert askdb(*EVAL, "--resume").status == 0
    assert model.requests == []


def test_five_outages_in_a_row_stop_the_run(askdb, model):
    write_cases(askdb, numbered(12))
    model.script(by_question({f"take {n}.": OUTAGE for n in (1, 2, 3, 4, 6, 7, 8, 9, 10)}))
    outcome = askdb(*EVAL)
    outcome.assert_fails(75, "5 outages in a row")
    assert outcomes(outcome) == [*["unmeasured"] * 4, "right", *["unmeasured"] * 7]
    assert takes(model) == list(range(1, 11))
    model.requests.clear()
    model.script(by_question({"take 12.": OUTAGE}))
    outcome = askdb(*EVAL, "--resume")
    assert (outcome.status, outcome.json["summary"]["right"]) == (75, 11)
    assert 5 not in takes(model)


def test_a_spent_quota_is_no_wrong_answer(askdb, model):
    write_cases(askdb, numbered(7))
    model.script(refuses(402, "Insufficient balance"))
    outcome = askdb(*EVAL)
    outcome.assert_fails(1, "no quota left")
    assert (outcomes(outcome), len(takes(model))) == (["unmeasured"] * 7, 5)


def test_a_run_goes_on_where_progress_cannot_be_kept(askdb, model):
    (askdb.folder / "file").touch()
    write_cases(askdb, numbered(2))
    model.script(by_question({}))
    outcome = askdb(*EVAL, "--resume", env={"XDG_STATE_HOME": str(askdb.folder / "file")})
    assert (outcome.status, outcome.err.count("progress is not being kept")) == (0, 1)


def test_no_password_or_key_is_kept_or_reported(askdb, model):
    write_cases(askdb, numbered(1))
    model.script(by_question({}))
    url = model.url.replace("//", "//me:s3cret@")
    outcome = askdb(*EVAL, "--base-url", url, env={"ASKDB_API_KEY": "s3cret"})
    assert outcome.status == 0
    assert "s3cret" not in outcome.out + progress_file(askdb).read_text()
