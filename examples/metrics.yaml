# What the demo shop means by its words. docs/metrics.md describes the format. Try:
#   askdb --db demo --metrics examples/metrics.yaml "How many new customers did we get in May?"

metrics:
  - name: new_customers
    display_name: 新客户
    aliases: [new users, new buyers, 新用户, 新客]
    definition: >
      Customers who signed up in the period. 按注册日期统计。
    caution: >
      Marketing counts by the date of the first order instead. 市场部按首次下单日期统计。
    tables: [customers, orders]
    sql_hint: "COUNT(*) FROM customers WHERE signed_up_on BETWEEN ... AND ..."

  - name: revenue
    display_name: 销售额
    aliases: [sales, turnover, 收入, 营收]
    definition: >
      Gross order totals, before refunds. Cancelled orders do not count. 订单总金额，不扣退款。
    caution: >
      Finance reports it net, after subtracting refunds. 财务按扣除退款后的净额统计。
    tables: [orders, refunds]
    sql_hint: "SUM(total) FROM orders WHERE status <> 'cancelled'"

  - name: refund_rate
    aliases: [return rate, 退款率, 退货率]
    definition: >
      The number of orders with a refund, divided by the number of delivered orders.
      按订单笔数计算。
    caution: >
      Finance goes by amount instead: money refunded over money taken. 财务按金额计算。
    tables: [orders, refunds]

  - name: active_customers
    display_name: 活跃客户
    aliases: [active users, 活跃用户]
    definition: Customers with an order in the last 90 days. 近 90 天内下过单的客户。
    caution: The growth team uses a 30-day window. 增长团队按近 30 天统计。
    tables: [orders]

  - name: best_sellers
    aliases: [best-selling products, top products, 畅销商品, 畅销]
    definition: Products ranked by how well they sell, leaving out cancelled orders.
    readings:
      - label: By units sold (按销量)
        definition: Products ranked by the quantity sold, leaving out cancelled orders.
        cues: [units, quantity, volume, pieces, 销量, 件数, 数量]
        sql_hint: "SUM(quantity) FROM order_items"
      - label: By value sold (按金额)
        definition: Products ranked by quantity times unit price, leaving out cancelled orders.
        cues: [value, money, amount, dollars, 金额]
        sql_hint: "SUM(quantity * unit_price) FROM order_items"
    tables: [order_items, orders, products]

  - name: average_order_value
    display_name: 客单价
    aliases: [AOV, average basket]
    definition: The mean total of the orders that were not cancelled.
    tables: [orders]
    sql_hint: "AVG(total) FROM orders WHERE status <> 'cancelled'"

  - name: repeat_customers
    display_name: 复购客户
    aliases: [returning customers, 回头客]
    definition: Customers with two or more orders that were not cancelled.
    tables: [orders]

rules:
  - Amounts are in US dollars.
  - Past sales are priced by order_items.unit_price, never by products.price.

tables:
  orders:
    description: One row an order. A cancelled order keeps its total.
    columns:
      status:
        description: Where the order stands now.
        values: [pending, shipped, delivered, cancelled]
      channel: Where the order was placed; NULL when that is unknown.
  refunds:
    description: An order can be refunded whole, in part, or in two parts.

verified_queries:
  - name: orders_by_status
    question: How many orders are there in each status?
    sql: |
      SELECT status, COUNT(*) AS orders FROM orders GROUP BY status ORDER BY orders DESC
  - name: products_never_sold
    question: Which products have never been sold?
    sql: |
      SELECT name FROM products
      WHERE NOT EXISTS (SELECT 1 FROM order_items WHERE product_id = products.id)
