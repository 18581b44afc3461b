-- Each guess's measures must be those of its buckets.
--
-- They are worked out here from their definitions, and not by the macro that made them.
with expected as (
    select
        guess,
        count(*) as bucket_count,
        min(solution_count) as min_bucket,
        max(solution_count) as max_bucket,
        count_if(solution_count = 1) as singleton_count,
        sum(share * solution_count) as expected_remaining,
        -sum(share * log2(share)) as expected_information
    from (select *, solution_count / internal.solution_count() as share from buckets)
    group by guess
)

select stored.*
from guess_stats as stored
left join expected using (guess)
left join words on words.word = stored.guess
where (
    stored.is_solution = words.is_solution
    and stored.bucket_count = expected.bucket_count
    and stored.min_bucket = expected.min_bucket
    and stored.max_bucket = expected.max_bucket
    and stored.singleton_count = expected.singleton_count
    and abs(stored.avg_bucket * expected.bucket_count / internal.solution_count() - 1) < 1e-9
    and abs(stored.expected_remaining / expected.expected_remaining - 1) < 1e-9
    and abs(stored.expected_information - expected.expected_information) < 1e-9
    and (internal.is_weighted() or stored.weighted_information = stored.expected_information)
) is not true;
