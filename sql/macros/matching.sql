-- The words with some known letters: matching('?r??e', containing := 'a', without := 'st').
-- A letter given twice in containing must appear twice, and without applies to each ?.

-- One row for each letter in a text that was typed, which may have spaces or commas between them.
create macro internal.typed_letters(text) as table
    with joined as (
        select coalesce(array_to_string(internal.items(internal.spell(
            coalesce(internal.joined(text), error('The letters are NULL. Give '''' for none.'))
        )), ''), '') as _letters
    ),

    cut as (
        select place, internal.letter(_letters, place) as letter
        from (select _letters, unnest(range(1, internal.letter_count(_letters) + 1)) as place from joined)
    )

    from cut
    where case
        when regexp_matches(letter, '^[?\pL\pM]') or letter in (select unnest(letters) from words)
            then true
        else error('''' || letter || ''' is not a letter here. Write ? for a place that is not known.')
    end;

create macro matching(known, containing := '', without := '') as table
    with places as materialized (
        from internal.typed_letters(known)
    ),

    needed as materialized (
        select letter, count(*) as copies from internal.typed_letters(containing) group by letter
    ),

    absent as materialized (
        select letter from internal.typed_letters(without)
    ),

    tiles as materialized (
        select word, unnest(letters) as letter, generate_subscripts(letters, 1) as place from words
    ),

    demands as (
        select tiles.word from places inner join tiles using (place, letter)
        union all
        select held.word
        from needed
        inner join (select word, letter, count(*) as copies from tiles group by all) as held
            on held.letter = needed.letter and held.copies >= needed.copies
    ),

    met as (
        select word, count(*) as demands_met from demands group by word
    ),

    barred as (
        select tiles.word
        from (select place from places where letter = '?') as gaps
        cross join absent
        inner join tiles on tiles.place = gaps.place and tiles.letter = absent.letter
    )

    from (
        select words.word, words.is_solution
        from words
        left join met using (word)
        anti join barred using (word)
        where coalesce(demands_met, 0) = (
            select count(*) from (select letter from places where letter <> '?' union all select letter from needed)
        )
        union all by name
        -- Adds no row, but is there to fail.
        select null as word
        from (select known as _known)
        where case
            when (select count(*) from places) = internal.word_length() then false
            else error(
                '''' || _known || ''' is not a word of ' || internal.word_length()
                || ' letters. Write ? for each place that is not known.'
            )
        end
    )
    order by word;
