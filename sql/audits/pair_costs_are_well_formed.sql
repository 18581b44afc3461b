-- Each pair must be two guesses, listed once in the better order, with figures that agree.
with stakes as (
    select word, if(is_solution, internal.stake('pair-costs', weight), 0) as weight
    from words
    where is_guess
),

listed as (
    select
        *,
        count(*) over (partition by list_sort([first_guess, second_guess])) as copies,
        rank() over (order by losses, total_guesses) as place,
        count(rank) over () > 0 as is_ranked,
        (select sum(weight) from stakes) as all_weight,
        internal.option('pair-costs', 'prove')::double as wanted
    from pair_costs
)

select first_guess, second_guess, total_guesses, avg_guesses, rank, losses
from listed
left join stakes as one on one.word = first_guess
left join stakes as other on other.word = second_guess
where (
    copies = 1
    and (one.weight > other.weight or one.weight = other.weight and first_guess < second_guess)
    and abs(avg_guesses - total_guesses / all_weight) < 1e-9
    and losses between 0 and if(internal.allows_losses('pair-costs'), all_weight, 0)
    and (rank = place or not is_ranked)
    and (place <= wanted or wanted = 0)
) is not true;
