from tests.support.program import Program


def test_url_properties(build, tmp_path):
    outcome = Program(build / "tests/url_properties", tmp_path)()
    assert (outcome.status, outcome.out.count("\nok ")) == (0, 2), outcome
