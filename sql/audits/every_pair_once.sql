-- Every guess must be scored against every solution exactly once, in order.
--
-- With n solutions, row i of a part must hold guess i // n and solution i % n. Checking where each
-- word's rows lie proves that exactly, and far faster than counting distinct pairs would.
with expected_guesses as (
    select word, (row_number() over (order by word) - 1) * internal.solution_count() as first_row
    from words
    where is_guess
),

found_guesses as (
    select guess as word, min(file_row_number) as first_row, max(file_row_number) as last_row
    from numbered_scores
    group by guess
),

expected_solutions as (
    select word, row_number() over (order by word) - 1 as place
    from words
    where is_solution
),

found_solutions as (
    select solution as word, min(place) as lowest_place, max(place) as highest_place
    from (select solution, file_row_number % internal.solution_count() as place from numbered_scores)
    group by solution
)

select 'guess' as misplaced, word
from expected_guesses as expected
full join found_guesses as found using (word)
where (
    found.first_row = expected.first_row
    and found.last_row = expected.first_row + internal.solution_count() - 1
) is not true
union all
select 'solution', word
from expected_solutions
full join found_solutions using (word)
where (lowest_place = place and highest_place = place) is not true;
