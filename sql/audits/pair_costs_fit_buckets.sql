-- A pair's total must be no less than its two words' scores allow.
--
-- Of the solutions that agree on both scores, the third guess wins one at most: at best the
-- heaviest. The rest take four guesses, or count as three if there are only two turns.
with played as materialized (
    from scores
    where guess in (select unnest([first_guess, second_guess]) from pair_costs)
),

split as (
    select
        first_guess, second_guess,
        sum(internal.stake('pair-costs', weight)) as all_weight,
        max(internal.stake('pair-costs', weight)) as top_weight,
        min(case word when first_guess then 1 when second_guess then 2 else 3 end) as soonest
    from pair_costs
    inner join played as one on one.guess = first_guess
    inner join played as other on other.guess = second_guess and other.solution = one.solution
    inner join words on word = one.solution
    group by first_guess, second_guess, one.score, other.score
),

possible as (
    select
        first_guess, second_guess,
        sum(soonest * all_weight + if(internal.turns('pair-costs') > 2, all_weight - top_weight, 0))
            as least
    from split
    group by all
)

select first_guess, second_guess, total_guesses, least
from pair_costs
left join possible using (first_guess, second_guess)
where (total_guesses >= least) is not true;
