# Metrics of other businesses than the demo shop, for tests/test_readings.py.
metrics:
  - name: churn
    display_name: 流失客户
    aliases: [lost accounts, 流失]
    definition: Accounts whose last subscription ended in the period. Trials do not count.
    caution: Finance counts by the last paid invoice instead.
    tables: [accounts, subscriptions]
  - name: bookings
    definition: The sum of contract prices. Voided contracts do not count.
    caution: The sales team also includes voided contracts.
    tables: [contracts]
  - name: spend
    definition: What patients were billed, including tax.
    caution: Accounting excludes tax.
  - name: deliveries
    definition: Parcels, by the date of dispatch.
    caution: >
      The warehouse goes by dispatch date, support goes by arrival date, and billing goes by
      invoice date. Ask which is meant.
  - name: engaged_readers
    definition: Readers who opened an article in the last 7 days.
    caution: Advertisers are told of the last 28 days, rather than 7 days.
  - name: headcount
    definition: Employees on the payroll.
    caution: Teams disagree. Ask first.
  - name: gmv
    display_name: 成交额
    definition: 按支付时间统计的订单金额，含运费。不含测试账号。
    caution: 运营口径按下单时间统计；若问题未说明需确认。
  - name: students
    display_name: 新增学员
    definition: 按 members.created_at 的日期计数；不含内部账号
    caution: 教务按首次上课日期计数，增长团队按 created_at。
  - name: margin
    display_name: 利润
    definition: 毛利，即售价减去进货成本。
    caution: 财务看净额，还要扣除房租。
  - name: conversion
    definition: Visitors who bought, over all visitors.
    caution: Analytics tools divide by sessions.
    tables: [visitors, sessions]
