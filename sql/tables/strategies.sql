-- How a strategy does over all solutions: one row for each opener, policy and mode.
select
    opener::varchar as opener,
    policy::varchar as policy,
    mode::varchar as mode,
    sum(len(guesses))::bigint as total_guesses,
    avg(len(guesses))::double as avg_guesses,
    max(len(guesses))::bigint as max_guesses,
    count(*) filter (len(guesses) > 6)::bigint as failures
from strategy_games
group by opener, policy, mode
order by total_guesses, opener, policy, mode;
