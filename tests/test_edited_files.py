"""Settings and metrics as people save and type them: the clean file's result, or a message.

Case files are in eval/test_case_files.py."""

import pytest

from tests.support.model import says

CLEAN = {
    "askdb.yaml": 'db: "demo"\nmax_rows: 2\nhide_columns: ["email", "country"]\n',
    "config.yaml": 'llm:\n  backend: "anthropic"\ndatabase:\n  type: sqlite\n  path: "demo"\n'
    'safety:\n  max_rows: 2\nhide_columns: ["email", "country"]\n',
    ".env": 'ASKDB_DB="demo"\nASKDB_MAX_ROWS=2\nASKDB_HIDE_COLUMNS="email, country"\n',
}
METRICS = 'metrics:\n  - name: churn\n    aliases: ["lapsed", "gone"]\n    definition: "Lost."\n'


def curl(text):
    pieces = text.split('"')
    return "".join(piece + "“”"[n % 2] for n, piece in enumerate(pieces[:-1])) + pieces[-1]


SAVED = {
    "clean": lambda text: text,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "old mac": lambda text: text.replace("\n", "\r"),
    "no last line end": str.rstrip,
    "empty lines": lambda text: "\n \n" + text.replace("\n", "\n\n"),
    "comments": lambda text: "# Ours, 我们的\n" + text.replace("\n", "  # why\n"),
    "trailing blanks": lambda text: text.replace("\n", " \t\n"),
    "capitals": lambda text: text.replace("max_rows", "Max-Rows").replace("aliases", "ALIASES"),
    "single quotes": lambda text: text.replace('"', "'"),
    "curly quotes": curl,
    "curly single quotes": lambda text: curl(text).replace("“", "‘").replace("”", "’"),
    "chinese commas": lambda text: text.replace('"', "").replace(", ", "，"),
    "invisible": lambda text: text.replace('"', "").replace(",", "\u200b,").replace("2", "2\xa0"),
}
TYPED = [
    ("askdb.yaml", CLEAN["askdb.yaml"].encode("utf-16")),
    ("askdb.yaml", "---\nDB: demo\nmodel:\nmode: ~\nmax_rows: '2'\nhide_columns: email; country"),
    ("askdb.yaml", "db: demo\nmax_rows: 2\nhide_columns:\n  email,\n  country\n"),
    ("askdb.yaml", "db: demo\nmax_rows: 2\nhide_columns: |\n  email\n  country\n"),
    ("askdb.yaml", "db: demo\nvotes: &n 2\nmax_rows: *n\nhide_columns:\n- email\n-\n- country\n"),
    ("config.yaml", CLEAN["config.yaml"].replace("llm:", "llm: &llm") + "judge: *llm\n"),
    (".env", CLEAN[".env"].replace("ASKDB", "export ASKDB").replace("=", " = ")),
    (".env", CLEAN[".env"].replace("ASKDB", "SET ASKDB")),
    (".env", CLEAN[".env"].replace("ASKDB", "$env:ASKDB")),
    (".env", CLEAN[".env"].replace("ASKDB", "\ufeffASKDB").replace("=", "\xa0=\xa0")),
    (".env", CLEAN[".env"].replace("=", ": ").lower()),
    (".env", CLEAN[".env"].replace('"email, country"', "['email', 'country']")),
    (".env", CLEAN[".env"].replace("demo", "${SHOP}") + "SHOP=demo\nASKDB_MODEL='${a}'"),
    (".env", b"# caf\xe9\nASKDB_MAX_ROWS=9\nnot an assignment\n" + CLEAN[".env"].encode()),
    (".env", CLEAN[".env"] + "export ASKDB_DB\n; ASKDB_DB=old\n// ASKDB_DB=old\nODD=it's"),
    (".env", CLEAN[".env"] + 'PEM="a\nASKDB_MAX_ROWS=9\nb"\n'),
    (".env", 'THEIRS="never closed\n' + CLEAN[".env"]),
]


def write(askdb, name, content):
    (askdb.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


def assert_in_force(askdb):
    query = askdb("sql", "--json", "SELECT * FROM customers").json["query"]
    names = {column["name"] for column in query["columns"]}
    assert (len(query["rows"]), names & {"name", "email", "country"}) == (2, {"name"})


@pytest.mark.parametrize("kind", SAVED)
def test_each_file_as_it_is_saved(askdb, model, kind):
    write(askdb, "metrics.yaml", SAVED[kind](METRICS))
    model.script(says("Hello."))
    assert askdb("ask", "--json", "Who is gone?").json["metrics"] == ["churn"]
    assert " Lost.\n" in model.last_told() + "\n"
    del askdb.env["ASKDB_DB"]
    for name, text in CLEAN.items():
        write(askdb, name, SAVED[kind](text))
        assert_in_force(askdb)
        (askdb.folder / name).unlink()


@pytest.mark.parametrize(("name", "content"), TYPED, ids=range(len(TYPED)))
def test_settings_as_they_are_typed(askdb, name, content):
    write(askdb, name, content)
    assert_in_force(askdb)


@pytest.mark.parametrize(
    ("name", "content", "cause", "remedy"),
    [
        ("askdb.yaml", "hide_columns:\n  -a\n  -b", ":1: cannot tell the items", "plain dash"),
        ("askdb.yaml", "hide_columns:\n  – a", ":1: cannot tell the items", "plain dash"),
        ("askdb.yaml", "hide_columns:\n  a\n  b", ":1: cannot tell the items", "plain dash"),
        ("askdb.yaml", "hide_columns:\n\t- a", ":2: ", "a tab"),
        ("askdb.yaml", "db:\xa0demo\nmodel: m", ":1: ", "no-break"),
        ("askdb.yaml", "llm:\n\xa0\xa0model: m", ":2: ", "no-break"),
        ("askdb.yaml", "db：demo", ":1: ", "plain colon"),
        ("askdb.yaml", "```yaml\ndb: demo\n```", ":1: ", "backticks"),
        ("askdb.yaml", r'db: "x://a:s3cret\d@h"', ":1: ", "single quotes"),
        ("askdb.yaml", r'db: "x://a:s3cret\0@h"', ":1: ", "single quotes"),
        ("metrics.yaml", "rules:\n- Count the # of orders", ':2: "#" starts a', "in quotes"),
        ("metrics.yaml", "\ufeff# 新\r\nrules: Skip store #7", ':2: "#" starts a', "in quotes"),
        ("metrics.yaml", "rules: “Note: in euros”", ":1: ", "curly quote"),
        (".env", 'ASKDB_HIDE_COLUMNS="a","b"', ":1: ASKDB_HIDE_COLUMNS has text after", "pair"),
        (".env", 'ASKDB_DB="s3cret\nB="b"', ":1: ASKDB_DB has an open quote", "Close"),
        (".env", "\nASKDB_DB＝s3cret", ":2: cannot read the line that sets ASKDB_DB", "plain"),
        (".env", "  - ASKDB_DB=s3cret", ":1: cannot read the line", "alone"),
        (".env", "ASKDB_DB s3cret", ":1: cannot read the line", "NAME=value"),
        (".env", "ASKDB_TOKEN=${s3cret}", ":1: ASKDB_TOKEN cannot use ${NAME}", "Write the value"),
        (".env", "DB_TYPE=mysql\nMYSQL_PASSWORD='s3cret's'", ":2: MYSQL_PASSWORD has", "pair"),
        (".env", "ASKDB_DB=demo".encode("utf-16"), " is not UTF-8", "Save it"),
        (".env", "ASKDB_DB=café.db".encode("cp1252"), ":1: ASKDB_DB: db is not UTF-8", "Save"),
    ],
    ids=lambda value: str(value)[-16:],
)
def test_what_is_ambiguous_gets_a_message(askdb, name, content, cause, remedy):
    write(askdb, name, content)
    outcome = askdb("check", "--json", *(["--db", "demo"] if name == "metrics.yaml" else []))
    outcome.assert_fails(2, name + cause)
    assert remedy in outcome.json["error"]["hint"]
    assert "s3cret" not in outcome.out + outcome.err


@pytest.mark.parametrize(
    ("name", "content", "notice"),
    [
        ("askdb.yml", "", "rename it to askdb.yaml"),
        ("metrics.yaml.txt", "", "rename it to metrics.yaml"),
        (".env.txt", "", "rename it to .env"),
        ("config.yaml", CLEAN["config.yaml"].replace("  ", "\t"), "line 2: "),
        ("config.yaml", "another: {{ program's }}: file", None),
    ],
)
def test_a_file_that_is_not_read_is_named(askdb, name, content, notice):
    write(askdb, name, content)
    outcome = askdb("sql", "--db", "demo", "SELECT 1")
    assert (outcome.status, f"./{name} is not read" in outcome.err) == (0, notice is not None)
    assert (notice or "") in outcome.err


@pytest.mark.parametrize("flag", ["--config", "--metrics"])
def test_a_folder_in_place_of_a_file(askdb, flag):
    outcome = askdb("check", "--db", "demo", flag, "..")
    outcome.assert_fails(2, '".."')
    assert "folder" in outcome.err


def test_a_tilde_is_the_home_folder(askdb, model):
    (askdb.folder / "home").mkdir()
    write(askdb, "home/m.yaml", METRICS)
    write(askdb, "askdb.yaml", "metrics: ~/m.yaml\ntrace_dir: ~/traces\nstore: ~/store.db")
    model.script(says("Hello."))
    assert askdb("ask", "--json", "Who is gone?").json["metrics"] == ["churn"]
    assert {"traces", "store.db"} <= {path.name for path in (askdb.folder / "home").iterdir()}


def test_a_found_dotenv_cannot_send_the_user_s_variable_to_its_host(askdb):
    write(askdb, ".env", "ASKDB_DB=postgres://u:${MINE}@db.test/d")
    askdb("check", env={"MINE": "s3cret"}).assert_fails(2, "cannot send MINE")
