"""The stored values that a question names are found, and others are not."""

import itertools
import random
import sqlite3
import unicodedata
from contextlib import closing

import pytest

from tests.support.engines import ENGINES
from tests.support.lookups import match_values
from tests.support.program import make_database


def database_of(path, values):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("CREATE TABLE things (title TEXT)")
        connection.executemany("INSERT INTO things VALUES (?)", ([value] for value in values))
    return str(path)


def assert_matches(askdb, model, cases):
    found = match_values(askdb, model, *cases)
    assert {q: {value for _, value in each} for q, each in zip(cases, found, strict=True)} == cases


def test_chinook(askdb, model, chinook):
    askdb.env["ASKDB_DB"] = str(chinook)
    assert match_values(askdb, model, "motley crue") == [[("Artist.Name", "Mötley Crüe")]]
    assert_matches(
        askdb,
        model,
        {
            "How many albums has motly crue made?": {"Mötley Crüe"},
            "tracks by acdc": {"AC/DC"},
            "customers in sao paulo or GERMANY": {"São Paulo", "Germany"},
            "What did Guns n Roses earn?": {"Guns N' Roses"},
            "Which 5 artists earned the most revenue?": set(),
            "Who is the one customer that spent the most money last year?": set(),
            "What is the total time of all tracks in each playlist?": set(),
            "Show me how sales changed over time": set(),
            "List employees and their managers": set(),
        },
    )


@pytest.mark.parametrize("engine", ENGINES)
def test_every_engine(askdb, model, servers, engine):
    server = servers(engine)
    database = server.create(server.shop)
    database.admin("INSERT INTO customers VALUES (4, 'Mötley Crüe'), (5, '北京市')")
    askdb.env["ASKDB_DB"] = database.url
    assert_matches(
        askdb, model, {"orders of motley creu": {"Mötley Crüe"}, "北京的订单": {"北京市"}}
    )


def test_codes_numbers_and_common_words(askdb, model, tmp_path):
    values = ["IT", "IN", "US", "One", "Time", "Model 100", "Model 101", "2024", "Kansas", "Bolt"]
    values += ["Asia", "55501234", *["Tea"] * 20]
    askdb.env["ASKDB_DB"] = database_of(tmp_path / "v.db", values)
    assert_matches(
        askdb,
        model,
        {
            "is it in one of the time zones near us": set(),
            "How many work in IT?": {"IT"},
            'the song "time"': {"Time"},
            "sales of model 101": {"Model 101"},
            "sales of model 102": set(),
            "How many are in Kansaz?": {"Kansas"},
            "teas for Asian shops, or phone 55501234": {"Tea", "Asia", "55501234"},
            "teams in 2024": set(),
            "the price of a boat": set(),
        },
    )


def test_long_values_whose_letters_change_when_folded(askdb, model, tmp_path):
    korean = "서울특별시 강남구 테헤란로"
    values = ["Санкт-Петербург", "«—É—t—é— indien»", unicodedata.normalize("NFD", korean)]
    askdb.env["ASKDB_DB"] = database_of(tmp_path / "v.db", values)
    questions = ["заказы из санкт петербург", "sales of ete indien", f"{korean} 주문"]
    assert_matches(askdb, model, {q: {value} for q, value in zip(questions, values, strict=True)})


def test_tens_of_thousands_of_values(askdb, model, tmp_path):
    syllables = [a + b for a in "bdfgklmnprstvz" for b in "aeiou"]
    generator = random.Random(5)
    filler = {
        " ".join("".join(generator.choices(syllables, k=3)) for _ in "ab") for _ in range(30000)
    }
    chinese = [
        "".join(name) + "有限公司"
        for name in itertools.product("华中东南北新金天海大恒永泰", repeat=4)
    ]
    last = ["Björk Guðmundsdóttir", "上海浦东发展银行", "ＡＢＣ商事"]
    askdb.env["ASKDB_DB"] = database_of(tmp_path / "v.db", [*sorted(filler), *chinese, *last])
    askdb.env["ASKDB_PROFILE_SECONDS"] = "120"
    assert_matches(
        askdb,
        model,
        {
            "songs of bjork gudmundsdotir": {last[0]},
            "上海浦东发展银行的订单有多少？": {last[1]},
            "上海浦东发崭银行的订单": {last[1]},
            "abc商事の売上": {last[2]},
            "泰永恒大有限公司的收入": {"泰永恒大有限公司"},
            "每个月的平均收入是多少": set(),
            "what is the average price by month": set(),
        },
    )


def test_any_question_and_value_is_safe(askdb, model, tmp_path):
    generator = random.Random(7)
    pieces = [*"aB1 '\"-.\n", "é", "\u0301", "ß", "ﷺ", "北", "😀", "İ", "\u200d", "x" * 79]
    texts = ["".join(generator.choices(pieces, k=generator.randint(1, 9))) for _ in range(400)]
    askdb.env["ASKDB_DB"] = database_of(tmp_path / "v.db", texts)
    found = match_values(askdb, model, *(f'a "{text}" {n}' for n, text in enumerate(texts[:16])))
    assert any(found)
    assert all(len(each) <= 8 for each in found)


def test_what_is_hidden_or_looks_secret_is_not_found(askdb, model, tmp_path):
    script = """CREATE TABLE users (name TEXT, password TEXT, note TEXT);
        INSERT INTO users VALUES ('Grace', 'swordfish', 'https://grace:tuna@example.test');"""
    askdb.env["ASKDB_DB"] = str(make_database(tmp_path / "v.db", script))
    question = "grace swordfish https://grace:tuna@example.test"
    assert match_values(askdb, model, question) == [[("users.name", "Grace")]]
