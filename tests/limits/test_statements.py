"""Questions, statements and their results."""

import pytest

from tests.limits.figures import limit
from tests.support.model import runs, says
from tests.support.program import ENDLESS, make_database


def run(askdb, statement, *flags):
    return askdb("sql", "--json", *flags, "-", stdin=statement)


def rows(askdb, statement, *flags):
    outcome = run(askdb, statement, *flags)
    assert outcome.status == 0, outcome.err
    return outcome.json["query"]["rows"]


def test_a_question(askdb, model):
    most = limit("a question")
    model.script(says("Hello."))
    assert askdb("ask", ("orders " * most)[:most]).status == 0
    askdb("ask", "é" * (most // 2) + "?").assert_fails(2, f"longer than {most} bytes")
    assert len(model.requests) == 1


def test_searches(askdb):
    most = limit("a search for tables")
    assert "refunds" in askdb("tables", "--search", "refunds ".ljust(most, "a")).out
    askdb("tables", "--search", "a" * (most + 1)).assert_fails(2, f"longer than {most} bytes")
    words = [f"word{n}" for n in range(limit("a search of history") + 1)]
    assert askdb("history", "--search", " ".join(words[1:])).status == 0
    askdb("history", "--search", " ".join(words)).assert_fails(2, f"{len(words) - 1} words")


def test_a_conversation_s_id(askdb, model):
    most = limit("a conversation's id")
    model.script(says("Hello."))
    assert askdb("ask", "--conversation", "c" * most, "Hi there").status == 0
    askdb("ask", "--conversation", "c" * (most + 1), "Hi there").assert_fails(2, f"{most} bytes")


@pytest.mark.parametrize("filler", ["x", "1,"])
def test_a_statement(askdb, filler):
    most = limit("a statement")
    start = "SELECT 1 WHERE 1 IN (" + ("'" if filler == "x" else "")
    end = "', 1)" if filler == "x" else "1)"
    statement = start + filler * ((most - len(start + end)) // len(filler)) + end
    askdb.megabytes, askdb.seconds = 800, 20
    assert rows(askdb, statement.ljust(most)) == [[1]]
    askdb.megabytes, askdb.seconds = 50, 2
    run(askdb, statement.ljust(most + 1)).assert_fails(1, f"more than {most} bytes")


@pytest.mark.parametrize("times", [1, 3])
def test_a_long_line_of_chat_never_runs_without_its_end(askdb, times):
    most = limit("a statement")
    line = "/sql SELECT count(*) FROM orders".ljust(most * times) + "WHERE 0\n"
    askdb("chat", stdin=line).assert_fails(1, f"more than {most} bytes")


def test_nesting(askdb, postgres):
    most, on = limit("nested brackets"), ("--db", postgres.create().url)
    assert rows(askdb, f"SELECT {'(' * most}1{')' * most}", *on) == [[1]]
    deeper = f"SELECT {'(' * most}(1){')' * most}"
    run(askdb, deeper, *on).assert_fails(1, f"nested more than {most} deep")
    most = limit("a chain of operators")
    near = most * 99 // 100
    assert rows(askdb, "SELECT 0" + "+1" * near, *on) == [[near]]
    for flags in (on, ()):
        run(askdb, "SELECT 0" + "+1" * (most + 1), *flags).assert_fails(1, str(most))


def test_views_on_views(askdb):
    """The outermost sorts first, so askdb has to follow it all the way down."""

    def read_through(depth):
        script = "".join(
            f"CREATE VIEW v{n:03} AS SELECT n FROM v{n + 1:03};" for n in range(1, depth)
        )
        script += f"CREATE TABLE v{depth:03} (n, password);"
        return run(
            askdb, "SELECT n FROM v001", "--db", make_database(askdb.folder / str(depth), script)
        )

    most = limit("views on views, with their table")
    assert read_through(most).status == 0
    read_through(most + 1).assert_fails(1, f"more than {most} deep")


def assert_cut(outcome, count, setting):
    query = outcome.json["query"]
    assert (len(query["rows"]), query["truncated"]) == (count, setting is not None)
    assert all(setting in warning["message"] for warning in query["warnings"])


def test_rows(askdb):
    most = limit("rows of a result")
    assert_cut(run(askdb, f"{ENDLESS} SELECT i FROM n LIMIT {most}"), most, None)
    assert_cut(run(askdb, f"{ENDLESS} SELECT i FROM n"), most, "max_rows")


@pytest.mark.plain_build
def test_bytes_of_a_result_and_of_a_value(askdb):
    size = limit("a result") // 2 - 24
    two = "SELECT printf('%.*c', {}, 'x') UNION ALL SELECT printf('%.*c', {}, 'y')"
    assert_cut(run(askdb, two.format(size, size)), 2, None)
    assert_cut(run(askdb, two.format(size, size + 1)), 1, "max_result_bytes")
    most = limit("a value inside SQLite")
    assert rows(askdb, f"SELECT length(zeroblob({most}))") == [[most]]
    run(askdb, f"SELECT length(zeroblob({most + 1}))").assert_fails(1, f"longer than {most}")


def test_columns_that_are_followed(askdb, tmp_path):
    """SQLite itself takes fewer, so its error shows that the guard let the statement pass."""
    names = ", ".join(f"c{n}" for n in range(1000))
    script = f"CREATE TABLE wide ({names}); CREATE TABLE one (a); CREATE TABLE users (password);"
    askdb.env["ASKDB_DB"] = str(make_database(tmp_path / "wide.db", script))
    stars = "wide.*, " * (
        limit("columns of one `SELECT`, where some table has hidden ones") // 1000
    )
    run(askdb, f"SELECT {stars[:-2]} FROM wide, one, users").assert_fails(1, "too many columns")
    run(askdb, f"SELECT {stars}one.* FROM wide, one, users").assert_fails(1, "so large a statement")


def test_edits_that_are_refused(askdb, model):
    def status_after(count):
        model.script(runs("SELECT 1"), says("Here it is."))
        replies = "e\nDELETE FROM orders\n" * count + "e\nSELECT 2\n"
        return askdb("ask", "--approve", "--json", "Go on", stdin=replies).json["status"]

    most = limit("edits of one statement that the guard refuses")
    assert (status_after(most - 1), status_after(most)) == ("answered", "declined")
