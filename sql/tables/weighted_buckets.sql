-- The buckets with their weights: one row for each guess and score that occurs.
-- `buckets` and `guess_stats` are both made from this one pass over `scores`.
select
    scores.guess,
    scores.score,
    count(*) as solution_count,
    sum(weighted.weight) as weight
from scores
-- For lists without weights, the constant lets DuckDB drop this join.
left join (from words where is_solution and internal.is_weighted()) as weighted
    on weighted.word = scores.solution
group by scores.guess, scores.score;
