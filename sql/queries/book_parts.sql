-- The book in parts of about 500,000 games, which can be audited in little memory: each part's mode,
-- and its first and last opener.
with trees as (
    select mode, opener, row_number() over (partition by mode order by opener) - 1 as place
    from (select distinct mode, opener from book)
)

select mode, min(opener), max(opener)
from trees
group by mode, place // greatest(500000 // internal.solution_count(), 1)
order by all;
