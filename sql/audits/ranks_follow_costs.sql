-- Ranks must count the openers proven to be better, and those that could still be.
with levels as (
    select mode, losses, lower_bound, count(total_guesses) as proven, count(*) as openers
    from opener_costs
    where lower_bound is not null
    group by all
),

expected as (
    select
        own.mode,
        own.losses,
        own.lower_bound,
        1 + coalesce(sum(lower.proven), 0) as best,
        1 + coalesce(sum(lower.openers), 0) as worst
    from levels as own
    left join levels as lower
        on lower.mode = own.mode and (lower.losses, lower.lower_bound) < (own.losses, own.lower_bound)
    group by all
)

select opener, mode, best_rank, worst_rank, rank
from opener_costs
left join expected using (mode, losses, lower_bound)
where best_rank is distinct from best
    or worst_rank is distinct from if(status = 'proven', worst, null)
    or rank is distinct from if(status = 'proven' and best = worst, best, null);
