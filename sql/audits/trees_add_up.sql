-- The games of a replayed opener must keep to the limit, and add up to its total.
with played as (
    select opener, mode, sum(len(guesses)) as total, max(len(guesses)) as longest
    from opener_games
    group by all
)

select opener, mode, total, longest, total_guesses
from played
left join opener_costs using (opener, mode)
where (
    total = total_guesses
    and longest <= internal.asked('$.parameters.opener-costs.max_guesses')::double
) is not true;
