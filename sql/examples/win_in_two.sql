-- Which openers most often win within two guesses? One solution in each bucket can be hit next.
select guess, round(100 / avg_bucket, 2) as percent
from guess_stats
order by bucket_count desc, guess
limit 3;
