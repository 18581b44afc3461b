-- Each strategy must have one row, with the totals of its games.
with games as (
    select
        opener, policy, mode,
        internal.stake('strategies', words.weight) as weight,
        internal.counted('strategies', guesses) as counted
    from strategy_games
    left join words on words.word = solution
),

played as (
    select
        opener, policy, mode,
        sum(weight) as all_weight,
        sum(weight * counted) as total,
        max(counted) as longest,
        count_if(counted > 6) as failed,
        sum(if(counted > internal.turns('strategies'), weight, 0)) as lost
    from games
    group by all
)

select opener, policy, mode
from strategies
full join played using (opener, policy, mode)
group by all
having count(*) <> 1 or bool_and(
    total_guesses = total and max_guesses = longest and failures = failed
    and abs(avg_guesses - total / all_weight) < 1e-9
    and internal.agrees('strategies', 'losses', losses, lost)
) is not true;
