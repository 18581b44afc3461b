-- A score must be all green exactly when the guess is the solution.
--
-- Every pair is known to be present once, so it is enough to compare the two sets of pairs.
with found as (
    select guess, solution
    from scores
    where score = repeat('2', internal.word_length())::bigint
),

expected as (
    select word as guess, word as solution
    from words
    where is_guess and is_solution
)

select guess, solution, if(found.guess is null, 'is not all green', 'is all green') as fault
from found
full join expected using (guess, solution)
where found.guess is null or expected.guess is null;
