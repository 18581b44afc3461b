-- How a guess splits the candidates, largest bucket first: buckets('clint', 'parse:BBYBB').
create macro buckets(played, clues := '', exclude := []) as table
    with candidate as materialized (
        from candidates(clues, exclude := exclude)
    ),

    scored as materialized (
        select scores.guess, scores.solution, scores.score
        from (select internal.spell(played) as _guess)
        inner join scores on scores.guess = _guess
    ),

    split as (
        select scored.guess, scored.score, pattern(scored.score) as pattern, count(*) as solution_count
        from scored
        semi join candidate using (solution)
        group by scored.guess, scored.score
        union all by name
        -- Adds no row, but is there to fail.
        select null as guess
        from (select 1 where not internal.known_guess(played))
    )

    from split
    order by solution_count desc, split.score;
