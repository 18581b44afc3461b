-- The buckets with their weights: one row for each guess and score that occurs.
-- `buckets` and `guess_stats` are both made from this one pass over `scores`.
select
    scores.guess,
    scores.score,
    count(*) as solution_count,
    sum(weighted.weight) as weight
from scores
-- A left join costs next to nothing when no word has a weight.
left join (from words where weight is not null) as weighted on weighted.word = scores.solution
group by scores.guess, scores.score;
