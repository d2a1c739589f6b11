{{ config(alias='fct_loans') }}
select loan_id, borrower, branch, lent_on, state, fine from {{ ref('staged_loans') }}
