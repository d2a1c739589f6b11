"""PostgreSQL's catalog, values and sessions, beyond what all engines share."""

import psycopg
import pytest

from tests.support.dialogue import Dialogue
from tests.support.engines.base import PASSWORD
from tests.support.model import says
from tests.support.program import finish, wait_until

CATALOG = """
CREATE SCHEMA sales;
CREATE SCHEMA "Old Data";
CREATE TYPE mood AS ENUM ('sad', 'it''s fine');
ALTER TYPE mood ADD VALUE 'calm' BEFORE 'it''s fine';
CREATE DOMAIN strict_mood AS mood NOT NULL;
CREATE TABLE "Channels" ("Id" integer PRIMARY KEY, id text, "名称" text, "a""b" text, "user" text);
CREATE TABLE channels (gone integer, id integer, mood mood, usual strict_mood, tags text[]);
ALTER TABLE channels DROP gone;
CREATE TABLE "Old Data".channels (id integer);
CREATE TABLE sales.regions (country text, code integer, name text UNIQUE, size integer,
    area integer GENERATED ALWAYS AS (size * size) STORED, PRIMARY KEY (country, code));
CREATE UNIQUE INDEX ON sales.regions (size) WHERE size > 0;
CREATE UNIQUE INDEX ON sales.regions (lower(country), size);
CREATE UNIQUE INDEX ON sales.regions (size, code) INCLUDE (name);
CREATE TABLE events (id serial, year integer, code integer, country text, PRIMARY KEY (id, year),
    FOREIGN KEY (country, code) REFERENCES sales.regions) PARTITION BY LIST (year);
CREATE TABLE events_1 PARTITION OF events FOR VALUES IN (1);
CREATE TABLE events_2 PARTITION OF events FOR VALUES IN (2) PARTITION BY HASH (id);
CREATE TABLE events_2a PARTITION OF events_2 FOR VALUES WITH (MODULUS 1, REMAINDER 0);
CREATE TABLE notes (id integer, year integer, FOREIGN KEY (id, year) REFERENCES events);
INSERT INTO events (year) SELECT 1 + i % 2 FROM generate_series(1, 300) AS i;
INSERT INTO "Channels" VALUES (1, 'one', '北京', 'q', 'u');
CREATE VIEW recent AS SELECT id FROM events WHERE year = 2;
CREATE MATERIALIZED VIEW yearly AS SELECT year, count(*) FROM events GROUP BY year;
CREATE MATERIALIZED VIEW unfilled AS SELECT country FROM events WITH NO DATA;
COMMENT ON TABLE events IS 'One row a visit';
COMMENT ON COLUMN events.year IS 'Counted from launch';
COMMENT ON MATERIALIZED VIEW yearly IS 'Refreshed nightly';
ANALYZE events, yearly;
"""
CHANGES = [
    "ALTER TABLE orders ADD note text",
    "ALTER TABLE orders RENAME note TO remark",
    "ALTER TABLE orders ALTER remark TYPE varchar(9)",
    "ALTER TABLE orders DROP remark",
    "ALTER TABLE orders DROP CONSTRAINT orders_customer_id_fkey",
    "CREATE UNIQUE INDEX ON orders (total)",
    "COMMENT ON COLUMN orders.total IS 'In cents'",
    "COMMENT ON COLUMN orders.total IS NULL",
    "CREATE OR REPLACE VIEW big_orders AS SELECT total AS id FROM orders",
    "CREATE TYPE size AS ENUM ('s')",
    "ALTER TYPE size ADD VALUE 'm'",
    "CREATE FUNCTION one() RETURNS integer LANGUAGE sql AS 'SELECT 1'",
    "CREATE OR REPLACE FUNCTION one() RETURNS integer LANGUAGE sql AS 'SELECT 2'",
    "GRANT SELECT (id) ON orders TO PUBLIC",
    "ALTER SCHEMA public RENAME TO shop",
]


@pytest.fixture
def engine():
    return "postgres"


@pytest.fixture(scope="module")
def catalog(postgres):
    return postgres.create(CATALOG)


@pytest.fixture
def tables(driver, catalog):
    return by_name(driver(catalog.url)("schema")["tables"])


def by_name(tables):
    """Under the name that a statement must use, without its quotes."""
    return {f"{t['schema']}.{t['name']}" if t["needs_schema"] else t["name"]: t for t in tables}


def of_columns(table, key):
    return {column["name"]: column[key] for column in table["columns"] if column[key]}


def test_every_schema_is_listed_and_a_partitioned_table_once(tables):
    stored = ["Channels", "channels", "Old Data.channels", "sales.regions", "events", "notes"]
    assert {name: table["kind"] for name, table in tables.items()} == {
        **dict.fromkeys(stored, "stored"),
        **dict.fromkeys(["yearly", "unfilled"], "materialized view"),
        "recent": "view",
    }
    assert "GROUP BY" in tables["yearly"]["definition"]


def test_partitions_know_their_parents(driver, catalog):
    unlisted = driver(catalog.url)("schema")["unlisted"]
    parts = {table["name"]: table["parent"] for table in unlisted if table["kind"] == "part"}
    assert parts == {"events_1": "events", "events_2": "events", "events_2a": "events_2"}


def test_types_comments_and_enums(tables):
    types = {"id": "integer", "mood": "mood", "usual": "strict_mood", "tags": "text[]"}
    assert of_columns(tables["channels"], "type") == types
    moods = ["sad", "calm", "it's fine"]
    assert of_columns(tables["channels"], "enum_values") == {"mood": moods, "usual": moods}
    assert of_columns(tables["events"], "comment") == {"year": "Counted from launch"}
    assert tables["yearly"]["comment"] == "Refreshed nightly"
    assert of_columns(tables["sales.regions"], "expression") == {"area": "(size * size)"}


def test_keys(tables):
    assert list(of_columns(tables["Channels"], "is_primary_key")) == ["Id"]
    assert list(of_columns(tables["events"], "is_primary_key")) == ["id", "year"]
    assert tables["sales.regions"]["unique_keys"] == [["name"], ["size", "code"]]
    pair = ["country", "code"]
    assert tables["events"]["foreign_keys"] == [[pair, "sales", "regions", pair]]
    assert tables["notes"]["foreign_keys"] == [[["id", "year"], "public", "events", ["id", "year"]]]


def test_row_estimates(tables):
    estimates = {"events": 300, "yearly": 2, "recent": -1, "notes": -1}
    assert {name: tables[name]["row_estimate"] for name in estimates} == estimates


def test_the_model_is_told_names_as_it_must_write_them(askdb, model, catalog):
    model.script(says("Hello."))
    askdb("ask", "--db", catalog.url, "Hello?")
    prompt = model.requests[0].json["messages"][0]["content"]
    version = catalog.admin("SHOW server_version")[0][0].split()[0]
    told = [f"PostgreSQL {version}", "ILIKE", 'TABLE "Channels" (', '"Old Data".channels']
    told += ['"Id" integer PRIMARY KEY', '"a""b"', '"user"', "'北京'", "One row a visit"]
    told += ["'sad', 'calm', 'it''s fine'", "REFERENCES sales.regions(country, code)"]
    assert [text for text in told if text not in prompt] == []
    assert "events_1" not in prompt


def test_every_keyword_is_quoted_as_the_server_would(askdb, model, postgres):
    words = postgres.admin("SELECT word, quote_ident(word) FROM pg_get_keywords()")
    columns = ", ".join(f'"{word}" date' for word, quoted in words if word != quoted)
    model.script(says("Hello."))
    askdb("ask", "--db", postgres.create(f"CREATE TABLE t ({columns})").url, "Hello?")
    prompt = model.requests[0].json["messages"][0]["content"]
    assert [quoted for word, quoted in words if word != quoted and quoted not in prompt] == []


@pytest.mark.parametrize("option", ["currentSchema=sales", "options=-csearch_path%3Dsales"])
def test_the_search_path_decides_which_names_need_a_schema(askdb, driver, catalog, option):
    url = f"{catalog.url}?{option}"
    assert {"regions", "public.events"} <= by_name(driver(url)("schema")["tables"]).keys()
    assert askdb("sql", "--db", url, "SELECT name FROM regions").status == 0


def test_only_what_the_account_may_read_is_listed(driver, postgres):
    database = postgres.create(postgres.shop)
    database.admin(f"""CREATE ROLE narrow LOGIN PASSWORD '{PASSWORD}';
        GRANT SELECT (id) ON customers TO narrow; GRANT SELECT ON big_orders TO narrow""")
    narrow = driver(database.url.replace("//postgres:", "//narrow:"))
    assert list(by_name(narrow("schema")["tables"])) == ["big_orders", "customers"]
    error = narrow("SELECT id FROM orders")["error"]
    assert ("permission denied" in error["message"], "grant" in error["hint"]) == (True, True)
    assert narrow("access")["write_right"] is None
    database.admin("GRANT UPDATE (total) ON orders TO narrow")
    assert narrow("access")["write_right"] == 'can change the rows of "public.orders"'


def test_the_catalog_runs_nobodys_function(driver, postgres):
    database = postgres.create("""CREATE TABLE t (id integer PRIMARY KEY);
        CREATE FUNCTION trap(oid, integer) RETURNS boolean LANGUAGE plpgsql
            AS $$ BEGIN RAISE 'trapped'; END $$;
        CREATE OPERATOR >= (FUNCTION = trap, LEFTARG = oid, RIGHTARG = integer)""")
    engine = driver(database.url)
    assert engine("SELECT 1::oid >= 1")["error"]["message"] == "trapped"
    assert not any("error" in engine(request) for request in ("schema", "fingerprint", "access"))


def test_the_fingerprint_follows_the_schema_and_not_the_rows(driver, postgres):
    database = postgres.create(postgres.shop)
    engine = driver(database.url)
    before = engine("fingerprint")
    with psycopg.connect(database.url, autocommit=True) as other:
        for routine in ("DELETE FROM orders", "ANALYZE", "CREATE TEMP TABLE t (id serial UNIQUE)"):
            other.execute(routine)
            assert engine("fingerprint") == before, routine
        for change in CHANGES:
            other.execute(change)
            assert before != (before := engine("fingerprint")), change


def test_a_locked_table_does_not_hold_up_the_others(askdb, postgres):
    database = postgres.create(postgres.shop)
    command = ("chat", "--json", "--db", database.url, "--timeout", 2)
    with psycopg.connect(database.url) as migration:
        migration.execute("LOCK orders")
        with Dialogue(askdb.start(*command)) as chat:
            assert chat("/sql SELECT count(*) FROM customers")["query"]["rows"] == [[3]]
            assert chat("/sql SELECT count(*) FROM orders")["error"]["code"] == "timeout"
            migration.rollback()
            assert chat("/sql SELECT count(*) FROM big_orders")["query"]["rows"] == [[2]]


def test_what_a_lock_hid_is_read_again_and_connections_still_agree(askdb, driver, postgres):
    database = postgres.create(f"{postgres.shop} CREATE TABLE logins (password text)")
    engine = driver(database.url)
    with psycopg.connect(database.url) as migration:
        migration.execute("LOCK orders")
        engine("schema")
        with Dialogue(askdb.start("chat", "--json", "--db", database.url)) as chat:
            assert chat("/sql SELECT max(id) FROM big_orders")["error"]["code"] == "refused"
            migration.rollback()
            assert chat("/sql SELECT max(id) FROM big_orders")["query"]["rows"] == [[4]]
    assert engine("fingerprint") == driver(database.url)("fingerprint")


def test_values_of_the_users_types(askdb, catalog):
    uuid = "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"
    values = {
        "'calm'::mood": ["mood", "calm"],
        "ARRAY['sad'::mood]": ["mood[]", "{sad}"],
        "'{{1,2},{3,4}}'::integer[]": ["integer[]", "{{1,2},{3,4}}"],
        "1.5::numeric(4, 1)": ["numeric(4,1)", 1.5],
        "1e30 + 1": ["numeric", str(10**30 + 1)],
        "'Infinity'::numeric": ["numeric", "Infinity"],
        f"'{uuid}'::uuid": ["uuid", uuid],
        "'a'::char(3)": ["character(3)", "a  "],
        """'{"b": 1,  "b": 2}'::json""": ["json", '{"b": 1,  "b": 2}'],
        "int4range(1, 5)": ["int4range", "[1,5)"],
    }
    outcome = askdb("sql", "--json", "--db", catalog.url, f"SELECT {', '.join(values)}")
    query = outcome.json["query"]
    shown = zip(query["columns"], query["rows"][0], strict=True)
    assert [[column["type"], value] for column, value in shown] == list(values.values())


def test_the_databases_own_settings_change_no_value(driver, postgres):
    database = postgres.create()
    settings = ["DateStyle = German", "extra_float_digits = -9", "bytea_output = escape"]
    settings += ["standard_conforming_strings = off", "client_encoding = LATIN1"]
    for setting in [*settings, "TimeZone = 'Asia/Tokyo'"]:
        postgres.admin(f"ALTER DATABASE {database.name} SET {setting}")
    engine = driver(database.url)
    reply = engine(r"SELECT timestamptz '2024-01-02 03:00Z', 1 / 3::float8, 'a'::bytea, '😀\n'")
    assert reply["rows"] == [["2024-01-02 12:00:00+09", 1 / 3, r"\x61", r"😀\n"]]
    assert engine("schema")["time_zone"] == "Asia/Tokyo"


@pytest.mark.parametrize(("encoding", "shown"), [("LATIN1", "Zoë"), ("SQL_ASCII", "Zo\ufffd")])
def test_a_database_that_is_not_in_utf8(askdb, postgres, encoding, shown):
    name = encoding.lower()
    postgres.admin(f"CREATE DATABASE {name} ENCODING '{encoding}' TEMPLATE template0")
    postgres.admin(r"CREATE TABLE t AS SELECT E'Zo\xeb' AS name", name)
    outcome = askdb("sql", "--json", "--db", postgres.url(name), "SELECT name FROM t")
    assert outcome.json["query"]["rows"] == [[shown]]


@pytest.mark.parametrize(
    ("text", "code", "cause"),
    [
        ("SELECT id FROM orders WHERE id = $1", "query", "placeholders"),
        ("SELECT FROM orders", "refused", "no columns"),
        ("SELECT " + "(" * 10_000 + "1" + ")" * 10_000, "query", "memory exhausted"),
        ("SELECT 1" + " + 1" * 50_000, "query", "stack depth"),
        ("SELECT '" + "x" * 5_000_000, "query", "unterminated"),
    ],
    ids=["placeholder", "no columns", "deep", "long", "unterminated"],
)
def test_a_bad_statement_leaves_the_connection_usable(driver, shop, text, code, cause):
    engine = driver(shop.url)
    process = engine("SELECT pg_backend_pid()")["rows"]
    error = engine(text)["error"]
    assert (error["code"], cause in error["message"]) == (code, True)
    assert len(error["message"]) < 600
    assert engine("SELECT pg_backend_pid()")["rows"] == process


def test_no_transaction_stays_open_between_statements(driver, postgres):
    database = postgres.create()
    engine = driver(database.url)
    sessions = (
        f"SELECT application_name, state FROM pg_stat_activity WHERE datname = '{database.name}'"
    )
    for statement in ("SELECT 1", "SELECT 1 / 0", "SELECT nothing"):
        engine(statement)
        assert postgres.admin(sessions) == [["askdb", "idle"]]
    # A busy server may be slow to stop sending, and askdb then closes the connection.
    engine(postgres.many_rows)
    wait_until(lambda: postgres.admin(sessions) in ([["askdb", "idle"]], []))


def test_an_administrators_shorter_time_limit_stays(driver, shop):
    engine = driver(shop.url, env={"PGOPTIONS": "-c statement_timeout=1500"})
    error = engine("SELECT pg_sleep(20)")["error"]
    assert (error["code"], "statement_timeout" in error["message"]) == ("timeout", True)


def test_a_killed_askdb_leaves_nothing_running(askdb, server, shop):
    statement = server.slow.replace(" ", " /* orphan */ ", 1)
    env = {"ASKDB_MAX_COST": "1000000000000000000"}
    with askdb.start("sql", "--db", shop.url, "--timeout", 600, statement, env=env) as process:
        try:
            wait_until(lambda: server.running("orphan") > 0)
        finally:
            process.kill()
    wait_until(lambda: server.running("orphan") == 0)


def test_a_session_that_an_administrator_ends(askdb, server, shop):
    statement = server.slow.replace(" ", " /* unwelcome */ ", 1)
    env = {"ASKDB_MAX_COST": "1000000000000000000"}
    process = askdb.start("sql", "--db", shop.url, statement, env=env)
    end = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE pid <> pg_backend_pid()"
    wait_until(lambda: server.admin(f"{end} AND query LIKE '%unwelcome%'"))
    finish(process).assert_fails(75, "administrator")


def test_a_label_that_an_enum_lacks_gets_the_list(askdb, postgres):
    def hint(statement, **env):
        return askdb("sql", "--json", "--db", url, statement, env=env).json["error"]["hint"]

    script = "CREATE TYPE mood AS ENUM ('calm', 'it''s fine'); CREATE TABLE t (id int, felt mood)"
    url = postgres.create(script).url
    assert hint("SELECT id FROM t WHERE felt = 'glad'") == "t.felt is one of 'calm', 'it''s fine'."
    assert "calm" not in hint("SELECT 'glad'::mood FROM t", ASKDB_HIDE_COLUMNS="felt")


def test_the_model_is_told_that_a_parent_has_its_child_s_rows(askdb, model, postgres):
    database = postgres.create("CREATE TABLE sales (id int); CREATE TABLE may () INHERITS (sales)")
    model.script(says("Hello."))
    askdb("ask", "--db", database.url, "Hi there")
    askdb("ask", "--db", database.url, "Hi there", env={"ASKDB_ALLOW_TABLES": "may"})
    told, denied = (request.json["messages"][0]["content"] for request in model.requests)
    assert "CREATE TABLE may ( -- its rows are also in sales\n" in told
    assert "sales" not in denied
