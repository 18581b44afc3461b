-- What is proven of each opener's cost and rank: one row for each guess and mode, best first.
--
-- `findings` has the search's results: opener, mode, status and cost.
with costs as (
    select
        opener,
        mode,
        status,
        case when status <> 'impossible' then cost end as lower_bound,
        case when status = 'proven' then cost end as total_guesses
    from findings
),

rivals as (
    select
        *,
        count(total_guesses) over below as surely_better,
        count(lower_bound) over below as perhaps_better
    from costs
    window below as (
        partition by mode order by lower_bound range between unbounded preceding and 1 preceding
    )
)

select
    opener::varchar as opener,
    mode::varchar as mode,
    status::varchar as status,
    lower_bound::bigint as lower_bound,
    total_guesses::bigint as total_guesses,
    (total_guesses / internal.solution_count())::double as avg_guesses,
    case when status <> 'impossible' then 1 + surely_better end::bigint as best_rank,
    case when status = 'proven' then 1 + perhaps_better end::bigint as worst_rank
from rivals
order by mode, total_guesses nulls last, lower_bound nulls last, opener;
