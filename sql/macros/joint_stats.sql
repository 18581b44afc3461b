-- The measures of some fixed words taken together, as if all were played before any score was
-- read: joint_stats(['parse', 'clint']).
create macro joint_stats(fixed) as table
    with asked as materialized (
        select internal.items(internal.joined(fixed)) as _words
    ),

    played as materialized (
        select coalesce(known.word, internal.unknown_guess(typed.text)) as guess, typed.place
        from (select unnest(_words) as text, generate_subscripts(_words, 1) as place from asked) as typed
        left join (from words where is_guess) as known on known.word = internal.spell(typed.text)
    ),

    -- A score has 15 digits at most. Sorting a list afterwards is far quicker than `order by`.
    outcomes as (
        select solution, list_sort(list(place * 1000000000000000 + scores.score)) as all_scores
        from played
        inner join scores using (guess)
        group by solution
    ),

    joint_buckets as materialized (
        select
            (select internal.spell(array_to_string(_words, ' ')) from asked) as guess,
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
    from asked
    where case
        when len(_words) > 0 then false
        else error('The fixed words are NULL or missing. Give some, as in [''parse'', ''clint''].')
    end;
