"""The variables and the config.yaml of the tools that askdb replaces, and whose host gets a
password."""

import ctypes
import os

import pytest

from tests.support.model import says

ODD = "p@ss: w/ö#r?d=%41 "
ESCAPED = "p%40ss%3A%20w%2F%C3%B6%23r%3Fd%3D%2541%20"
LLM = "llm:\n  backend: anthropic\n  model: m\n"
SHOP = "database:\n  type: sqlite\n  path: demo\n"


@pytest.fixture
def load(build, tmp_path, monkeypatch):
    """The `db` that the library loads, or None if it refuses. Nothing is connected to."""
    library = ctypes.CDLL(build / "libaskdb.so")
    library.askdb_config_new.restype = ctypes.c_void_p
    library.askdb_config_get.restype = ctypes.c_char_p
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name.startswith(("ASKDB_", "PG", "MYSQL_", "POSTGRES_", "DB_")):
            monkeypatch.delenv(name)

    def loaded(files, env, named=None):
        for name, content in files.items():
            (tmp_path / name).write_text(content)
        for name, value in env.items():
            monkeypatch.setenv(name, value)
        config = ctypes.c_void_p(library.askdb_config_new())
        is_loaded = library.askdb_config_load(config, named and named.encode(), None) & 1
        url = library.askdb_config_get(config, b"db").decode() if is_loaded else None
        library.askdb_config_free(config)
        return url

    return loaded


def sections(**database):
    return LLM + "database:\n" + "".join(f"  {k}: {v}\n" for k, v in database.items())


@pytest.mark.plain_build
@pytest.mark.parametrize(
    ("files", "env", "url"),
    [
        (
            {".env": f"DB_TYPE=Postgres\nPOSTGRES_HOST=db.test\nPOSTGRES_PASSWORD='{ODD}'"},
            {"POSTGRES_USER": "a@b", "POSTGRES_PORT": "6432", "POSTGRES_DATABASE": "my shop"},
            f"postgresql://a%40b:{ESCAPED}@db.test:6432/my%20shop",
        ),
        ({}, {"DB_TYPE": "postgres", "POSTGRES_HOST": "::1"}, "postgresql://[::1]/"),
        ({}, {"DB_TYPE": "postgres", "POSTGRES_HOST": "/run/pg"}, "postgresql://%2Frun%2Fpg/"),
        (
            {".env": "DB_TYPE=mysql\nMYSQL_HOST=localhost\nMYSQL_USER=root\nPOSTGRES_USER='"},
            {"MYSQL_PASSWORD": "x", "MYSQL_DATABASE": "shop"},
            "mysql://root:x@127.0.0.1/shop",
        ),
        (
            {"config.yaml": sections(type="mysql", host="db.test", user="u", password="0123")},
            {"QUERYAGENT_DB_PASSWORD": "unused"},
            "mysql://u:0123@db.test/",
        ),
        (
            {"config.yaml": sections(type="clickhouse", port=9000, user="u", database="d")},
            {"QUERYAGENT_DB_PASSWORD": ODD},
            f"clickhouse://u:{ESCAPED}@localhost:8123/d",
        ),
        (
            {"config.yaml": sections(type="clickhouse", host="db.test", port=9440)},
            {},
            "clickhouse://db.test:8443/?secure=true",
        ),
        ({"askdb.yaml": "db: ${URL}?sslmode=require"}, {"URL": "x://a"}, "x://a?sslmode=require"),
        ({"askdb.yaml": "db: x://u:${PW}@${AT}/d"}, {"PW": "p", "AT": "h"}, "x://u:p@h/d"),
        ({"askdb.yaml": "db: x://u:${PW}@[::1]:1/d"}, {"PW": "p"}, "x://u:p@[::1]:1/d"),
        ({"askdb.yaml": "db: sqlite:///${AT}.db"}, {"AT": "a"}, "sqlite:///a.db"),
        ({"askdb.yaml": "db: postgres://u:p@h/d"}, {"PGPASSWORD": "x"}, "postgres://u:p@h/d"),
    ],
)
def test_the_url_that_the_parts_make(load, files, env, url):
    assert load(files, env) == url


@pytest.mark.plain_build
@pytest.mark.parametrize(
    ("files", "variable"),
    [
        ({".env": "DB_TYPE=mysql\nMYSQL_HOST=db.test"}, "MYSQL_PASSWORD"),
        ({".env": "ASKDB_DB=mariadb://u@db.test/d"}, "MYSQL_PWD"),
        ({"config.yaml": sections(type="mysql", host="db.test")}, "QUERYAGENT_DB_PASSWORD"),
        ({"askdb.yaml": "db: postgres://u@db.test/d"}, "PGPASSWORD"),
        ({"askdb.yaml": "db: clickhouse://u:${MINE}@db.test/d"}, "MINE"),
        ({"askdb.yaml": "db: clickhouse://${MINE}.db.test/d"}, "MINE"),
        ({"askdb.yaml": "db: postgres://u:${MINE}@localhost,db.test/d"}, "MINE"),
        ({"askdb.yaml": "db: postgres://u:${MINE}@localhost/d?host=db.test"}, "MINE"),
        ({"askdb.yaml": "db: x://u:${MINE}@localhost${REST}", ".env": "REST=@db.test"}, "MINE"),
    ],
)
def test_a_found_file_cannot_send_the_user_s_secret_to_its_host(load, files, variable):
    assert load(files, {variable: "mine"}) is None
    if ".env" not in files:
        assert "db.test" in load({}, {}, named=next(iter(files)))


def test_own_names_come_first(askdb, database):
    (askdb.folder / ".env").write_text(f"DB_TYPE=sqlite\nSQLITE_PATH={database}\n")
    assert "order_items" not in askdb("tables", "--json").out
    assert askdb("tables").status == 0
    (askdb.folder / "askdb.yaml").write_text("db: demo")
    assert "order_items" in askdb("tables", env={"DB_TYPE": "oracle"}).out


def test_a_config_yaml_as_it_is(askdb, model):
    askdb.env = {name: value for name, value in askdb.env.items() if "ASKDB" not in name}
    text = f"""# 配置
llm:
  backend: openai_compatible   # or anthropic
  model: theirs
  base_url: {model.url}
  temperature: 0
{SHOP}safety:
  timeout_s: 5
  max_rows: 3
trace_dir: traces
trace: false
"""
    (askdb.folder / "theirs.yaml").write_text("\ufeff" + text, newline="\r\n")
    model.script(says("Hi."))
    outcome = askdb("--config", "theirs.yaml", "Hello there", env={"OPENAI_API_KEY": "mine"})
    assert outcome.status == 0
    assert "does not use" not in outcome.err
    assert model.requests[0].json["model"] == "theirs"
    assert model.requests[0].headers["authorization"] == "Bearer mine"
    count = ("sql", "--config", "theirs.yaml", "--json", "SELECT id FROM orders")
    assert len(askdb(*count).json["query"]["rows"]) == 3
    assert len(askdb(*count, "--max-rows", 4).json["query"]["rows"]) == 4


def test_only_that_tool_s_config_yaml_is_found(askdb):
    (askdb.folder / "config.yaml").write_text(SHOP)
    askdb("tables").assert_fails(2, "no database was named")
    (askdb.folder / "config.yaml").write_text(LLM + SHOP + "workflow:\n  steps: [a]\n")
    outcome = askdb("sql", "--json", "SELECT id FROM orders")
    assert len(outcome.json["query"]["rows"]) == 200
    assert "./config.yaml" in outcome.err
    assert "does not use workflow" in outcome.err


def test_a_native_port_is_announced(askdb):
    (askdb.folder / "config.yaml").write_text(sections(type="clickhouse", port=9000))
    # The run ends before it connects, since no server of ours is at that port.
    outcome = askdb("sql", "-", stdin="\0")
    assert "9000 is ClickHouse's native port, so askdb uses its HTTP port, 8123" in outcome.err


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (LLM + "  api_key: s3cret\n", "4: cannot take a key"),
        (LLM + "  modle: x\n", 'unknown setting "llm.modle"'),
        (LLM + "  model: x\n", '"llm.model" is set twice'),
        ("llm:\n  backend: bard\n", '2: unknown provider "bard"'),
        (LLM + SHOP + "hide_colums: [a]\n", 'unknown setting "hide_colums"'),
        (SHOP + "safety:\n  max_rows: many\n", '5: max_rows cannot be "many"'),
        (sections(type="oracle"), "database.type names no kind"),
        (sections(type="sqlite"), "database.path is not set"),
        (sections(type="mysql", port="s3cret"), "database.port is not"),
        (sections(type="mysql", host="u:s3cret@h"), "database.host is not"),
        (sections(type="mysql", password="[s3cret]"), "one plain value"),
        ("database: {type: mysql, password:s3cret}", "a setting's name and a colon"),
    ],
)
def test_a_bad_config_yaml(askdb, content, cause):
    (askdb.folder / "c.yaml").write_text(content)
    outcome = askdb("tables", "--json", "--config", "c.yaml")
    outcome.assert_fails(2, cause)
    assert "s3cret" not in outcome.out + outcome.err
