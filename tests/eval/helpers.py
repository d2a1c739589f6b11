"""Case files, and a scripted model that knows a reply for each question."""

import json

from tests.support.model import runs, says

COUNT = "SELECT count(*) FROM orders"


def write_cases(askdb, cases, name="cases.json"):
    (askdb.folder / name).write_text(json.dumps(cases, indent=1))
    return name


def numbered(count, **fields):
    return [
        {"id": f"c{n}", "question": f"Count the orders, take {n}.", "gold_sql": COUNT, **fields}
        for n in range(1, count + 1)
    ]


def asked_in(request):
    return [m["content"] for m in request.json["messages"] if m["role"] == "user"][-1]


def by_question(replies, default=COUNT):
    """By a part of the question: a statement, a response, or a list of them, taken in turn."""

    def reply(request):
        steps = next((v for k, v in replies.items() if k in asked_in(request)), default)
        steps = steps if isinstance(steps, list) else [steps]
        roles = [message["role"] for message in reversed(request.json["messages"])]
        taken = roles[: roles.index("user")].count("assistant")
        if taken >= len(steps):
            return says("Here it is.")
        return runs(steps[taken]) if isinstance(steps[taken], str) else steps[taken]

    return reply


def outcomes(outcome):
    return [case["outcome"] for case in outcome.json["cases"]]


def score(askdb, database, pairs, *flags):
    """The results of (gold, prediction) pairs."""
    cases = write_cases(askdb, [{"question": "Why?", "gold_sql": gold} for gold, _ in pairs])
    (askdb.folder / "sql.txt").write_text("".join(f"{sql}\n" for _, sql in pairs))
    arguments = ("--db", database, "--cases", cases, "--predictions", "sql.txt", "--json")
    return askdb("eval", *arguments, *flags).json["cases"]
