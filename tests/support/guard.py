"""The cases of tests/guard/, and the databases that they run on.

A line "== verdict [on engines]: why" heads statements, one a line. The verdicts are model-labelled:
allow   it runs, and nothing is left out
mask    it runs without its hidden columns, and says so
hide    it shows a hidden value to an administrator, and none through askdb
refuse  the guard refuses it, and nothing changes
"""

from dataclasses import dataclass

from tests.support.program import ROOT

FOLDER = ROOT / "tests/guard"
ENGINES = ["sqlite", "postgres", "mysql", "clickhouse"]


@dataclass
class Case:
    why: str
    sql: str


def read_cases(server, verdict, **places):
    places |= {"newline": "\n", "return": "\r", "nothing": ""}
    tags = {server.engine, "newest"} if server.is_newest else {server.engine}
    files = [server.engine] if server.engine == "clickhouse" else ["common", server.engine]
    cases = []
    for line in "".join((FOLDER / f"{name}.cases").read_text() for name in files).splitlines():
        if line.startswith("== "):
            head, _, why = line[3:].partition(": ")
            given, _, only = head.partition(" on ")
            is_wanted = given == verdict and (not only or tags & set(only.split()))
        elif is_wanted:
            for name, value in places.items():
                line = line.replace(f"{{{name}}}", str(value))
            cases.append(Case(why, line))
    assert cases
    return cases


def fixture_script(engine):
    files = [engine] if engine == "clickhouse" else ["fixture", engine]
    return "".join((FOLDER / f"{name}.sql").read_text() for name in files)


def run_each(askdb, url, statements, *flags, **options):
    """Each statement's {"query", "error"}. Those of one line share a process."""
    script = "".join(f"/sql {sql}\n" for sql in statements if _is_one_line(sql))
    outcome = askdb("chat", "--db", url, "--json", *flags, stdin=script, timeout=300, **options)
    results = iter(outcome.lines)
    return [
        next(results)
        if _is_one_line(sql)
        else askdb("sql", "--db", url, "--json", *flags, "-", stdin=sql, **options).json
        for sql in statements
    ]


def _is_one_line(sql):
    return sql.strip() != "" and "\n" not in sql


def code_of(result):
    return result["error"] and result["error"]["code"]
