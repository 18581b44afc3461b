-- The least that each opener could cost, going by its count of buckets, given the `stakes`.
--
-- It wins one game at most. The next guess wins one in each other bucket, at best the heaviest, and
-- the rest take three guesses or more.
with heaviest as (
    select
        row_number() over descending as bucket_count,
        sum(weight) over descending as leading_weight
    from stakes
    window descending as (order by weight desc, solution)
)

select
    guess,
    (3 * (select sum(weight) from stakes) - leading_weight - coalesce(own.weight, 0))::bigint as floor
from guess_stats
inner join heaviest using (bucket_count)
left join stakes as own on own.solution = guess;
