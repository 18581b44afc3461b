-- A score must be all green exactly when the guess is the solution.
select guess, solution, score
from scores
where (guess = solution) is distinct from (score = repeat('2', internal.word_length())::bigint);
