-- The games of a replayed pair must keep to the objective, and add up to its losses and total.
with games as (
    select
        opener,
        internal.stake('pair-costs', words.weight) as weight,
        internal.counted('pair-costs', guesses) as counted,
        len(guesses) > internal.turns('pair-costs') as is_lost
    from pair_games
    left join words on words.word = solution
),

played as (
    select
        opener,
        sum(weight * counted) as total,
        sum(if(is_lost, weight, 0)) as lost,
        bool_or(is_lost) as loses
    from games
    group by all
)

select opener, lost, total, losses, total_guesses
from played
left join pair_costs on opener = first_guess || ' ' || second_guess
where (
    total = total_guesses and lost = losses
    and (internal.allows_losses('pair-costs') or not loses)
) is not true;
