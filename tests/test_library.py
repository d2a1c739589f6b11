"""The C library: its test programs, its example, its exports and its installation."""

import os
import re
import subprocess

import pytest

from tests.support.model import answers_after, calls, runs, says
from tests.support.program import ENDLESS, ROOT, Program

HEADER = (ROOT / "include/askdb.h").read_text()


def output_of(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def run_test_program(askdb, path, *arguments):
    askdb.path = path
    outcome = askdb(*arguments)
    assert outcome.status == 0, outcome
    assert re.search(r"^ok 1 ", outcome.out, re.MULTILINE)


@pytest.mark.parametrize("name", ["sql", "stream", "dotenv", "json", "guard", "metrics"])
def test_parser_properties(askdb, build, name):
    run_test_program(askdb, build / f"tests/{name}_properties")


@pytest.mark.threads
@pytest.mark.parametrize(
    ("case", "steps"),
    [
        ("results", [says("unused")]),
        ("tool", [calls("rate", {}), calls("rate", {"currency": "XXX"})]),
        ("bad-tools", [says("unused")]),
        ("cancel-from-handler", [runs("SELECT 1")]),
        ("cancel-from-thread", [runs(ENDLESS + "SELECT max(i) FROM n")]),
        ("threads", [answers_after("SELECT count(*) FROM customers", "400.")]),
    ],
)
def test_public_interface(askdb, model, build, case, steps):
    if case == "tool":
        steps = [*steps, calls("rate", {"currency": "EUR"}), says("It is 1.1.")]
    model.script(*steps)
    run_test_program(askdb, build / "tests/library", "-p", f"/library/{case}")


def check_example(askdb, model):
    model.script(calls("fiscal_year", {}), runs("SELECT 1"), says("One."))
    outcome = askdb("How many this fiscal year?")
    assert (outcome.status, outcome.out) == (0, "SELECT 1\n(1 rows)\nOne.\n")
    assert model.last_told(1) == "On 1 April."


def test_the_example(askdb, model, build):
    askdb.path = build / "tests/example"
    check_example(askdb, model)


@pytest.mark.plain_build
def test_an_installed_copy_runs_and_can_be_built_against(askdb, model, build, tmp_path):
    output_of("meson", "install", "-C", build, "--no-rebuild", "--destdir", tmp_path / "root")
    (package,) = tmp_path.rglob("askdb.pc")
    (program,) = tmp_path.rglob("bin/askdb")
    assert Program(program, tmp_path)("tables", "--db", "demo").status == 0
    env = os.environ | {
        "PKG_CONFIG_PATH": str(package.parent),
        "PKG_CONFIG_SYSROOT_DIR": str(tmp_path / "root"),
    }
    flags = output_of("pkg-config", "--cflags", "--libs", "askdb", env=env).split()
    askdb.path = tmp_path / "ask"
    output_of(
        "cc", "-std=c99", "-Wpedantic", "-Werror", ROOT / "examples/ask.c", *flags, "-o", askdb.path
    )
    askdb.env["LD_LIBRARY_PATH"] = str(package.parents[1])
    check_example(askdb, model)


@pytest.mark.plain_build
def test_the_library_exports_exactly_its_header(build):
    exported = output_of("nm", "--dynamic", "--defined-only", build / "libaskdb.so")
    assert set(re.findall(r" T (\w+)", exported)) == set(re.findall(r"\b(askdb_\w+)\(", HEADER))
