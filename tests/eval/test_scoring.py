"""Which rows count as the gold query's rows."""

import itertools
import json
import random
from collections import Counter

import pytest

from tests.eval.helpers import score
from tests.support.data import DATA, needs
from tests.support.program import make_database

PLAYERS = """
CREATE TABLE players (id integer PRIMARY KEY, name varchar(20), team varchar(20), points integer);
INSERT INTO players VALUES (1, 'Ann', 'red', 9), (2, 'Bo', 'blue', 7), (3, 'Cy', 'red', 7),
    (4, 'Di', 'blue', 7), (5, 'Ed', 'red', 3), (6, 'Ed', 'red', 3);
"""
NAMES = "SELECT name FROM players"
RANKED = f"{NAMES} ORDER BY points DESC"
# Each is close to the next, and far from most.
LATITUDES = (
    "WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 999), "
    "places(latitude) AS (SELECT 51.5 + i * 0.00002 FROM n) SELECT "
)

TIES = [
    (RANKED, f"{RANKED}, id DESC", True),
    (RANKED, f"{RANKED}, id", True),
    (f"{RANKED};", f"{RANKED}, id DESC", True),
    (f"{RANKED} -- best first", f"{RANKED}, id DESC", True),
    (RANKED, f"{NAMES} ORDER BY points", False),
    (f"{RANKED}, id", f"{RANKED}, id DESC", False),
    (f"{RANKED} LIMIT 2", f"{RANKED}, id DESC LIMIT 2", True),
    (f"{RANKED} LIMIT 2", f"{RANKED}, id LIMIT 2", True),
    (f"{RANKED} LIMIT 2", f"{NAMES} WHERE points = 7 LIMIT 2", False),
    (f"{RANKED} LIMIT 2", f"{NAMES} WHERE id IN (1, 5) ORDER BY id", False),
    (f"{RANKED} LIMIT 2", f"{NAMES} WHERE points >= 7 ORDER BY points DESC", False),
    (f"{RANKED} LIMIT 3", "SELECT 'Ann' UNION ALL SELECT 'Bo' UNION ALL SELECT 'Bo'", False),
    (f"{RANKED} LIMIT 1 OFFSET 1", "SELECT 'Di'", True),
    (f"{RANKED} LIMIT 1 OFFSET 1", "SELECT 'Bo'", True),
    (f"{RANKED} LIMIT 1 OFFSET 1", "SELECT 'Ann'", False),
    (
        "SELECT name, points FROM players UNION SELECT 'Al', 7 ORDER BY 2 DESC",
        "SELECT points, name FROM players UNION SELECT 7, 'Al' ORDER BY 1 DESC, 2 DESC",
        True,
    ),
    (f"SELECT * FROM ({RANKED} LIMIT 6) AS t", f"{NAMES} ORDER BY points", True),
    (
        "SELECT id, rank() OVER (ORDER BY id) FROM players",
        "SELECT id, id FROM players ORDER BY 1 DESC",
        True,
    ),
]

VALUES = [
    ("SELECT 0.3", "SELECT 0.1 + 0.2", True),
    ("SELECT 0", "SELECT 0.1 + 0.2 - 0.3", True),
    ("SELECT 3", "SELECT 3.0", True),
    ("SELECT 0.12345649999", "SELECT 0.12345650001", True),
    ("SELECT 10.0 / 3", "SELECT 3.33", False),
    ("SELECT 12345678.9", "SELECT 12345678.91", False),
    ("SELECT 1000000000001", "SELECT 1000000000002", False),
    ("SELECT 9007199254740993", "SELECT 9007199254740992", False),
    ("SELECT 1e999", "SELECT 1e999", True),
    ("SELECT 2025", "SELECT '2025'", True),
    ("SELECT 7", "SELECT '007'", False),
    ("SELECT NULL", "SELECT 0", False),
    ("SELECT NULL", "SELECT ''", False),
    ("SELECT 'a'", "SELECT 'A'", False),
    ("VALUES (0.3, 2), (0.1 + 0.2, 1)", "VALUES (0.3, 1), (0.1 + 0.2, 2)", True),
    ("VALUES (1, 2), (2, 1), (3, 3)", "VALUES (1, 1), (2, 2), (3, 3)", False),
    ("SELECT 1, 1", "SELECT 1, 2", False),
    ("SELECT 1 WHERE 0", "SELECT 2 WHERE 0", True),
    ("SELECT 1 WHERE 0", "SELECT NULL", False),
    (f"{RANKED} LIMIT 1, 1", "SELECT 'Di'", True),
    (f"{RANKED} LIMIT 1, 1", "SELECT 'Ann'", False),
    (f"{RANKED} LIMIT 1 OFFSET 1;", "SELECT 'Di'", True),
    (f"{RANKED} LIMIT 1 OFFSET (SELECT count(*) - 1 FROM players)", "SELECT 'Ed'", True),
    (f"{RANKED} LIMIT 1 OFFSET (SELECT count(*) - 1 FROM players)", "SELECT 'Ann'", False),
    (f"{RANKED} LIMIT 1 OFFSET 1 + 4", "SELECT 'Di'", False),
    (f"{RANKED} LIMIT 4 + 1, 1", "SELECT 'Ann'", False),
    (f"{RANKED} LIMIT 4 + 1, 1", "SELECT 'Di'", False),
    (f"{LATITUDES} latitude FROM places", f"{LATITUDES} latitude / 7 * 7 FROM places", True),
    (f"{LATITUDES} latitude FROM places", f"{LATITUDES} 51.5 FROM places", False),
    (
        f"{LATITUDES} latitude FROM places ORDER BY 1",
        f"{LATITUDES} latitude FROM places ORDER BY 1 DESC",
        False,
    ),
]

# What passes under askdb, spider, bird, defog and multiset.
RULES = [
    ("SELECT id, name FROM players", "SELECT name, id FROM players", "yy-y-"),
    (NAMES, "SELECT id, name FROM players", "---y-"),
    (NAMES, "SELECT DISTINCT name FROM players", "-yyy-"),
    (NAMES, f"{NAMES} GROUP BY name", "--yy-"),
    (RANKED, f"{NAMES} ORDER BY points", "--yyy"),
    (f"{RANKED}", f"{RANKED}, id DESC", "y-yyy"),
    ("SELECT 0.3", "SELECT 0.1 + 0.2", "y--y-"),
    ("SELECT 1 WHERE 0", "SELECT 1, 2 WHERE 0", "-yyyy"),
]


@pytest.fixture
def players(tmp_path):
    return make_database(tmp_path / "players.db", PLAYERS)


def misjudged(askdb, database, table, *flags):
    results = score(askdb, database, [row[:2] for row in table], *flags)
    return [
        (row, result["reason"], result["error"])
        for row, result in zip(table, results, strict=True)
        if result["passed"] is not row[2] or result["error"]
    ]


def test_values(askdb, players):
    assert misjudged(askdb, players, VALUES) == []


@pytest.mark.parametrize("engine", ["sqlite", "postgres", "mysql"])
def test_tied_rows_may_swap(askdb, servers, engine):
    assert misjudged(askdb, servers(engine).create(PLAYERS).url, TIES) == []


def test_postgres_forms_of_order(askdb, postgres):
    first = "SELECT DISTINCT ON (team) name FROM players ORDER BY team"
    documents = "SELECT to_json(id) FROM players ORDER BY"
    table = [
        (f"{RANKED} OFFSET 1 ROWS FETCH FIRST 1 ROW ONLY", "SELECT 'Di'", True),
        (f"{first}, id", f"{first} DESC, id", False),
        (first, f"{first} DESC", False),
        (f"{documents} id", f"{documents} id DESC", False),
        ("SELECT avg(points) / 7 FROM players", "SELECT (6 / 7.0)::real", True),
        ("SELECT true", "SELECT 1", True),
    ]
    assert misjudged(askdb, postgres.create(PLAYERS).url, table) == []


def test_a_limit_for_each_group_is_no_cut_through_a_tie(askdb, clickhouse):
    ranked = "SELECT id, customer_id FROM orders ORDER BY id"
    gold = f"{ranked} LIMIT 1 BY customer_id"
    table = [(gold, gold, True), (gold, f"{ranked} LIMIT 3", False)]
    assert misjudged(askdb, clickhouse.create(clickhouse.shop).url, table) == []


@pytest.mark.parametrize(
    ("place", "rules"), list(enumerate(["askdb", "spider", "bird", "defog", "multiset"]))
)
def test_each_sets_own_rules(askdb, players, place, rules):
    table = [(gold, sql, passes[place] == "y") for gold, sql, passes in RULES]
    assert misjudged(askdb, players, table, "--scoring", rules) == []


def test_a_miss_says_how_it_differs(askdb, players):
    pairs = [
        (NAMES, "SELECT id, name FROM players"),
        (NAMES, f"{NAMES} LIMIT 1"),
        (RANKED, f"{NAMES} ORDER BY points"),
        ("SELECT 1", "SELECT 2"),
        ("SELECT 1", "SELECT nothing FROM players"),
        ("SELECT 1", "DELETE FROM players"),
        ("SELECT 1", ""),
    ]
    assert [(case["outcome"], case["reason"]) for case in score(askdb, players, pairs)] == [
        ("silently_wrong", "2 columns, where the gold query has 1"),
        ("silently_wrong", "1 row, where the gold query has 6"),
        ("silently_wrong", "the right rows in another order"),
        ("silently_wrong", "other values than the gold query's"),
        ("failed", "the statement failed"),
        ("failed", "the statement failed"),
        ("failed", "there is no statement"),
    ]


def literal(rows):
    return "VALUES " + ", ".join(f"({', '.join(map(str, row))})" for row in rows)


def test_pairing_columns_agrees_with_trying_every_order(askdb, players):
    draw = random.Random(9)
    table = []
    for _ in range(300):
        width = draw.randint(1, 4)
        gold = [[draw.randint(0, 1) for _ in range(width)] for _ in range(draw.randint(1, 4))]
        order = draw.sample(range(width), width)
        rows = [[row[i] for i in order] for row in draw.sample(gold, len(gold))]
        one, other, column = draw.choice(rows), draw.choice(rows), draw.randrange(width)
        one[column], other[column] = other[column], one[column]
        passes = any(
            Counter(tuple(row[i] for i in order) for row in rows) == Counter(map(tuple, gold))
            for order in itertools.permutations(range(width))
        )
        table.append((literal(gold), literal(rows), passes))
    assert 20 < sum(row[2] for row in table) < 280
    assert misjudged(askdb, players, table) == []


def test_ties_agree_with_the_sort_keys(askdb, tmp_path):
    draw = random.Random(9)
    rows = [
        (group, draw.randint(0, 2), draw.randint(0, 2)) for group in range(150) for _ in "abcde"
    ]
    path = make_database(
        tmp_path / "t.db", f"CREATE TABLE t (g, k, v); INSERT INTO t {literal(rows)}"
    )
    table = []
    for group in range(150):
        own = sorted((k, v) for g, k, v in rows if g == group)
        skipped, kept = draw.randint(0, 2), draw.randint(1, 3)
        possible = {
            tuple(v for _, v in order[skipped : skipped + kept])
            for order in itertools.permutations(own)
            if [k for k, _ in order] == [k for k, _ in own]
        }
        given = tuple(draw.randint(0, 2) for _ in range(kept))
        gold = f"SELECT v FROM t WHERE g = {group} ORDER BY k LIMIT {kept} OFFSET {skipped}"
        table.append((gold, literal([v] for v in given), given in possible))
    assert 20 < sum(row[2] for row in table) < 130
    assert misjudged(askdb, path, table) == []


def test_many_columns_that_are_alike_are_paired_quickly(askdb, players):
    ones = ", ".join(["1"] * 300)
    table = [(f"SELECT {ones}, 2", f"SELECT 2, {ones}", True)]
    assert misjudged(askdb, players, [*table, (table[0][0], f"SELECT {ones}, 3", False)]) == []


def test_any_of_several_gold_queries_is_right(askdb, players):
    golds = ["SELECT 1", "SELECT 2"]
    assert misjudged(askdb, players, [(golds, "SELECT 2", True), (golds, "SELECT 3", False)]) == []


def spider(name="spider/dev.json", databases="spider/database"):
    return "eval", "--json", "--public", needs(DATA / name), "--db-dir", DATA / databases


@pytest.mark.plain_build
@pytest.mark.parametrize(
    ("system", "counts"),
    [
        ("dail-sql_gpt-4", [773, 185, 14, 62]),
        ("c3_chatgpt", [746, 225, 1, 62]),
        ("codes-1b", [731, 215, 26, 62]),
    ],
)
def test_published_predictions_get_the_counts_that_were_found_elsewhere(askdb, system, counts):
    predictions = needs(DATA / f"predictions/{system}.txt")
    report = askdb(*spider(), "--predictions", predictions, "--scoring", "multiset").json
    keys = ["right", "silently_wrong", "failed", "unmeasured"]
    assert [report["summary"][key] for key in keys] == counts


@pytest.mark.plain_build
@pytest.mark.parametrize(
    ("name", "databases", "rules", "right", "total"),
    [
        ("spider/dev.json", "spider/database", "askdb", 972, 1034),
        ("sparc/dev.json", "spider/database", "spider", 1143, 1203),
        ("cosql/dev.json", "spider/database", "askdb", 947, 1007),
        ("bird/mini_dev_sqlite.json", "bird/dev_databases", "bird", 140, 500),
    ],
)
def test_each_gold_query_passes_against_itself(askdb, name, databases, rules, right, total):
    report = askdb(*spider(name, databases), "--dry-run", "--scoring", rules).json
    assert [report["summary"][key] for key in ("right", "measured", "cases")] == [
        right,
        right,
        total,
    ]
    assert len({json.dumps(case["id"]) for case in report["cases"]}) == total
