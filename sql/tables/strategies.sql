-- How a strategy does over all solutions: one row for each opener, policy and mode.
--
-- `stakes` has each solution's weight, its turns, and the most guesses that its game counts as.
with games as (
    select *, least(len(guesses), most_counted) as counted
    from strategy_games
    inner join stakes using (solution)
)

select
    opener::varchar as opener,
    policy::varchar as policy,
    mode::varchar as mode,
    sum(weight * counted)::bigint as total_guesses,
    (sum(weight * counted) / sum(weight))::double as avg_guesses,
    max(counted)::bigint as max_guesses,
    count(*) filter (counted > 6)::bigint as failures,
    sum(if(counted > turns, weight, 0))::bigint as losses
from games
group by opener, policy, mode
order by if(any_value(most_counted = turns + 1), losses, 0), total_guesses, opener, policy, mode;
