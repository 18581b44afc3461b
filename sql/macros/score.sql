-- The score of any guess against any word of its length, in the lists or not:
-- score('berth', 'frail') is 100.
create macro score(played, hidden) as (
    with typed as (
        select internal.spell(played) as first_word, internal.spell(hidden) as second_word
    ),

    -- DuckDB cuts a few scripts into letters differently from the build, so listed words go by theirs.
    pair as (
        select
            typed.*,
            first_listed.letters as first_letters,
            second_listed.letters as second_letters,
            coalesce(len(first_letters), internal.letter_count(first_word)) as first_size,
            coalesce(len(second_letters), internal.letter_count(second_word)) as second_size
        from typed
        left join words as first_listed on first_listed.word = first_word
        left join words as second_listed on second_listed.word = second_word
    ),

    places as (
        select *, unnest(range(1, first_size + 1)) as place
        from pair
        where case
            when first_word is null or second_word is null then false
            when first_size = second_size and first_size between 2 and 15 then true
            else error(
                '''' || first_word || ''' and ''' || second_word
                || ''' cannot be scored. Give two words of the same length, from 2 to 15.'
            )
        end
    ),

    compared as (
        select
            place,
            coalesce(first_letters[place], internal.letter(first_word, place)) as letter,
            coalesce(second_letters[place], internal.letter(second_word, place)) as wanted,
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
