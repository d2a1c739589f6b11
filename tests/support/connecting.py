"""For the tests of how each engine is reached: credentials, their files, and certificates."""

import subprocess


def runner(askdb, usual_statement):
    """Runs a statement at a URL, and sees that no password shows."""

    def run(url, statement=usual_statement, **env):
        outcome = askdb("sql", "--json", "--db", url, statement, env=env)
        assert "SECRET" not in outcome.out + outcome.err
        return outcome

    return run


def row(outcome):
    assert outcome.status == 0, outcome.err
    return outcome.json["query"]["rows"][0]


def write_private(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o600)
    return str(path)


def certify(folder, name, *options):
    command = ["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"]
    command += ["-noenc", "-subj", f"/CN={name}", "-keyout", f"{name}.key", "-out", f"{name}.crt"]
    subprocess.run([*command, *options], cwd=folder, check=True, capture_output=True)
