-- For each solution and each of these patterns, the sets of letters that a guess can show with it.
with wanted as materialized (
    select distinct pattern, to_score(pattern) as score from unnest($1::varchar[]) as shared (pattern)
),

clue as materialized (
    select
        guess,
        score,
        pattern,
        list_sort(list_where(words.letters, internal.colours(score)::boolean[])) as shown
    from buckets
    inner join wanted using (score)
    inner join words on words.word = guess
)

select distinct solution, pattern, shown
from (from scores semi join wanted using (score))
inner join clue using (guess, score);
