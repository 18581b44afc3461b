-- The measures of some fixed words taken together, as if all were played before any score was
-- read: joint_stats(['parse', 'clint']).
create macro joint_stats(fixed) as table
    with typed as (
        select unnest(internal.items(internal.joined(fixed))) as text
    ),

    played as materialized (
        select distinct known.word as guess
        from typed
        left join (from words where is_guess) as known on known.word = internal.spell(typed.text)
        where case when known.word is null then internal.unknown_guess(typed.text) else true end
    ),

    outcomes as (
        select solution, list(scores.score order by guess) as all_scores
        from (from scores semi join played using (guess)) as scores
        group by solution
    ),

    joint_buckets as materialized (
        select
            array_to_string(internal.items(internal.spell(internal.joined(fixed))), ' ') as guess,
            count(*) as solution_count,
            sum(words.weight) as weight
        from outcomes
        inner join words on words.word = outcomes.solution
        group by all_scores
    )

    select guess as guesses, * exclude (guess) from internal.statistics('joint_buckets')
    union all by name
    -- Adds no row, but is there to fail.
    select null as guesses
    where case
        when len(internal.items(internal.joined(fixed))) > 0 then false
        else error('The fixed words are NULL or missing. Give some, as in [''parse'', ''clint''].')
    end;
