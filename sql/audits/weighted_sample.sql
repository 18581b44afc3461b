-- A guess's weighted information must be what `scores` and the weights give it.
--
-- `buckets` has no weights, so this has to read `scores`. It does so for a hundred guesses.
with sampled as materialized (
    select guess, weighted_information
    from guess_stats
    where internal.is_weighted()
    order by md5(guess)
    limit 100
),

played as materialized (
    from scores
    semi join sampled using (guess)
    where internal.is_weighted()
),

shares as (
    select guess, sum(weight) / (select sum(weight) from words) as share
    from played
    left join words on words.word = played.solution
    group by guess, score
)

select guess, weighted_information, -sum(share * log2(nullif(share, 0))) as expected
from sampled
left join shares using (guess)
group by guess, weighted_information
having (abs(weighted_information - expected) < 1e-9) is not true;
