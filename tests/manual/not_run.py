"""The manual's commands that the tests do not run: why not, and what is checked instead.

A command that is neither here nor one that `Reader` runs fails its page's test.
"""

import re
import shutil
import subprocess
import sys
from functools import cache

from tests.manual.pages import commands_in, is_assignment, read, words_of
from tests.support.program import ROOT


def flags_in(words):
    return {word.partition("=")[0] for word in words if re.match(r"--?[a-z]", word)}


def has_word(text, word):
    return re.search(rf"(?<![\w-]){re.escape(word)}(?![\w-])", text) is not None


def assert_all_in(text, words):
    assert [word for word in words if not has_word(text, word)] == []


@cache
def help_of(*command):
    return subprocess.run([*command, "--help"], capture_output=True, text=True, check=True).stdout


@cache
def sources(*patterns):
    return "".join(path.read_text() for pattern in patterns for path in ROOT.glob(pattern))


def check_make(words):
    for word in words[1:]:
        if is_assignment(word):
            assert_all_in(sources("Makefile", "scripts/*.sh"), [word.partition("=")[0]])
        else:
            assert re.search(rf"^{re.escape(word)}:", read("Makefile"), re.MULTILINE), word


def check_pip(words):
    assert words[1] in ("install", "wheel")
    if flags_in(words):
        assert_all_in(help_of(sys.executable, "-m", "pip", words[1]), flags_in(words))
    for extra in re.findall(r"askdb\[(\w+)\]", " ".join(words)):
        assert f"\n{extra} = [" in read("pyproject.toml")


def check_apt(words):
    """`make test` has installed all that askdb needs, so on Debian dpkg knows each name."""
    packages = [word for word in words[3:] if not word.endswith(".deb")]
    if packages and shutil.which("dpkg-query") and "bookworm" in read("/etc/os-release"):
        subprocess.run(["dpkg-query", "--show", *packages], capture_output=True, check=True)


def check_script(words):
    assert_all_in(read(words[0]), [word for word in words[1:] if re.fullmatch(r"[a-z-]+", word)])


def check_benchmark(words):
    assert (ROOT / f"{words[2].replace('.', '/')}.py").exists() or (
        ROOT / words[2].replace(".", "/") / "__main__.py"
    ).exists()
    assert_all_in(sources("bench/**/*.py"), flags_in(words[3:]))


def check_built_program(words):
    built = [word.rpartition("/")[2] for word in words if re.match(r"(build[\w-]*|bench)/", word)]
    assert_all_in(sources("bench/**/meson.build", "tests/**/meson.build"), built)


def check_pytest(words):
    own_flags = read("tests/conftest.py")
    assert_all_in(help_of(sys.executable, "-m", "pytest") + own_flags, flags_in(words))
    assert all((ROOT / word).exists() for word in words if word.startswith("tests/"))


# How a command starts, why it is not run, and its check.
COMMANDS = [
    (r"make\b", "it builds, installs or runs these very tests", check_make),
    (r"pip ", "it compiles askdb again", check_pip),
    (r"sudo apt-get install ", "it changes the system", check_apt),
    (r"scripts/\S+\.sh\b", "it changes the system, or runs for long", check_script),
    (r"(\.venv/bin/python|python3) -m bench\.", "a benchmark runs for minutes", check_benchmark),
    (r"ninja |build[\w-]*/(bench|tests)/", "likewise", check_built_program),
    (r"\.venv/bin/pytest\b", "it runs these very tests", check_pytest),
]


def check_command(words):
    """False for a command that is not one of these."""
    for start, _reason, check in COMMANDS:
        if re.match(start, " ".join(words)):
            check(words)
            return True
    return False


def check_containers(script):
    """There is no container engine. The script must set all that the compose file insists on."""
    subprocess.run(["bash", "-n"], input=script, text=True, check=True)
    assert_all_in(script, re.findall(r"\$\{(\w+):\?", read("packaging/compose.yaml")))
    assert words_of(list(commands_in(script))[-1]) == ["docker", "compose", "up", "--build"]


def check_grants(script, program):
    """`doctor` prints them, and tests/engines/ runs what it prints, but for another database."""
    source = program.read_bytes()
    for phrase in re.findall(r"[A-Z]{2,}(?: [A-Z]{2,})?|\w+_\w+", script):
        assert phrase.encode() in source, phrase
