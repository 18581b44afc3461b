-- Rows of `moves` with their costs, in the order given: the guesses, their losses, their totals,
-- and the candidates' weight.
with best as (
    select
        unnest($1::varchar[]) as guess,
        unnest($2::bigint[]) as losses,
        unnest($3::bigint[]) as total,
        generate_subscripts($1::varchar[], 1) as place
)

select moves.*, total as total_guesses, (total / $4)::double as avg_guesses, losses
from best
inner join moves using (guess)
order by place;
