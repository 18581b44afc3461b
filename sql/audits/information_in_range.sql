-- Information must lie between 0 and log2(bucket_count).
select guess, bucket_count, expected_information, weighted_information
from guess_stats
where (
    least(expected_information, weighted_information) >= 0
    and greatest(expected_information, weighted_information) <= log2(greatest(bucket_count, 1)) + 1e-9
    and expected_information + weighted_information is not null
) is not true;
