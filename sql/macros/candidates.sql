-- The solutions that fit every clue, in order: candidates('parse:BBYBB clint:BBYYB').
-- Add exclude := ['robin'] to rule out past answers.
create macro candidates(clues, exclude := []) as table
    with given as materialized (
        from internal.clues(clues)
    ),

    excluded as materialized (
        select known.word
        from (select unnest(exclude::varchar[]) as _text)
        left join words as known on known.word = internal.spell(_text)
        where case
            when known.word is not null then true
            else error(
                coalesce('''' || _text || '''', 'NULL')
                || ' is not a word in this dataset. Take it out of exclude.'
            )
        end
    ),

    fits as (
        select scores.solution, count(*) as clues_fitted
        from given
        inner join scores on given.guess = scores.guess and given.score = scores.score
        group by all
    )

    select words.word as solution
    from words
    left join fits on fits.solution = words.word
    -- DuckDB 1.x has no anti join in a macro that is called for each row.
    left join excluded on excluded.word = words.word
    where words.is_solution
        and excluded.word is null
        and coalesce(fits.clues_fitted, 0) = (select count(*) from given)
    order by solution;
