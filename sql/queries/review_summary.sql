-- What some games come to: a row for each opener, the most played first, and one for all.
--
-- `turns` has the rows of their reviews. A game that is not won counts as one guess over the limit.
with marked as (
    select *, arg_min(guess, turn) over (partition by game) as opener from turns
)

select
    opener,
    count(distinct game)::bigint as games,
    (count(distinct game) filter (is_won))::bigint as wins,
    ((count(*) filter (is_won) + (games - wins) * ($limit + 1)) / games)::double as avg_guesses,
    avg(skill) as skill,
    avg(luck) as luck
from marked
group by rollup (opener)
order by opener is null, games desc, opener;
