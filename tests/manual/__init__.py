import pytest

pytest.register_assert_rewrite("tests.manual.not_run", "tests.manual.pages", "tests.manual.reader")
