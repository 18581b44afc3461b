-- Every guess must be scored against every solution exactly once.
with numbered as (
    select word, row_number() over (order by word) as number
    from words
    where is_solution
),

-- One bit for each solution counts the distinct ones exactly, and far faster than a hash table.
found as (
    select
        scores.guess,
        count(*) as row_count,
        bit_count(bitstring_agg(numbered.number, 1, internal.solution_count())) as solutions_seen
    from scores
    left join numbered on numbered.word = scores.solution
    group by scores.guess
)

select coalesce(found.guess, expected.word) as guess, found.row_count, found.solutions_seen
from found
full join (from words where is_guess) as expected on expected.word = found.guess
where expected.word is null
    or found.row_count is distinct from internal.solution_count()
    or found.solutions_seen is distinct from internal.solution_count();
