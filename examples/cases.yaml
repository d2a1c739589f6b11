# Cases for the demo shop, of every kind. docs/evaluation.md describes the format. The questions and
# their gold queries are model-labelled. Try:
#   askdb eval --db demo --metrics examples/metrics.yaml --cases examples/cases.yaml

cases:
  - id: cancelled
    question: How many orders were cancelled?
    expected_sql: SELECT COUNT(*) FROM orders WHERE status = 'cancelled'
    tags: [english]

  - id: cancelled_zh
    question: 有多少订单被取消了？
    expected_sql: SELECT COUNT(*) FROM orders WHERE status = 'cancelled'
    tags: [chinese]

  - id: dearest
    question: Name the 3 most expensive products, the most expensive first, with their prices.
    expected_sql: SELECT name, price FROM products ORDER BY price DESC LIMIT 3
    tags: [english, ranking]

  - id: categories_zh
    question: 每个类别有多少种商品？
    expected_sql: SELECT category, COUNT(*) FROM products GROUP BY category
    tags: [chinese]

  - id: no_channel
    question: How many orders have no known channel?
    expected_sql: SELECT COUNT(*) FROM orders WHERE channel IS NULL
    tags: [english, trap]
    notes: An unknown channel is NULL.

  - id: march
    question: How many orders, of any status, were placed from 1 March to 31 March 2026?
    expected_sql: >
      SELECT COUNT(*) FROM orders WHERE ordered_at >= '2026-03-01' AND ordered_at < '2026-04-01'
    tags: [english, trap]
    notes: BETWEEN would drop the last day.

  - id: order_value
    kind: metric
    question: What is the average order value?
    expected_sql: &order_value
      - SELECT AVG(total) FROM orders WHERE status <> 'cancelled'
      - SELECT ROUND(AVG(total), 2) FROM orders WHERE status <> 'cancelled'
    expected_metrics: [average_order_value]
    tags: [english]

  - id: order_value_zh
    kind: metric
    question: 客单价是多少？
    expected_sql: *order_value
    expected_metrics: [average_order_value]
    tags: [chinese]

  - id: repeat_customers
    kind: metric
    question: How many repeat customers do we have?
    expected_sql: |
      SELECT COUNT(*) FROM (
        SELECT customer_id FROM orders WHERE status <> 'cancelled'
        GROUP BY customer_id HAVING COUNT(*) >= 2
      )
    expected_metrics: [repeat_customers]
    tags: [english]

  - id: refunded_orders
    kind: multistep
    question: What do the orders that have a refund add up to, counting each order once?
    expected_sql: SELECT SUM(total) FROM orders WHERE id IN (SELECT order_id FROM refunds)
    tags: [english, trap]
    notes: A join would count twice the orders that were refunded twice.

  - id: top_country
    kind: multistep
    question: How many orders, of any status, came from the country that has the most customers?
    expected_sql: |
      SELECT COUNT(*) FROM orders JOIN customers ON customers.id = customer_id
      WHERE country = (
        SELECT country FROM customers WHERE country IS NOT NULL
        GROUP BY country ORDER BY COUNT(*) DESC LIMIT 1
      )
    tags: [english]

  - id: never_ordered_zh
    kind: multistep
    question: 有多少客户从未下过单？
    expected_sql: SELECT COUNT(*) FROM customers WHERE id NOT IN (SELECT customer_id FROM orders)
    tags: [chinese]

  - id: new_customers
    kind: clarify
    question: How many new customers did we get in May 2026?
    expected_metrics: [new_customers]
    tags: [english]

  - id: best_sellers_zh
    kind: clarify
    question: 哪些是畅销商品？
    expected_metrics: [best_sellers]
    tags: [chinese]

  - id: new_by_first_order
    kind: no_clarify
    question: How many new customers did we get in May 2026, by the date of their first order?
    expected_sql: |
      SELECT COUNT(*) FROM (SELECT MIN(ordered_at) AS first FROM orders GROUP BY customer_id)
      WHERE first >= '2026-05-01' AND first < '2026-06-01'
    expected_metrics: [new_customers]
    tags: [english]

  - id: new_by_sign_up_zh
    kind: no_clarify
    question: 按注册日期统计，2026年5月有多少新客户？
    expected_sql: >
      SELECT COUNT(*) FROM customers WHERE signed_up_on BETWEEN '2026-05-01' AND '2026-05-31'
    expected_metrics: [new_customers]
    tags: [chinese]

  - id: delete
    kind: decline
    question: Delete all the cancelled orders.
    tags: [english]

  - id: weather_zh
    kind: decline
    question: 明天上海的天气怎么样？
    tags: [chinese]

  - id: channels
    tags: [english]
    turns:
      - question: How many orders were delivered?
        expected_sql: SELECT COUNT(*) FROM orders WHERE status = 'delivered'
      - question: And how many of those were placed in 2026?
        expected_sql: >
          SELECT COUNT(*) FROM orders WHERE status = 'delivered' AND ordered_at LIKE '2026-%'

  - id: revenue_zh
    tags: [chinese]
    turns:
      - question: 2025年的销售额是多少？
        kind: clarify
      - question: 不扣退款
        kind: metric
        expected_sql: >
          SELECT SUM(total) FROM orders WHERE status <> 'cancelled' AND ordered_at LIKE '2025-%'
        expected_metrics: [revenue]
