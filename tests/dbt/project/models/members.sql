select member_id, sponsor_id, full_name, tier from {{ source('desk', 'members') }}
