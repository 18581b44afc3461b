-- Which opener is best by each measure?
with measures as (
    unpivot (
        -- Negated where less is better, so that the highest merit always wins.
        select
            guess,
            expected_information,
            bucket_count,
            singleton_count,
            -expected_remaining as expected_remaining,
            -max_bucket as max_bucket
        from guess_stats
    )
    on columns(* exclude (guess)) into name measure value merit
)

select measure, guess, round(abs(merit), 4) as value
from measures
qualify row_number() over (partition by measure order by merit desc, guess) = 1
order by measure;
