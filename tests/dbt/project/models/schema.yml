sources:
  - name: desk
    schema: main
    tables:
      - name: members
        identifier: raw_members
        description: Members as the front desk typed them in.
      - name: loans
        identifier: raw_loans
        columns:
          - name: borrower
            data_tests:
              - relationships:
                  arguments: {to: "source('desk', 'members')", field: member_id}

seeds:
  - name: branches
    description: The buildings that lend.

models:
  - name: members
    description: One row a library card. 每张借书证一行。
    columns:
      - name: member_id
        data_tests: [unique, not_null]
      - name: sponsor_id
        description: The member who vouched for this one.
        data_tests:
          - relationships:
              arguments: {to: "ref('members')", field: member_id}
      - name: full_name
        data_tests:
          - unique:
              config: {where: "tier = 3"}
      - name: tier
        data_tests:
          - accepted_values:
              arguments: {values: [1, 2, 3], quote: false}
  - name: staged_loans
    description: Never built.
  - name: loans
    description: One row a loan.
    columns:
      - name: borrower
        data_tests:
          - relationships:
              arguments: {to: "ref('members')", field: member_id}
      - name: state
        description: Where the book is now.
        data_tests:
          - accepted_values:
              arguments: {values: [out, returned, lost]}
  - name: days
    time_spine: {standard_granularity_column: date_day}
    columns:
      - {name: date_day, granularity: day}

semantic_models:
  - name: loans
    model: ref('loans')
    defaults: {agg_time_dimension: lent_on}
    entities:
      - {name: loan, type: primary, expr: loan_id}
      - {name: branch, type: foreign}
    dimensions:
      - {name: lent_on, type: time, type_params: {time_granularity: day}}
      - {name: whereabouts, type: categorical, expr: state}
    measures:
      - {name: loan_count, agg: sum, expr: 1}
      - {name: fine, agg: sum}
      - {name: borrower_count, agg: count_distinct, expr: borrower}
  - name: branches
    model: ref('branches')
    entities:
      - {name: branch, type: primary, expr: branch_id}

metrics:
  - name: circulation
    label: Books lent
    description: Loans that began in the period.
    type: simple
    type_params: {measure: loan_count}
  - name: lost_books
    label: Lost books
    description: Loans whose book never came back.
    type: simple
    type_params: {measure: loan_count}
    filter: "{{ Dimension('loan__whereabouts') }} = 'lost'"
  - name: active_borrowers
    label: Active borrowers
    type: simple
    type_params: {measure: borrower_count}
  - name: loss_rate
    label: Loss rate
    description: The share of loans that are lost.
    type: ratio
    type_params: {numerator: lost_books, denominator: circulation}
  - name: circulation_growth
    label: Circulation growth
    type: derived
    type_params:
      expr: circulation - earlier
      metrics:
        - name: circulation
        - {name: circulation, alias: earlier, offset_window: 1 month}
  - name: weekly_fines
    label: Weekly fines
    type: cumulative
    type_params:
      measure: fine
      cumulative_type_params: {window: 7 days}
