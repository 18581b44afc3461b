-- Each guess's buckets must sum to the number of solutions.
with found as (
    select guess, sum(solution_count) filter (score is not null) as total
    from buckets
    group by guess
)

select coalesce(found.guess, expected.word) as guess, found.total
from found
full join (from words where is_guess) as expected on expected.word = found.guess
where expected.word is null or found.total is distinct from internal.solution_count();
