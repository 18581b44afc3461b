-- What will I most often see after opening with crane?
select
    tiles(score) as squares,
    solution_count,
    round(100 * solution_count / sum(solution_count) over (), 1) as percent
from buckets
where guess = 'crane'
order by solution_count desc, score
limit 3;
