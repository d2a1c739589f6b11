"""The demo shop has the traps that it promises, and is otherwise consistent."""

import pytest


@pytest.mark.parametrize(
    "claim",
    [
        "SELECT count(DISTINCT strftime('%Y-%m', ordered_at)) = 24 FROM orders",
        "SELECT count(*) > 50 FROM orders WHERE status = 'cancelled' AND total > 0",
        "SELECT count(*) > count(country) AND count(*) > count(email) FROM customers",
        "SELECT count(*) > 50 FROM customers WHERE name GLOB '*[^ -~]*'",
        "SELECT count(*) > 20 FROM customers WHERE id NOT IN (SELECT customer_id FROM orders)",
        """SELECT count(*) > 100 FROM customers c WHERE strftime('%Y-%m', signed_up_on) <
           (SELECT strftime('%Y-%m', min(ordered_at)) FROM orders WHERE customer_id = c.id)""",
        """SELECT count(*) = 0 FROM orders JOIN customers c ON c.id = customer_id
           WHERE ordered_at < signed_up_on""",
        "SELECT count(*) > count(DISTINCT order_id) FROM refunds",
        """SELECT count(*) = 0 FROM orders o
           WHERE total < (SELECT sum(amount) FROM refunds WHERE order_id = o.id)""",
        "SELECT count(*) = 0 FROM pragma_foreign_key_check",
    ],
)
def test_claims(askdb, claim):
    assert askdb("sql", "--db", "demo", "--json", claim).json["query"]["rows"] == [[1]]
