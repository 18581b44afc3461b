-- How a guess splits the candidates, largest bucket first: buckets('clint', 'parse:BBYBB').
create macro buckets(played, clues := '', exclude := []) as table
    with candidate as materialized (
        from candidates(clues, exclude := exclude)
    ),

    split as (
        select scores.guess, scores.score, pattern(scores.score) as pattern, count(*) as solution_count
        from (from scores semi join candidate using (solution)) as scores
        where scores.guess = internal.spell(played)
        group by scores.guess, scores.score
        union all by name
        -- Adds no row, but is there to fail.
        select null as guess
        where not internal.known_guess(played)
    )

    from split
    order by solution_count desc, split.score;
