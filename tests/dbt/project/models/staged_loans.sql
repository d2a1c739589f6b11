{{ config(materialized='ephemeral') }}
select * from {{ source('desk', 'loans') }}
