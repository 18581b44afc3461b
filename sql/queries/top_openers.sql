-- The ten most informative openers, as a build reports them.
select guess, expected_information, expected_remaining, bucket_count, max_bucket
from guess_stats
order by internal.rounded(expected_information) desc, guess
limit 10;
