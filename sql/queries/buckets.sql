-- One guess's buckets, largest first.
select guess, score, pattern(score) as pattern, solution_count
from buckets
where guess = internal.spell($guess)
order by solution_count desc, score;
