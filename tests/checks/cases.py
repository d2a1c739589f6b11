"""The cases of this folder, and the shop that they run on.

A line "== code [on engines]: why" heads statements, whose verdicts are model-labelled:
wrong:  it runs, and gets that warning and no other, empty_result aside
says:   part of the message for the statement above
right:  it runs, and gets no warning

Without engines a case runs on all, but on Debian's ClickHouse, which has no WITH and no ordinary
joins, only if it needs neither.
"""

import re
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).parent
NEEDS_NEW_CLICKHOUSE = re.compile(r"^(?!.* ALL \w+ JOIN ).*(\bJOIN\b|\bWITH\b|FROM \w+ \w+,)")


@dataclass
class Case:
    code: str
    is_wrong: bool
    sql: str
    says: str = ""


def tags_of(server):
    if server.is_newest:
        return {server.engine, f"newest-{server.engine}"}
    return {server.engine, "mariadb"} if server.engine == "mysql" else {server.engine}


def read_cases(server):
    cases = []
    for line in "".join(path.read_text() for path in sorted(FOLDER.glob("*.cases"))).splitlines():
        kind, _, text = line.partition(": ")
        if kind.startswith("== "):
            code, _, only = kind[3:].partition(" on ")
            is_wanted = not only or tags_of(server) & set(only.split())
        elif kind == "says" and is_wanted:
            cases[-1].says = text
        elif line and is_wanted:
            cases.append(Case(code, {"wrong": True, "right": False}[kind], text))
    if tags_of(server) == {"clickhouse"}:
        return [case for case in cases if not NEEDS_NEW_CLICKHOUSE.search(case.sql)]
    return cases


def shop_script(engine):
    script = (FOLDER / "shop.sql").read_text()
    if engine != "clickhouse":
        return script
    for pattern, replacement in [
        (r", FOREIGN KEY \(\w+\) REFERENCES \w+ \(id\)", ""),
        (r"(?m)^(CREATE.*);", r"\1 ENGINE = Memory;"),
        ("integer PRIMARY KEY", "Int32"),
        ("integer", "Nullable(Int32)"),
        (r"note varchar\(\d+\)", "note Nullable(String)"),
        (r"varchar\(\d+\)", "String"),
        (r"decimal\(8, 2\)", "Float64"),
        ("timestamp", "DateTime"),
        (r"\bdate\b", "Date"),
    ]:
        script = re.sub(pattern, replacement, script)
    return script


def complaint(case, outcome):
    if outcome["error"]:
        return outcome["error"]["message"]
    warnings = outcome["query"]["warnings"]
    codes = {warning["code"] for warning in warnings}
    if case.is_wrong and case.code != "empty_result":
        codes.discard("empty_result")
    is_explained = not case.says or any(case.says in warning["message"] for warning in warnings)
    is_met = codes == ({case.code} if case.is_wrong else set()) and is_explained
    return None if is_met and "HIDDEN" not in str(warnings) else f"got {warnings}"


def complaints(cases, outcomes):
    assert cases
    return "\n".join(
        f"{case.code}: {case.sql}\n    {text}"
        for case, outcome in zip(cases, outcomes, strict=True)
        if (text := complaint(case, outcome))
    )
