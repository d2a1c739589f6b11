"""Bars and lines in the terminal."""

from tests.support.model import runs, says
from tests.support.terminal import Terminal
from tests.support.values import values


def screen(askdb, model, sql):
    model.script(runs(sql), says("Here."))
    with Terminal(askdb, "ask", "What?", columns=60) as terminal:
        terminal.finish()
        return terminal.text


def test_bars_on_a_terminal(askdb, model):
    text = screen(askdb, model, values(["k", "n"], ("龙井", 40), ("a\x1b[2J", 20), ("loss", -10)))
    wide, escaped, loss = text.partition("n by k\n")[2].split("\n")[:3]
    assert wide.count("█") // 2 == escaped.count("█") > loss.count("░") > 0
    assert wide.index("█") + len("龙井") == escaped.index("█")
    assert text.startswith("SELECT")


def test_a_line_on_a_terminal(askdb, model):
    sql = values(["month", "n"], ("2025-01", 1), ("2025-02", 5), ("2025-03", 9))
    top, *_, bottom, axis = screen(askdb, model, sql).partition("n by month\n")[2].split("\n")[:9]
    assert (top[:4], bottom[:3]) == ("9 | ", "1 |")
    assert len(top) > 50 > len(bottom) > 3
    assert axis.split() == ["2025-01", "2025-03"]
