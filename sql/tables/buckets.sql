-- How many solutions give each score: one row for each guess and score that occurs.
select
    guess::varchar as guess,
    score::bigint as score,
    solution_count::bigint as solution_count
from weighted_buckets
order by guess, score;
