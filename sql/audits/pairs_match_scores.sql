-- Each pair must stand once, in alphabetical order, with the measures that `scores` gives it.
with played as materialized (
    from scores
    where guess in (select unnest([first_guess, second_guess]) from pairs)
),

split as materialized (
    select
        pairs.first_guess || ' ' || pairs.second_guess as guess,
        count(*) as solution_count,
        sum(internal.counted_weight('pairs', words.weight)) as weight
    from pairs
    left join played as one on one.guess = pairs.first_guess
    left join played as other on other.guess = pairs.second_guess and other.solution = one.solution
    left join words on words.word = one.solution
    group by pairs.first_guess, pairs.second_guess, one.score, other.score
)

select pairs.*
from pairs
left join internal.statistics('split') as measured
    on measured.guess = pairs.first_guess || ' ' || pairs.second_guess
where (
    pairs.first_guess < pairs.second_guess
    and pairs.bucket_count = measured.bucket_count
    and pairs.max_bucket = measured.max_bucket
    and abs(pairs.expected_remaining - measured.expected_remaining) < 1e-9
    and abs(pairs.expected_information - measured.expected_information) < 1e-9
    and internal.agrees(
        'pairs', 'weighted_information', pairs.weighted_information, measured.weighted_information
    )
) is not true;
