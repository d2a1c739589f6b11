# What your business means by its words. askdb reads ./metrics.yaml by itself.
# Remove the "# " before what you need, change it to fit, then run: askdb check

# A question that names a metric gets its definition, and the answer cites it.
# A caution is a rival reading: askdb asks which is meant, unless the question says.
metrics:
#   - name: new_customers
#     aliases: [new users, new buyers]
#     definition: Customers who signed up in the period.
#     caution: Marketing counts by the date of the first order instead.
#     tables: [customers, orders]
#     sql_hint: COUNT(*) FROM customers WHERE signed_up_on BETWEEN ... AND ...

# Rules go with every question.
rules:
#   - Amounts are in US dollars.

# Joins that have no foreign key.
joins:
#   - from: orders.customer_id
#     to: customers.id

# These questions are answered by their SQL, with no model. In chat, /verify adds one.
verified_queries:
#   - question: How many orders are there?
#     sql: SELECT COUNT(*) AS orders FROM orders

# What a table or a column holds, where its name does not say.
tables:
