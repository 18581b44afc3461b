-- Each guess must have one row of statistics, which counts its buckets.
with counted as (
    select guess, count(*) as bucket_count
    from buckets
    group by guess
),

stated as (
    select guess, bucket_count from guess_stats
)

(from counted except all from stated)
union all
(from stated except all from counted);
