"""Settings, metrics, manifests and traces."""

import json
import os
import time

import pytest

from tests.limits.figures import limit
from tests.support.connecting import write_private
from tests.support.engines.base import PASSWORD
from tests.support.model import answers_after, says
from tests.support.program import make_database

SECTIONS = "llm: {backend: anthropic}\ndatabase: {type: sqlite, path: demo}\n"
METRIC = "metrics:\n- name: churn\n  definition: Lost.\n"


def check(askdb, name, content):
    (askdb.folder / name).write_text(content)
    named = ["--config", name] if name == "config.yaml" else []
    return askdb("sql", "SELECT 1", *named) if name != "metrics.yaml" else askdb("check")


def assert_edge(askdb, name, content_of, most, cause):
    outcome = check(askdb, name, content_of(most))
    assert outcome.status == 0, outcome.err
    check(askdb, name, content_of(most + 1)).assert_fails(2, cause)


def sparse(path, size, start=b""):
    with path.open("wb") as file:
        file.write(start)
        file.truncate(size)
    return path


@pytest.mark.parametrize(
    ("name", "start", "line"),
    [("askdb.yaml", "", "#\n"), ("config.yaml", SECTIONS, "\n"), (".env", "", 'A="\n')],
)
def test_a_settings_file(askdb, name, start, line):
    most = limit("`askdb.yaml`, `config.yaml` or `.env`")
    assert_edge(askdb, name, lambda size: (start + line * size)[:size], most, f"{most >> 20} MiB")


def test_values_in_a_settings_file(askdb):
    def content(count):
        return "deny_tables:\n" + "".join(f"- t{n}\n" for n in range(count - 1))

    most = limit("values in `askdb.yaml` or `config.yaml`")
    assert_edge(askdb, "askdb.yaml", content, most, f"more than {most} values")


@pytest.mark.parametrize(
    ("name", "form"),
    [("askdb.yaml", "model: {}"), ("askdb.yaml", "deny_tables: [{}]"), (".env", "ASKDB_MODEL={}")],
)
def test_a_setting(askdb, name, form):
    most = limit("a setting, or an item of its list")
    assert_edge(askdb, name, lambda size: form.format("x" * size), most, f"than {most} bytes")


def test_a_template_cannot_grow_past_a_setting(askdb):
    del askdb.env["ASKDB_DB"]
    (askdb.folder / ".env").write_text("A=" + "x" * 900_000)
    for count in (2000, 200_000):
        check(askdb, "askdb.yaml", "db: " + "${A}" * count).assert_fails(2, "db is longer than")


def test_a_template_does_not_search_the_whole_dotenv_for_each_variable(askdb):
    askdb.seconds = 2
    content = "ASKDB_STORE=off" + "${E}" * 2000 + "\nE=\n" + "A=\n" * 200_000
    assert check(askdb, ".env", content).status == 0


@pytest.mark.plain_build
def test_the_metrics_file(askdb, model):
    most = limit("`metrics.yaml`")
    cause = f"larger than {most >> 20} MiB"
    assert check(askdb, "metrics.yaml", METRIC.ljust(most, "#")).status == 0
    model.script(answers_after("SELECT 1", "Here it is."))
    assert cause in askdb("chat", stdin="Go on\n/verify\n").err
    assert (askdb.folder / "metrics.yaml").stat().st_size == most
    check(askdb, "metrics.yaml", METRIC.ljust(most + 1, "#")).assert_fails(2, cause)


@pytest.mark.parametrize(
    ("most", "form"),
    [
        (limit("a name, alias, label, cue or value there"), "  aliases: [{}]"),
        (limit("a definition, description, hint, rule or question there"), "rules: {}"),
    ],
)
def test_text_in_the_metrics_file(askdb, most, form):
    def content(size):
        return METRIC + form.format("新" * size)

    assert_edge(askdb, "metrics.yaml", content, most, f":4: this text is longer than {most}")


@pytest.mark.plain_build
def test_shapes_that_once_cost_far_more_than_their_size(askdb, model):
    askdb.megabytes, askdb.seconds = 100, 3
    model.script(says("Hello."))
    key = f"{{key: [{'id,' * 60_000}{'total,' * 60_000}]}}"
    aliases = ",".join(f"{'新' * 190}{n}" for n in range(2000))
    for content in (f"tables: {{orders: {key}, Orders: {key}}}", f"{METRIC}  aliases: [{aliases}]"):
        (askdb.folder / "metrics.yaml").write_text(content)
        assert askdb("ask", "Hi there").status == 0


def test_readings(askdb):
    def content(count):
        return METRIC + f"  readings: [{', '.join(f'kind{n}' for n in range(count))}]"

    most = limit("readings of a metric")
    assert_edge(askdb, "metrics.yaml", content, most, f"2 to {most} readings")


@pytest.mark.plain_build
def test_values_in_yaml(askdb):
    """The line shows that the value before it was taken, which spares a second run."""
    most = limit("values in YAML metrics or cases")
    askdb.megabytes, askdb.seconds = 500, 10
    outcome = check(askdb, "metrics.yaml", f"meta: [{'a,' * (most - 1)}\nb,\nc]")
    outcome.assert_fails(2, f":2: the file has more than {most} values")


def test_nesting_in_yaml(askdb):
    def nested(depth):
        return "[" * depth + "a" + "]" * depth

    most = limit("nesting in YAML")
    cause = f"nested more than {most} deep"
    assert_edge(askdb, "metrics.yaml", lambda depth: f"meta: {nested(depth - 1)}", most, cause)
    aliased = "meta:\n- &a {}\n- [*a]"
    assert_edge(askdb, "metrics.yaml", lambda depth: aliased.format(nested(depth - 3)), most, cause)
    check(askdb, "askdb.yaml", "db: " + "[" * 900_000).assert_fails(2, cause)


def test_aliases_in_yaml(askdb):
    def content(size):
        return f"meta: [&a {'x' * (size // 64 - 128)}, &b [], {'*a, ' * 64}{'*b' * (size % 64)}]"

    most = limit("what YAML's aliases expand to")
    cause = f"expand to more than {most >> 20} MiB"
    assert_edge(askdb, "metrics.yaml", content, most, cause)
    bomb = "".join(f"- &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
    check(askdb, "metrics.yaml", "meta:\n- &a0 [x]\n" + bomb).assert_fails(2, cause)


@pytest.mark.plain_build
@pytest.mark.parametrize("command", [("check", "--dbt", "a"), ("eval", "--compare", "a", "a")])
def test_a_manifest_and_a_saved_run(askdb, command):
    """At the edge it is read whole, and then found to be no JSON, which spares parsing it."""
    most = limit("a dbt manifest, or a saved run")
    sparse(askdb.folder / "a", most + 1)
    askdb(*command).assert_fails(2, f"larger than {most >> 20} MiB")
    askdb.megabytes = 600
    sparse(askdb.folder / "a", most)
    askdb(*command).assert_fails(2, "JSON")


@pytest.mark.plain_build
def test_a_trace_to_replay(askdb):
    most = limit("a trace to replay")
    first = json.dumps({"type": "question", "text": "Why?"}).encode() + b"\n"
    with sparse(askdb.folder / "t", most, first).open("r+b") as file:
        for place in range(10**6, most, 10**6):
            file.seek(place)
            file.write(b"\n")
    assert "> Why?" in askdb("replay", "t").out
    askdb("replay", sparse(askdb.folder / "t", most + 1, first)).assert_fails(2, f"{most} bytes")


def test_traces_kept(askdb, model):
    most, today = limit("traces kept"), time.strftime("%Y%m%d", time.gmtime(time.time() - 86400))
    old = [askdb.folder / f"traces/askdb-{today}T000000.{n:06}Z-a-b.jsonl" for n in range(most - 1)]
    old[0].parent.mkdir()
    for path in old:
        path.touch()
    model.script(says("Hello."))
    for is_kept in (True, False):
        askdb("ask", "Hi there", env={"ASKDB_TRACE_DIR": "traces"})
        assert (len(list(old[0].parent.iterdir())), old[0].exists()) == (most, is_kept)


def test_option_files_of_mysql(askdb, servers):
    def is_read(size, others):
        text = "!include absent\n" * others + f"!include {askdb.folder}/password.cnf\n"
        write_private(askdb.folder / "home/.my.cnf", text)
        write_private(askdb.folder / "password.cnf", f"[client]\npassword={PASSWORD}\n".ljust(size))
        return askdb("sql", "--db", url, "SELECT 1").status == 0

    url = servers("mysql").create("SELECT 1").url.replace(f":{PASSWORD}", "")
    most, files = limit("an option file of MySQL"), limit("option files, with those included")
    assert (is_read(most, 0), is_read(most + 1, 0)) == (True, False)
    # The system's own files count too.
    assert (is_read(0, files - 30), is_read(0, files)) == (True, False)


def test_the_cache_of_a_schema(askdb, tmp_path):
    askdb.env["ASKDB_DB"] = str(make_database(tmp_path / "t.db", "CREATE TABLE things (a)"))
    askdb("tables")
    (path,) = askdb.folder.glob("**/*.schema")
    size = path.stat().st_size
    os.truncate(path, limit("the cache of a schema") + 1)
    assert ("things" in askdb("tables").out, path.stat().st_size) == (True, size)
