"""The baseline: one greedy call with the tables, columns and joins, and no help after it."""

import json
import re
import sqlite3
import urllib.request
from contextlib import closing
from functools import cache
from pathlib import Path

MAX_REPLY_TOKENS = 200
# As askdb sets it: Ollama loads the model again when this changes.
CONTEXT_TOKENS = 8192


@cache
def describe(database: Path) -> str:
    tables, joins = [], []
    with closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True)) as connection:
        listing = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite_%'"
        for (table,) in connection.execute(listing).fetchall():
            columns = connection.execute("SELECT name FROM pragma_table_info(?)", [table])
            tables.append(f"{table}({', '.join(name for (name,) in columns)})")
            keys = connection.execute("SELECT * FROM pragma_foreign_key_list(?)", [table])
            joins += [f"{table}.{key[3]} = {key[2]}.{key[4]}" for key in keys]
    return "Tables:\n" + "\n".join(tables) + "\n\nJoins:\n" + "\n".join(joins)


def find_sql(reply: str) -> str:
    """On one line. A reply without any is passed on as it is, and fails."""
    fenced = re.search(r"```(?:sql\w*)?\s*(.*?)(```|$)", reply, re.DOTALL | re.IGNORECASE)
    text = fenced[1] if fenced else reply
    statement = re.search(r"\b(SELECT|WITH)\b.*?(;|\n\n|$)", text, re.DOTALL)
    return " ".join((statement[0] if statement else text).split()) or "no reply"


def write_sql(ollama: str, model: str, database: Path, question: str) -> str:
    system = f"You write SQLite queries. Reply with one SQL query only.\n\n{describe(database)}"
    options = {
        "temperature": 0,
        "repeat_penalty": 1,
        "num_predict": MAX_REPLY_TOKENS,
        "num_ctx": CONTEXT_TOKENS,
        "stop": [";"],
    }
    messages = [{"role": "system", "content": system}, {"role": "user", "content": question}]
    body = {"model": model, "messages": messages, "stream": False, "options": options}
    with urllib.request.urlopen(f"{ollama}/api/chat", json.dumps(body).encode()) as reply:
        return find_sql(json.load(reply)["message"]["content"])
