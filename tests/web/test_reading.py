"""Reading an answer, checking it, and taking it away."""

import csv
import io
import re
from xml.etree import ElementTree

from playwright.sync_api import expect

from tests.support.browser import PHONE
from tests.support.model import answers_after, call, runs, says, stream
from tests.support.program import make_database
from tests.support.serving import Served
from tests.web.conftest import COUNTRIES, QUESTION

SALES = "SELECT region, amount FROM sales ORDER BY region"
SHOP = """
CREATE TABLE sales (region TEXT, amount INTEGER);
INSERT INTO sales VALUES ('East', 10), ('North', 30), ('West', 60);
"""


def lit_cells(person):
    return person.turn.get_by_role("gridcell", selected=True)


def test_a_figure_lights_its_cells_by_mouse_and_by_keyboard(person, model):
    prose = "😀 Germany has 87 customers, which is 31.3% of the total. France has 999."
    model.script(answers_after(COUNTRIES, prose))
    person.ask(QUESTION)
    source = person.turn.get_by_role("note", name="Source of the figure")
    parts = ["[data-prose]", "svg.marks", "[role=grid]", "pre"]
    in_order = person.turn.locator(", ".join(parts))
    expect(in_order).to_have_text(
        [prose[:-16], re.compile("Brazil"), re.compile("103"), re.compile("^SELECT")]
    )
    expect(person.turn.locator("pre .text-keyword").first).to_have_text("SELECT")
    person.sees("Part of the answer was withheld")

    person.turn.get_by_role("columnheader", name="country").click()
    person.button("87").hover()
    expect(lit_cells(person)).to_have_text(["87"])
    expect(source).to_contain_text("Read from “customers” for Germany")
    person.question.hover()
    expect(lit_cells(person)).to_have_count(0)

    person.button("87").focus()
    person.page.keyboard.press("Tab")
    expect(source).to_contain_text("87 / 278 × 100 = 31.29")
    expect(lit_cells(person)).to_have_count(4)
    person.page.keyboard.press("Enter")
    person.question.focus()
    expect(lit_cells(person)).to_have_count(4)
    person.check_accessibility()


def test_each_result_has_its_chart_warnings_and_sql_unless_hidden(askdb, model, open_tab):
    statements = {"Countries": COUNTRIES, "Everyone": "SELECT * FROM customers"}
    parts = (
        call("execute_sql", {"sql": sql, "intent": intent}, index)
        for index, (intent, sql) in enumerate(statements.items())
    )
    model.script(stream(*parts, finish="tool_calls"), says("Germany has 87 customers."))
    (askdb.folder / "askdb.yaml").write_text(
        "show_sql: false\nhide_columns: [email]\nmax_rows: 5\n"
    )
    with Served(askdb) as served:
        person = open_tab().enter(served)
        person.ask("Where are our customers, and who are they?")
        countries, everyone = (person.turn.get_by_role("region", name=name) for name in statements)
        expect(countries.locator("svg.marks")).to_contain_text("Germany")
        expect(everyone).to_contain_text(
            re.compile("first 5 rows.*Not all rows.*Hidden columns.*email")
        )
        person.button("87").hover()
        expect(lit_cells(person)).to_have_text(["87"])

        person.turn.locator("summary").first.click()
        expect(person.turn).not_to_contain_text("SELECT")
        person.page.get_by_role("button", name="Settings").click()
        person.dialog.get_by_label("Shown").check()
        person.page.reload()
        expect(everyone).to_contain_text("SELECT")


def test_sql_is_edited_an_answer_is_run_again_and_verified(askdb, model, open_tab):
    shop = make_database(askdb.folder / "shop.db", SHOP)
    model.script(answers_after(SALES, "West leads."))
    with Served(askdb, "--db", shop) as served:
        person = open_tab().enter(served)
        person.ask("What are the sales by region?")
        person.press("Edit SQL")
        person.fill("SQL", "DROP TABLE sales")
        person.press("Run")
        expect(person.turn.get_by_role("alert")).to_contain_text("DROP")
        person.fill("SQL", "SELECT region, amount * 2 AS twice FROM sales")
        person.page.reload()
        person.page.get_by_label("SQL", exact=True).press("Control+Enter")
        edited = person.turn.get_by_role("region", name="Result of your edit")
        expect(person.cells(2, edited)).to_have_text(["20", "60", "120"])
        edited.get_by_label("Chart type").select_option("pie")
        expect(edited.get_by_role("img", name="Pie chart of twice")).to_be_visible()
        assert [line["outcome"] for line in served.log if "sql" in line] == [
            "ran",
            "refused",
            "ran",
        ]
        person.press("Discard edit")

        person.press("Re-run and compare")
        person.sees("Nothing has changed")
        make_database(
            shop,
            "UPDATE sales SET amount = 61 WHERE amount = 60; DELETE FROM sales WHERE amount = 10",
        )
        person.press("Re-run and compare")
        changes = person.turn.get_by_role("region", name="What changed")
        expect(changes).to_contain_text("1 row changed, 1 row removed")
        expect(person.cells(3, changes)).to_have_text(["60", "61", "10"])
        person.check_accessibility()
        assert len(model.requests) == 2

        model.script(answers_after("SELECT count(*) AS n FROM sales", "A few."))
        person.ask("How many sales?")
        person.page.get_by_role("button", name="Mark as verified").first.click()
        person.press("Save as verified")
        person.sees("Saved as verified")
        assert SALES in (askdb.folder / "metrics.yaml").read_text()


def test_the_table_is_sorted_copied_and_saved_safely(person, model):
    rows = """('=1+1', 10, 2024), ('b,"c"', NULL, 2025), ('项目 10', -9.5, 2023),
              ('项目 9', 9007199254740993, 2022), ('', 1234.5, 2021)"""
    model.script(
        answers_after(
            f"""WITH t("@name", amount, year) AS (VALUES {rows}) SELECT * FROM t""", "See."
        )
    )
    person.ask("List them, without a chart")
    expect(person.cells(3).first).to_have_text("2024")
    amount = person.turn.get_by_role("columnheader", name="amount")
    ascending = ["-9.5", "10.0", "1,234.5", "9007199254740993"]
    amount.click()
    expect(person.cells(2)).to_have_text([*ascending, "null"])
    person.page.keyboard.press("Enter")
    expect(amount).to_have_attribute("aria-sort", "descending")
    expect(person.cells(2)).to_have_text([*reversed(ascending), "null"])

    expected = [
        ["'@name", "amount", "year"],
        ["项目 9", "9007199254740993", "2022"],
        ["", "1234.5", "2021"],
        ["'=1+1", "10", "2024"],
        ["项目 10", "-9.5", "2023"],
        ['b,"c"', "", "2025"],
    ]
    saved = person.download("Download CSV").decode()
    assert saved[0] == "\ufeff"
    assert list(csv.reader(io.StringIO(saved[1:]))) == expected
    person.press("Copy the table")
    person.sees("Copied")
    assert list(csv.reader(io.StringIO(person.clipboard()), delimiter="\t")) == expected


def test_a_large_table_draws_only_what_shows_and_reaches_every_cell(person, model):
    names = [f"c{n}_id" if n != 30 else "weight" for n in range(50)]
    columns = ", ".join(f"id * 100 + {n} AS {name}" for n, name in enumerate(names))
    sql = f"SELECT {columns} FROM orders ORDER BY id LIMIT 1000"
    model.script(answers_after(sql, "One weight is 1,830."))
    person.ask("List them, without a chart")
    person.button("1,830").hover()
    expect(lit_cells(person)).to_have_text(["1,830"])
    expect(lit_cells(person)).to_be_in_viewport(ratio=0.9)
    assert person.turn.get_by_role("gridcell").count() < 500

    grid = person.turn.get_by_role("grid")
    for key in ("Control+Home", "ArrowDown", "End"):
        grid.press(key)
    expect(grid.get_by_role("gridcell", name="149", exact=True)).to_be_in_viewport(ratio=0.9)
    expect(person.turn.get_by_role("note", name="Whole value")).to_contain_text("c49_id149")
    person.check_accessibility()


def test_a_table_is_as_tall_as_the_chart_beside_it(person, model):
    sql = "SELECT name, price FROM products ORDER BY price DESC"
    model.script(answers_after(sql, "Here they are."))
    person.ask("What do the products cost?")
    expect(person.turn.locator("svg.marks")).to_be_visible()
    person.turn.locator("svg.marks").scroll_into_view_if_needed()
    expect(person.turn.get_by_role("row").nth(13)).to_be_in_viewport()


def test_the_chart_changes_its_type_and_is_saved(person, served):
    person.ask(QUESTION)
    person.turn.locator(".mark-rect path").nth(1).hover()
    expect(person.page.get_by_role("tooltip")).to_contain_text(re.compile("Germany.*87"))
    kind = person.turn.get_by_label("Chart type")
    kind.select_option("pie")
    expect(person.turn.locator(".mark-arc path")).to_have_count(4)
    assert person.download("Save as PNG").startswith(b"\x89PNG")
    picture = person.download("Save as SVG")
    assert b"mark-arc" in picture
    assert "Germany" in ElementTree.fromstring(picture).itertext()
    kind.select_option("No chart")
    expect(person.turn.locator("svg.marks")).to_have_count(0)
    assert len([line for line in served.log if "sql" in line]) == 1


def test_a_phone_in_the_dark(served, model, open_tab):
    model.script(
        runs("SELECT zzz"), runs(COUNTRIES.replace("4", "5")), says("Germany has 87 customers.")
    )
    person = open_tab(color_scheme="dark", **PHONE).enter(served)
    page = person.page
    person.ask("Which countries have the most customers? " + "x" * 200)
    person.turn.locator("summary").first.tap()
    expect(person.turn.locator("svg.marks")).to_contain_text(re.compile("Germany.*France.*Brazil"))
    expect(page.locator("body")).to_have_css("background-color", "rgb(21, 24, 23)")
    person.check_accessibility()
    person.button("87").tap()
    expect(lit_cells(person)).to_be_in_viewport()
    for box in ("html", "[data-scroller]"):
        expect(page.locator(box)).to_have_js_property("scrollWidth", PHONE["viewport"]["width"])

    person.button("Open the history").tap()
    page.get_by_role("button", name="Settings").tap()
    person.check_accessibility()
    person.dialog.get_by_label("Light").check()
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(251, 250, 248)")
