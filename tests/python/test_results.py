"""The Python binding: values, DataFrames and notebooks."""

import json
from html.parser import HTMLParser

import pytest

from tests.support.model import answers_after
from tests.support.program import make_database

pytestmark = pytest.mark.plain_build

MARKUP = "<img src=x onerror=alert(1)> $a$ &amp; **b**"


def test_values_keep_their_type_and_every_digit(python, postgres):
    python.env["ASKDB_DB"] = postgres.create().url
    python.run(r"""
        from decimal import Decimal
        def check(database, sql, *expected):
            assert repr(database.sql(sql).rows) == repr([expected]), database.sql(sql).rows
        check(askdb.connect("demo"), "SELECT 9007199254740993, 0.1 + 0.2, 9e999, x'00ff', x'', "
              "'Türkiye', '', NULL", 2**53 + 1, 0.1 + 0.2, float("inf"), b"\0\xff", b"",
              "Türkiye", "", None)
        check(askdb.connect(), r"SELECT 19.90, 'NaN'::numeric, true, false, '\x00ff'::bytea, "
              "DATE '2026-01-02'", Decimal("19.90"), Decimal("NaN"), True, False, b"\0\xff",
              "2026-01-02")
    """)


def test_a_data_frame(python):
    python.run("""
        import pandas
        shop = askdb.connect(max_rows=2)
        frame = shop.sql("SELECT 9007199254740993 AS n, 1.5 AS n, 'a' AS t, 9007199254740993 AS m "
                         "UNION ALL SELECT NULL, NULL, NULL, 0.5").to_pandas()
        assert list(frame.columns) == ["n", "n", "t", "m"]
        assert [str(kind) for kind in frame.dtypes[:2]] == ["Int64", "float64"]
        assert int(frame.iloc[0, 0]) == int(frame.iloc[0, 3]) == 2**53 + 1
        assert frame.iloc[1, :3].isna().all()
        assert shop.sql("SELECT id, name FROM products WHERE 0").to_pandas().shape == (0, 2)
        cut = failure(shop.sql("SELECT id FROM products").to_pandas)
        assert isinstance(cut, UserWarning) and "cut after 2 rows" in str(cut)
    """)


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, text):
        self.texts.append(text)


def test_a_notebook_gets_the_table_and_the_chart_with_text_as_text(python, model, tmp_path):
    make_database(
        tmp_path / "odd.db",
        f"""CREATE TABLE t (name, n);
            INSERT INTO t VALUES ('{MARKUP}', 3), ('red' || char(27) || '[31m', 2), ('c', 1)""",
    )
    sql = 'SELECT name AS "<script>", n FROM t ORDER BY n DESC'
    model.script(answers_after(sql, "It is <b>that</b> one."))
    printed = python.run("""
        import json
        from IPython.core.interactiveshell import InteractiveShell
        from IPython.utils.capture import capture_output
        from traitlets.config import Config
        shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}),
                                          ipython_dir=".")
        shell.user_ns["answer"] = askdb.connect("odd.db").ask("Which name has the most?")
        with capture_output() as captured:
            shell.run_cell("answer").raise_error()
        print(json.dumps([output.data for output in captured.outputs]))
    """)
    table, chart = json.loads(printed)
    page = Page(table["text/html"])
    assert page.tags == {"div", "pre", "table", "thead", "tbody", "tr", "th", "td", "p"}
    assert {sql, "<script>", MARKUP, "It is <b>that</b> one."} <= set(page.texts)
    assert "mathjax_ignore" in table["text/html"]
    assert "red\\x1b[31m" in table["text/plain"]
    assert chart["application/vnd.vegalite.v5+json"]["data"]["values"][0]["n"] == 3


def test_a_long_result_shows_its_start_and_says_so(python):
    printed = python.run('print(askdb.connect(max_rows=60).sql("SELECT id FROM orders"))')
    assert "(the first 50 of 60 rows)" in printed
    assert "cut after 60 rows" in printed
