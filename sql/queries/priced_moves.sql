-- Rows of `moves` with their totals, in the order given: the guesses, their totals, and the number
-- of candidates.
with best as (
    select
        unnest($1::varchar[]) as guess,
        unnest($2::bigint[]) as total,
        generate_subscripts($1::varchar[], 1) as place
)

select moves.*, total as total_guesses, (total / $3)::double as avg_guesses
from best
inner join moves using (guess)
order by place;
