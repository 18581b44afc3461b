-- How many solutions give each score: one row for each guess and score that occurs.
--
-- `weighted_buckets` is a tally of one partition of `scores`, made as its audits read it back.
-- It is `select guess, score, count(*), sum(weight) ... group by guess, score`, in that order.
select
    guess::varchar as guess,
    score::bigint as score,
    solution_count::bigint as solution_count
from weighted_buckets;
