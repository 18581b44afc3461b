-- The solutions that give each of these patterns to some guess.
with wanted as materialized (
    select distinct to_score(pattern) as score from unnest($1::varchar[]) as shared (pattern)
)

select solution
from (select distinct solution, score from scores semi join wanted using (score))
group by solution
having count(*) = (select count(*) from wanted);
