-- What is proven of each opener's cost and rank: one row for each guess and mode, best first.
--
-- `findings` has the search's results: opener, mode, status, and a cost with its losses and total,
-- which are NULL if impossible. `stakes` has each solution's weight.
with rivals as (
    select
        *,
        case when status = 'proven' then total end as total_guesses,
        count(*) filter (status = 'proven') over below as surely_better,
        count(cost) over below as perhaps_better
    from findings
    window below as (
        partition by mode order by cost range between unbounded preceding and 1 preceding
    )
)

select
    opener::varchar as opener,
    mode::varchar as mode,
    status::varchar as status,
    total::bigint as lower_bound,
    total_guesses::bigint as total_guesses,
    (total_guesses / (select sum(weight) from stakes))::double as avg_guesses,
    case when status <> 'impossible' then 1 + surely_better end::bigint as best_rank,
    case when status = 'proven' then 1 + perhaps_better end::bigint as worst_rank,
    losses::bigint as losses,
    case when best_rank = worst_rank then best_rank end::bigint as rank
from rivals
left join stakes on stakes.solution = opener
order by mode, status <> 'proven', cost nulls last, if(is_weighted, weight, 0) desc, opener;
