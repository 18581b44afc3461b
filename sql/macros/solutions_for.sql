-- The solutions that give a guess this score: solutions_for('berth', 'BBYBB').
--
-- They come in order, as they are stored. Comparing `guess` with a constant lets DuckDB read a
-- single row group.
create macro solutions_for(played, marks) as table
    select scores.solution
    from scores
    where scores.guess = internal.spell(played) and scores.score = to_score(marks)
    union all
    -- Adds no row, but is there to fail: a mistyped word must not look like an empty bucket.
    select null
    where case
        when marks is null then error('The score is NULL.')
        else not internal.known_guess(played)
    end;
