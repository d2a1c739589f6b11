"""The Debian package, unpacked and run."""

import shutil
import subprocess

import pytest

from tests.support.model import answers_after
from tests.support.program import ROOT

pytestmark = pytest.mark.plain_build


def test_the_package_names_its_libraries_and_answers(askdb, model, build, tmp_path):
    if not shutil.which("dpkg-shlibdeps"):
        pytest.skip("dpkg-dev is not installed")
    script = ROOT / "scripts/make-deb.sh"
    package = subprocess.check_output([script, build, tmp_path], text=True).strip()
    depends = subprocess.check_output(["dpkg-deb", "--field", package, "Depends"], text=True)
    names = {dependency.split()[0] for dependency in depends.split(",")}
    assert {"libc6", "libsqlite3-0", "libpq5", "libedit2", "ca-certificates"} <= names
    assert not [name for name in names if name.endswith("-dev") or name == "askdb"]

    subprocess.run(["dpkg-deb", "--extract", package, tmp_path / "root"], check=True)
    usr = tmp_path / "root/usr"
    for path in "include/askdb.h", "share/man/man1/askdb.1.gz", "share/zsh/vendor-completions":
        assert (usr / path).exists()
    assert "prefix=/usr\n" in next(usr.rglob("askdb.pc")).read_text()
    assert next(usr.rglob("libaskdb.so")).exists()
    model.script(answers_after("SELECT count(*) FROM products", "Done."))
    askdb.path = usr / "bin/askdb"
    assert askdb("--json", "How many products?").json["answer"] == "Done."
