-- The ten most informative openers, as a build reports them: by their weights, if `$weighted`.
select
    guess, expected_information, expected_remaining, bucket_count, max_bucket, weighted_information
from guess_stats
order by
    internal.rounded(if($weighted, weighted_information, expected_information)) desc,
    if($weighted, internal.weight_of(guess), 0) desc,
    internal.zipf_of(guess) desc,
    guess
limit 10;
