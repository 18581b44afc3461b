-- The games of a replayed opener must keep to the objective, and add up to its losses and total.
with games as (
    select
        opener, mode,
        internal.stake('opener-costs', words.weight) as weight,
        internal.counted('opener-costs', guesses) as counted,
        len(guesses) > internal.turns('opener-costs') as is_lost
    from opener_games
    left join words on words.word = solution
),

played as (
    select
        opener, mode,
        sum(weight * counted) as total,
        sum(if(is_lost, weight, 0)) as lost,
        bool_or(is_lost) as loses
    from games
    group by all
)

select opener, mode, lost, total, losses, total_guesses
from played
left join opener_costs using (opener, mode)
where (
    total = total_guesses and lost = losses
    and (internal.allows_losses('opener-costs') or not loses)
) is not true;
