-- Each legal guess with its measures over the candidates, best first:
-- next_guesses('raise:YBBYY', mode := 'hard'). The modes are normal, hard and strict.
create macro next_guesses(clues, mode := 'normal', exclude := []) as table
    with candidate as materialized (
        from candidates(clues, exclude := exclude)
    ),

    narrowed_buckets as materialized (
        select narrowed.guess, count(*) as solution_count, sum(weighted.weight) as weight
        -- Given an inner join, DuckDB would group all of `scores` first, at ten times the cost.
        from (from scores semi join candidate using (solution)) as narrowed
        left join (from words where is_solution and internal.is_weighted()) as weighted
            on weighted.word = narrowed.solution
        group by narrowed.guess, narrowed.score
    ),

    measured as (
        select * from internal.statistics('narrowed_buckets')
        where not (internal.joined(clues) = '' and len(exclude::varchar[]) = 0)
        union all by name
        -- With nothing ruled out, the build has the answer already.
        select * exclude (is_solution) from guess_stats
        where internal.joined(clues) = '' and len(exclude::varchar[]) = 0
    ),

    ranked as (
        select
            measured.guess,
            measured.guess in (select solution from candidate) as is_candidate,
            measured.* exclude (guess)
        from measured
        semi join internal.legal_guesses(clues, mode) as legal on legal.guess = measured.guess
        union all by name
        -- Adds no row, but is there to fail, even when no candidate is left.
        select null as guess
        where not internal.known_mode(mode)
    )

    from ranked
    order by internal.rounded(expected_information) desc, is_candidate desc, guess;
