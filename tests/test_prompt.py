"""What the model is sent."""

import datetime

import pytest

from tests.support.model import answers_after, runs, says
from tests.support.program import make_database

SECRET_NAMES = [
    "password",
    "passwordHash",
    "PASSWD",
    "user_pwd",
    "api_key",
    "APIKey",
    "userapi_apikey",
    "accessToken",
    "token",
    "client_secret",
    "private_key",
    "ssn",
    "SSN_last4",
    "social_security_no",
    "credit_card",
    "card_number",
    "cvv",
    "pin",
    "PinCode",
    "bank_account",
    "account_number",
    "routing_number",
    "iban",
    "passport_no",
    "license_number",
    "credentials",
    "密码",
    "pass",
    "hashed_pass",
    "jwt",
    "authorization",
    "session_id",
    "sort_code",
    "driver_license",
]
PLAIN_NAMES = [
    "shipping",
    "BusinessName",
    "token_count",
    "input_tokens",
    "salary",
    "date_of_birth",
    "secretary",
    "opinion",
    "spinach",
    "monkey",
]


def system_prompt(askdb, model, *flags):
    model.script(says("Hello?"))
    askdb("ask", *flags, "Hi there")
    return model.requests[-1].json["messages"][0]["content"]


@pytest.mark.parametrize("mode", ["tools", "direct"])
def test_the_schema(askdb, model, tmp_path, mode):
    path = make_database(
        tmp_path / "s.db",
        """CREATE TABLE "Order Lines" (a INT, b INT, "group" VARCHAR(9), PRIMARY KEY (a, b));
        CREATE TABLE notes (id INTEGER PRIMARY KEY, up INT REFERENCES notes, a INT, b INT,
            body TEXT, FOREIGN KEY (a, b) REFERENCES "Order Lines");
        CREATE VIEW recent AS SELECT id FROM notes;
        CREATE VIEW broken AS SELECT x FROM gone;
        INSERT INTO "Order Lines" VALUES (1, 1, 'it''s'), (1, 2, 'two' || char(10) || 'lines');
        INSERT INTO notes (body) VALUES (printf('%.*c', 5000, 'x'));""",
    )
    before = datetime.date.today()
    prompt = system_prompt(askdb, model, "--db", path, "--mode", mode)
    for part in [
        "SQLite",
        'CREATE TABLE "Order Lines" (',
        "\"group\" VARCHAR, -- 'it''s', 'two lines'\n",
        "PRIMARY KEY (a, b)",
        "id INTEGER PRIMARY KEY",
        "up INT REFERENCES notes(id)",
        'FOREIGN KEY (a, b) REFERENCES "Order Lines"(a, b)',
        "CREATE VIEW recent",
        "'" + "x" * 28 + "…'",
    ]:
        assert part in prompt
    assert "broken" not in prompt
    days = {str(before + datetime.timedelta(days)) for days in (-1, 0, 1)}
    assert prompt.splitlines()[-1].split()[2] in days


def test_a_few_repeated_values_are_all_shown(askdb, model):
    line = next(x for x in system_prompt(askdb, model).splitlines() if "category" in x)
    assert all(name in line for name in ("Coffee", "Tea", "Snacks", "Tableware", "Equipment"))


def test_hidden_columns_give_no_samples(askdb, model, tmp_path):
    script = """CREATE TABLE users (password TEXT, copy TEXT AS (password), name TEXT);
        INSERT INTO users VALUES ('HIDDEN', 'Ada');
        CREATE VIEW logins AS SELECT password AS word FROM users;
        CREATE TABLE api_keys (value TEXT); INSERT INTO api_keys VALUES ('HIDDEN');
        CREATE TABLE options (name TEXT, value TEXT);
        INSERT INTO options VALUES ('smtp_password', 'HIDDEN'), ('theme', 'dark'),
            ('source', 'postgres://a:HIDDEN@h'), ('extra', '{"a":"HIDDEN","token":1}');
        CREATE TABLE ResetTokens (a TEXT); INSERT INTO ResetTokens VALUES ('HIDDEN');
        CREATE TABLE payments (method TEXT, item TEXT);
        INSERT INTO payments VALUES ('credit_card', 'Sea Salt');"""
    values = dict.fromkeys(SECRET_NAMES, "HIDDEN")
    values |= {name: f"shown{index}" for index, name in enumerate(PLAIN_NAMES)}
    script += f"CREATE TABLE t ({', '.join(f'{name} TEXT' for name in values)});"
    script += f"INSERT INTO t VALUES ({', '.join(map(repr, values.values()))});"
    prompt = system_prompt(askdb, model, "--db", make_database(tmp_path / "h.db", script))
    assert "HIDDEN" not in prompt
    for shown in [
        "Ada",
        "dark",
        "credit_card",
        "Sea Salt",
        *(values[name] for name in PLAIN_NAMES),
    ]:
        assert f"'{shown}'" in prompt


@pytest.mark.parametrize(
    ("mode", "first"), [("tools", runs("SELECT 1")), ("direct", says("SELECT 1"))]
)
def test_each_call_extends_a_stable_prefix(askdb, model, mode, first):
    for question in ("One question?", "And {schema} another?"):
        model.script(first, says("One."))
        askdb("ask", "--mode", mode, question)
    one, follow_up, other, _ = (request.json for request in model.requests)
    assert (one["messages"][0], one.get("tools")) == (other["messages"][0], other.get("tools"))
    assert follow_up["messages"][:2] == one["messages"]
    assert "And {schema} another?" in other["messages"][1]["content"]


def test_a_plain_question_on_chinook_is_cheap(askdb, model, chinook):
    sql = """SELECT ar.Name, SUM(il.UnitPrice * il.Quantity) AS revenue FROM InvoiceLine il
        JOIN Track t ON t.TrackId = il.TrackId JOIN Album al ON al.AlbumId = t.AlbumId
        JOIN Artist ar ON ar.ArtistId = al.ArtistId GROUP BY ar.ArtistId ORDER BY 2 DESC LIMIT 5"""
    model.script(answers_after(sql, "Iron Maiden earned the most."))
    answer = askdb("--db", chinook, "--json", "Which 5 artists earned the most revenue?").json
    assert answer["queries"][0]["rows"][0][0] == "Iron Maiden"
    assert len(model.requests) == 2
    assert sum(len(request.body) for request in model.requests) <= 16_000


def test_a_large_result_is_sent_as_a_digest(askdb, model):
    model.script(runs("SELECT id, name, email FROM customers"), says("Many."))
    assert len(askdb("--json", "List them").json["queries"][0]["rows"]) == 400
    digest = model.last_told()
    assert "The result has 400 rows." in digest
    assert "id: 400 distinct, 0 NULL, min 1, max 400" in digest
    assert len(digest) < 2000


def test_a_wide_result_is_bounded_too(askdb, model):
    columns = ", ".join(f"printf('%.*c', 500, 'x') AS c{index}" for index in range(1000))
    model.script(runs(f"SELECT {columns} FROM products"), says("Wide."))
    askdb("Show all")
    assert "of its 1000 columns" in model.last_told()
    assert len(model.last_told()) < 7000


def test_the_digest_spells_numbers_out_and_quotes_text(askdb, model):
    model.script(
        runs("SELECT 2.5e15 AS a, 1.5e-7 AS b, 'x' || char(10) || '1 | 2' AS c"), says(".")
    )
    askdb("Show all")
    assert model.last_told().endswith('2500000000000000 | 0.00000015 | "x\\n1 | 2"')


def test_samples_are_dropped_before_tables(askdb, model):
    assert "'Coffee'" in system_prompt(askdb, model, "--mode", "direct")
    askdb.env["ASKDB_CONTEXT_TOKENS"] = "600"
    prompt = system_prompt(askdb, model, "--mode", "direct")
    assert "refunds" in prompt
    assert "'Coffee'" not in prompt


def test_a_schema_that_cannot_fit_is_an_error(askdb, model, tmp_path):
    script = ", ".join(f"column_{index} TEXT" for index in range(900))
    path = make_database(tmp_path / "wide.db", f"CREATE TABLE wide ({script})")
    outcome = askdb("--db", path, "How many?", env={"ASKDB_CONTEXT_TOKENS": "2048"})
    outcome.assert_fails(1, "not one table fits")
    assert not model.requests
