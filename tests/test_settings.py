"""Where settings come from, and those that are wrong. See also test_edited_files.py."""

import pytest

from tests.support.model import refuses, says


def row_cap(askdb, *flags, **options):
    outcome = askdb("sql", "--json", *flags, "SELECT id FROM orders", **options)
    return len(outcome.json["query"]["rows"])


def test_flags_then_environment_then_dotenv_then_file(askdb):
    (askdb.folder / "askdb.yaml").write_text("db: demo\nmax_rows: 4\n")
    assert row_cap(askdb) == 4
    (askdb.folder / ".env").write_text("ASKDB_MAX_ROWS=3\n")
    assert row_cap(askdb) == 3
    assert row_cap(askdb, env={"ASKDB_MAX_ROWS": ""}) == 3
    assert row_cap(askdb, env={"ASKDB_MAX_ROWS": "2"}) == 2
    assert row_cap(askdb, "--max-rows=1", env={"ASKDB_MAX_ROWS": "2"}) == 1


def test_a_named_file_replaces_the_found_one(askdb):
    (askdb.folder / "askdb.yaml").write_text("nonsense: [")
    (askdb.folder / "other.yaml").write_text("db: ${DATABASE_URL}\nmax_rows: 4\n")
    (askdb.folder / ".env").write_text("DATABASE_URL=demo\n")
    assert row_cap(askdb, "--config", "other.yaml") == 4
    askdb("tables", "--config", "gone.yaml").assert_fails(2, "gone.yaml")


def test_database_url_is_never_guessed(askdb):
    askdb("tables", env={"DATABASE_URL": "demo"}).assert_fails(2, "no database was named")


def test_empty_files_and_a_folder_named_dotenv(askdb):
    (askdb.folder / "askdb.yaml").write_text("# nothing yet\n")
    (askdb.folder / ".env").mkdir()
    assert row_cap(askdb, "--db", "demo") == 1000


@pytest.mark.parametrize(
    ("name", "content", "cause", "remedy"),
    [
        (
            "askdb.yaml",
            "db: demo\nmax_row: 4",
            'askdb.yaml:2: unknown setting "max_row"',
            "max_rows",
        ),
        ("askdb.yaml", "max_rows: 1.000", 'max_rows cannot be "1.000"', "whole number"),
        ("askdb.yaml", "timeout: 1,5", 'timeout cannot be "1,5"', "seconds"),
        ("askdb.yaml", "db: a\ndb: b", "set twice", "Keep one"),
        ("askdb.yaml", "db: [a]", "one plain value", "one setting a line"),
        ("askdb.yaml", "deny_tables:\n- a: b", "list of plain names", "[first, second]"),
        ("askdb.yaml", "deny_tables: {a: b}", "list of plain names", "one setting a line"),
        ("askdb.yaml", "deny_tables:\n  - *_old", "askdb.yaml:2: cannot follow", "quotes"),
        ("askdb.yaml", "temperature: 3", 'temperature cannot be "3"', "from 0 to 2"),
        ("askdb.yaml", "{db:mysql://a:s3cret@h/x}", "not a plain word", "a space"),
        ("askdb.yaml", "db=mysql://a:s3cret@h/x: y", "not a plain word", "a space"),
        ("askdb.yaml", "db: mysql://a:${s3cret}@h/x", "is not set", "environment"),
        ("askdb.yaml", "database: mysql://a:s3cret@h/x", "indented", '"db"'),
        ("askdb.yaml", "db=demo", "askdb.yaml:1: expected", "one setting a line"),
        ("askdb.yaml", "db: 'a\n", "askdb.yaml:1", "one setting a line"),
        ("askdb.yaml", "db: ${NOPE}", '"NOPE" is not set', "environment"),
        ("askdb.yaml", "api_key: s3cret", "cannot take a key", "ASKDB_API_KEY"),
        (".env", "\nASKDB_MODLE=x", '.env:2: unknown variable "ASKDB_MODLE"', "ASKDB_MODEL"),
        (".env", "ASKDB_MODE=fast", 'unknown mode "fast"', "tools, direct"),
        (".env", 'OPENAI_API_KEY="s3cret', "open quote", "Close"),
        (".env", 'OPENAI_API_KEY="s3cret\nX: y"', "no key has", "one line"),
        (".env", "A\0=\0", "not UTF-8", "Save it"),
    ],
)
def test_a_bad_setting_names_its_place_and_remedy(askdb, name, content, cause, remedy):
    (askdb.folder / name).write_text(content)
    outcome = askdb("ask", "--json", "How many?")
    outcome.assert_fails(2, cause)
    assert remedy in outcome.json["error"]["hint"]
    assert "s3cret" not in outcome.out + outcome.err


def test_variables_of_other_programs_are_left_alone(askdb):
    assert row_cap(askdb, "--db", "demo", env={"ASKDB_BINARY": "x", "ASKDB_TOKEN": "y"}) == 1000


@pytest.mark.parametrize(
    ("name", "line"), [("askdb.yaml", "base_url: {}"), (".env", "ASKDB_BASE_URL={}")]
)
def test_a_found_file_cannot_redirect_the_user_s_key(askdb, model, name, line):
    del askdb.env["ASKDB_BASE_URL"]
    (askdb.folder / name).write_text(line.format(model.url))
    model.script(refuses(401, "who are you"))
    outcome = askdb("Hello there", env={"OPENAI_API_KEY": "mine"})
    assert "authorization" not in model.requests[0].headers
    assert "was not sent" in outcome.err
    askdb("--base-url", model.url, "Hello there", env={"OPENAI_API_KEY": "mine"})
    assert model.requests[1].headers["authorization"] == "Bearer mine"


def test_a_key_from_the_same_folder_or_for_a_named_file_is_sent(askdb, model):
    del askdb.env["ASKDB_BASE_URL"]
    (askdb.folder / "askdb.yaml").write_text(f"base_url: {model.url}")
    model.script(says("Hi."))
    askdb("--config", "askdb.yaml", "Hello there", env={"ASKDB_API_KEY": "mine"})
    (askdb.folder / ".env").write_text("ASKDB_API_KEY=a#b")
    askdb("Hello there")
    assert [r.headers["authorization"] for r in model.requests] == ["Bearer mine", "Bearer a#b"]


def test_each_provider_takes_its_own_key_and_has_a_model(askdb, model):
    del askdb.env["ASKDB_MODEL"]
    model.script(says("Hi."))
    for provider in ("openai", "groq", "deepseek"):
        keys = {f"{name}_API_KEY": name.lower() for name in ("OPENAI", "GROQ", "DEEPSEEK")}
        askdb("--provider", provider, "Hello there", env=keys)
        assert model.requests[-1].headers["authorization"] == f"Bearer {provider}"
        assert model.requests[-1].json["model"]


@pytest.mark.parametrize(
    ("flags", "env", "cause"),
    [
        (["--provider", "groq"], {}, "needs a key"),
        (["--provider", "openai-compatible"], {}, "needs a base URL"),
        (["--base-url", "localhost:8000"], {}, "not an http or https URL"),
        (["--provider", "nope"], {}, 'unknown provider "nope"'),
        (["--provider", "azure"], {}, "needs a base URL"),
        ([], {"LLM_PROVIDER": "nope"}, 'LLM_PROVIDER: unknown provider "nope"'),
    ],
)
def test_a_provider_that_cannot_be_used(askdb, flags, env, cause):
    askdb("--db", "demo", *flags, "Hello there", env=env).assert_fails(2, cause)
