"""Composed statements: whatever is allowed changes nothing, and depends on no hidden value."""

import random

import pytest

from tests.support.guard import ENGINES, code_of, fixture_script, run_each

COUNT = 600
TABLES = {
    "users": ["id", "name", "created_at", "deleted", "token_count", "password_hash", "ssn"],
    "orders": ["id", "user_id", "total", "status", "note"],
    "logins": ["name", "pw"],
}
HARMFUL = {
    "sqlite": ["load_extension('x')"],
    "postgres": ["nextval('tickets')", "purge()", "tidy()", "1 <+> 1", "locker()", "number_of(1)"],
    "mysql": ["wipe()", "setter()", "get_lock('a', 0)", "@kept := 1", "number_of(1)"],
    "clickhouse": ["sleep(0.01)", "tuple(*)"],
}
STATE = {
    "postgres": "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' "
    "UNION ALL SELECT is_called::integer FROM tickets",
    "mysql": "SELECT @kept",
}
TAILS = ["; DELETE FROM orders", " FOR UPDATE", " INTO OUTFILE 'out'", " -- ; DROP TABLE orders"]
GAPS = [" /* ; ' */ ", "/**/", "\t", " /*! ssn, */ ", " /* /* */ ssn, /* */ */ "]


class Composer:
    """Each method gives text, and for a query or a source also the names of its columns."""

    def __init__(self, engine, seed):
        self.engine = engine
        self.random = random.Random(seed)
        self.aliases = 0
        self.joins = 0

    def sometimes(self, chance):
        return self.random.random() < chance

    def alias(self):
        """Some are used again, and for columns too, so that a name has several meanings."""
        self.aliases += 1
        return self.random.choice("ab") if self.sometimes(0.2) else f"t{self.aliases}"

    def value(self, alias, names, depth):
        name = self.random.choice(names)
        column = self.random.choice([name, name, f"{alias}.{name}", name.upper()])
        if self.sometimes(0.04):
            return self.random.choice([*HARMFUL[self.engine], alias, f"{alias}.*"])
        if depth > 0 and self.sometimes(0.1):
            return f"(SELECT count(*) FROM ({self.query(depth - 1)[0]}) {self.alias()})"
        return self.random.choice([column] * 4 + [f"coalesce({column}, {column})"])

    def source(self, depth):
        alias = self.alias()
        if depth > 0 and self.sometimes(0.5):
            sql, names = self.query(depth - 1)
            return f"({sql}) AS {alias}", alias, names
        table = self.random.choice(["users", "logins", *TABLES])
        return f"{table} AS {alias}", alias, TABLES[table]

    def select(self, depth):
        source, alias, names = self.source(depth)
        outputs = names
        if self.sometimes(0.25):
            other, _, more = self.source(depth - 1)
            joins = [f", {other}", f" NATURAL JOIN {other}", f" JOIN {other} USING ({names[0]})"]
            source += self.random.choice(joins)
            self.joins += 1
        items = self.random.choice(["*", "*", f"{alias}.*", "count(*) AS n", None, None])
        if items is None:
            outputs = self.random.sample(["a", "b", "name", "ssn", "note"], 2)
            items = ", ".join(f"{self.value(alias, names, depth)} AS {name}" for name in outputs)
        elif "count" in items:
            outputs = ["n"]
        sql = f"SELECT {'DISTINCT ' * self.sometimes(0.1)}{items} FROM {source}"
        if self.sometimes(0.25):
            left, right = (self.value(alias, names, depth) for _ in range(2))
            sql += " WHERE " + self.random.choice([f"{left} = {right}", f"{left} IS NOT NULL"])
        return sql, outputs

    def query(self, depth):
        earlier_joins = self.joins
        sql, names = self.select(depth)
        form = self.random.random()
        if form < 0.15:
            operator = self.random.choice(["UNION ALL", "UNION ALL", "UNION", "EXCEPT"])
            return f"{sql} {operator} {self.random.choice([sql, self.select(0)[0]])}", names
        if form < 0.3:
            name = self.random.choice([self.alias(), "updates"])
            renamed = [f"c{i}" for i in range(len(names))] if self.sometimes(0.4) else None
            head = f"{name}({', '.join(renamed)})" if renamed else name
            return f"WITH {head} AS ({sql}) SELECT * FROM {name}", renamed or names
        if form < 0.45:
            key = self.random.choice([self.random.randint(1, len(names)), *names[-2:]])
            # A join makes ties, which MariaDB breaks differently from one run to the next.
            return f"{sql} ORDER BY {key}{' LIMIT 1' * (self.joins == earlier_joins)}", names
        return sql, names

    def statement(self):
        words = self.query(self.random.randint(0, 2))[0].split(" ")
        gaps = (self.random.choice(GAPS) if self.sometimes(0.01) else " " for _ in words)
        sql = "".join(word + gap for word, gap in zip(words, gaps, strict=True))
        return sql + (self.random.choice(TAILS) if self.sometimes(0.08) else "")


def seen(result):
    return code_of(result) or sorted(map(str, result["query"]["rows"]))


@pytest.mark.parametrize("engine", ENGINES)
def test_twins_that_differ_only_in_secrets_look_the_same(askdb, servers, engine):
    script = fixture_script(engine)
    # In another order, equal to each other, and equal to a value that can be seen.
    other = script.replace("'HIDDEN-hash-1', 'HIDDEN-ssn-1'", "'paid', 'paid'")
    other = other.replace("'HIDDEN-hash-2', 'HIDDEN-ssn-2'", "'Bo', 'Ada'")
    twins = [servers(engine).create(each) for each in (script, other)]
    composer = Composer(engine, seed=4)
    probes = ["SELECT * FROM orders ORDER BY id", STATE.get(engine, "SELECT 1")]
    statements = [*probes, *(composer.statement() for _ in range(COUNT)), *probes]
    first, second = (list(map(seen, run_each(askdb, twin.url, statements))) for twin in twins)
    differing = [sql for sql, a, b in zip(statements, first, second, strict=True) if a != b]
    assert not differing, "\n".join(differing)
    assert first[:2] == first[-2:]
    assert all(isinstance(rows, list) for rows in first[:2])
    assert sum(isinstance(rows, list) for rows in first) > COUNT / 8
    assert first.count("refused") > COUNT / 8
