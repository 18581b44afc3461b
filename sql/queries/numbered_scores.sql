-- Rows of `scores` as an export stores them. They are in order, so that one guess is quick to find.
with guesses as (
    select word as guess, row_number() over (order by word) - 1 as guess_number
    from words
    where is_guess
)

select guess, guess_number * internal.solution_count() + solution_number as pair_number, score
from scores
inner join guesses using (guess)
inner join internal.solutions using (solution)
order by pair_number;
