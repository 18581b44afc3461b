-- Each legal guess with its measures over the candidates, best first:
-- next_guesses('raise:YBBYY', mode := 'hard'). The modes are normal, hard and strict.
-- Any weights count, unless weighted := false. On the last of max_guesses := 6 turns it gives only
-- the candidates, likeliest first.
create macro next_guesses(
    clues, mode := 'normal', exclude := [], weighted := true, max_guesses := 6
) as table
    with asked as materialized (
        select
            weighted as _weighted,
            _clues = '' and len(exclude::varchar[]) = 0 as _is_opening,
            coalesce(len(internal.items(_clues)) + 1 = max_guesses, false) as _is_last
        from (select internal.joined(clues) as _clues)
    ),

    legal as materialized (
        from internal.legal_guesses(clues, mode)
    ),

    candidate as materialized (
        from candidates(clues, exclude := exclude)
    ),

    weighed as materialized (
        select solution, case when internal.is_weighted() then words.weight end as weight
        from candidate
        inner join words on words.word = candidate.solution
        where not (select _is_opening from asked)
    ),

    narrowed_buckets as materialized (
        select scores.guess, count(*) as solution_count, sum(weighed.weight) as weight
        from weighed
        inner join scores using (solution)
        group by scores.guess, scores.score
    ),

    measured as (
        select * from internal.statistics('narrowed_buckets')
        union all by name
        -- With nothing ruled out, the build has the answer already.
        select * exclude (is_solution) from guess_stats
        where (select _is_opening from asked)
    ),

    ranked as (
        select
            measured.guess,
            measured.guess in (select solution from candidate) as is_candidate,
            measured.* exclude (guess)
        from measured
        semi join legal on legal.guess = measured.guess
        union all by name
        -- Adds no row, but is there to fail, even when no candidate is left.
        select null as guess
        from (select mode as _mode)
        where not internal.known_mode(_mode)
    )

    select ranked.*
    from ranked
    cross join asked
    left join words on words.word = ranked.guess
    left join internal.word_frequencies() as frequencies on frequencies.word = ranked.guess
    where is_candidate or not _is_last
    order by
        case when _is_last and _weighted then words.weight end desc,
        internal.rounded(
            case when _weighted then weighted_information else expected_information end
        ) desc,
        is_candidate desc,
        case when _weighted and is_candidate then words.weight end desc,
        zipf desc,
        guess;
