-- The score of any guess against any word of its length, in the lists or not:
-- score('berth', 'frail') is 100.
create macro score(played, hidden) as (
    with typed as (
        select internal.spell(played) as _played, internal.spell(hidden) as _hidden
    ),

    -- DuckDB cuts a few scripts into letters differently from the build, so listed words go by theirs.
    pair as (
        select
            typed.*,
            first_listed.letters as first_letters,
            second_listed.letters as second_letters,
            coalesce(len(first_letters), internal.letter_count(_played)) as first_size,
            coalesce(len(second_letters), internal.letter_count(_hidden)) as second_size
        from typed
        left join words as first_listed on first_listed.word = _played
        left join words as second_listed on second_listed.word = _hidden
    ),

    places as (
        select *, unnest(range(1, first_size + 1)) as place
        from pair
        where case
            when _played is null or _hidden is null then false
            when first_size = second_size and first_size between 2 and 15 then true
            else error(
                '''' || _played || ''' and ''' || _hidden
                || ''' cannot be scored. Give two words of the same length, from 2 to 15.'
            )
        end
    ),

    compared as (
        select
            place,
            coalesce(first_letters[place], internal.letter(_played, place)) as letter,
            coalesce(second_letters[place], internal.letter(_hidden, place)) as wanted,
            letter = wanted as is_green
        from places
    ),

    -- Yellows are given from the left, while the hidden word has copies that no green has used.
    counted as (
        select
            *,
            row_number() over (partition by letter, is_green order by place) as copy,
            list(wanted) filter (not is_green) over () as unmatched
        from compared
    )

    select string_agg(
        case when is_green then '2' when copy <= internal.copies(unmatched, letter) then '1' else '0' end,
        '' order by place
    )::bigint
    from counted
);
