-- The solutions that give a guess this score, in order: solutions_for('berth', 'BBYBB').
--
-- Comparing `guess` with a constant lets DuckDB read a single row group.
create macro solutions_for(played, marks) as table
    select _solution as solution
    from (
        from (select guess as _guess, solution as _solution, score as _score from scores)
        where _guess = internal.spell(played) and _score = to_score(marks)
    )
    union all
    -- Adds no row, but is there to fail: a mistyped word must not look like an empty bucket.
    select null
    where case
        when marks is null then error('The score is NULL.')
        else not internal.known_guess(played)
    end
    order by 1;
