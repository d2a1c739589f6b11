"""The man page and the completions, as they are installed, in the programs that read them."""

import re
import shutil
import subprocess

import pytest

from tests.support.program import Program
from tests.support.surface import read_help
from tests.support.terminal import Terminal

pytestmark = pytest.mark.plain_build

# What is typed, and what one tab makes of it.
COMPLETIONS = [
    ("askdb ev", "askdb eval"),
    ("askdb --db demo ta", "askdb --db demo tables"),
    ("askdb --db de", "askdb --db demo"),
    ("askdb --db sh", "askdb --db shop.db"),
    ("askdb --mode=di", "askdb --mode=direct"),
    ("askdb --prov", "askdb --provider"),
    ("askdb eval --conc", "askdb eval --concurrency"),
    ("askdb eval --scoring sp", "askdb eval --scoring spider"),
    ("askdb eval --db-dir s", "askdb eval --db-dir sets/"),
    ("askdb history cl", "askdb history clear"),
    ("askdb replay sh", "askdb replay shop.db"),
    ("askdb sql --concu", "askdb sql --concu"),
    ("askdb --max-rows sho", "askdb --max-rows sho"),
]


def output_of(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=True, **options)
    assert done.stderr == ""
    return done.stdout


@pytest.fixture(scope="module")
def share(build, tmp_path_factory):
    root = tmp_path_factory.mktemp("root")
    output_of("meson", "install", "-C", build, "--no-rebuild", "--destdir", root)
    return next(root.rglob("share"))


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "shop.db").touch()
    (tmp_path / "sets").mkdir()
    return tmp_path


def test_the_man_page_is_clean_and_has_all_of_the_help(askdb, share):
    page = output_of("groff", "-man", "-ww", "-Tascii", "-P-cbou", share / "man/man1/askdb.1")
    commands, flags = read_help(askdb)
    terms = set(re.findall(r"^ {7}(?:-\w, )?([a-z-]+)", page, re.MULTILINE))
    assert {*commands, *(flag for flag in flags if flag.startswith("--"))} <= terms
    assert "@" not in page
    assert 'askdb --db demo "How many orders were cancelled?"' in page


@pytest.mark.parametrize(
    ("shell", "arguments", "set_up"),
    [
        ("bash", ["--norc"], "source {}/bash-completion/completions/askdb.bash"),
        ("zsh", ["-f"], "fpath+=({}/zsh/site-functions); autoload compinit; compinit -D -u"),
    ],
)
def test_completions_at_a_prompt(share, folder, shell, arguments, set_up):
    program = Program(shutil.which(shell), folder)
    with Terminal(program, *arguments, columns=300, env={"PS1": "> "}) as terminal:
        terminal.type(f'{set_up.format(share)}; askdb() {{ echo "[askdb $*]"; }}\n')
        for count, (typed, _) in enumerate(COMPLETIONS, 1):
            terminal.type(f"{typed}\t$NOTHING\n")
            terminal.wait(lambda count=count: terminal.text.count("\n[askdb") == count)
        found = re.findall(r"^\[(.*?)=?\]", terminal.text, re.MULTILINE)
    assert found == [whole for _, whole in COMPLETIONS]


def test_completions_in_fish(share, folder):
    script = f"source {share}/fish/vendor_completions.d/askdb.fish"
    script += "".join(f"; complete -C '{typed}'; echo ---" for typed, _ in COMPLETIONS)
    menus = output_of("fish", "--no-config", "-c", script, cwd=folder).split("---\n")
    for (typed, whole), menu in zip(COMPLETIONS, menus, strict=False):
        offered = [line.split("\t")[0] for line in menu.splitlines()]
        assert offered[:1] == ([] if typed == whole else [whole.split()[-1]]), typed


def test_the_bash_script_passes_shellcheck(share):
    if shutil.which("shellcheck") is None:
        pytest.skip("ShellCheck is not installed")
    assert output_of("shellcheck", share / "bash-completion/completions/askdb.bash") == ""
