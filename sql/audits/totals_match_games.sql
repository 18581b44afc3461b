-- Each strategy must have one row, with the totals of its games.
with played as (
    select
        opener, policy, mode,
        sum(len(guesses)) as total,
        max(len(guesses)) as longest,
        count_if(len(guesses) > 6) as lost
    from strategy_games
    group by all
)

select opener, policy, mode
from strategies
full join played using (opener, policy, mode)
group by all
having count(*) <> 1 or bool_and(
    total_guesses = total and max_guesses = longest and failures = lost
    and abs(avg_guesses - total / internal.solution_count()) < 1e-9
) is not true;
