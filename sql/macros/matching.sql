-- The words with some known letters: matching('?r??e', containing := 'a', without := 'st').
-- A letter given twice in containing must appear twice, and without applies to each ?.

-- One row for each letter in a text that was typed, which may have spaces or commas between them.
create macro internal.typed_letters(text) as table
    with joined as (
        select coalesce(array_to_string(internal.items(internal.spell(
            coalesce(internal.joined(text), error('The letters are NULL. Give '''' for none.'))
        )), ''), '') as spelled
    ),

    cut as (
        select place, internal.letter(spelled, place) as letter
        from (select spelled, unnest(range(1, internal.letter_count(spelled) + 1)) as place from joined)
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

    faults as (
        select words.word
        from words, places
        where case
            when places.letter = '?' then words.letters[place] in (from absent)
            else words.letters[place] <> places.letter
        end
        union all
        select words.word
        from words, needed
        where internal.copies(words.letters, needed.letter) < needed.copies
    )

    from (
        select words.word, words.is_solution
        from words
        anti join faults using (word)
        union all by name
        -- Adds no row, but is there to fail.
        select null as word
        where case
            when (select count(*) from places) = internal.word_length() then false
            else error(
                '''' || known || ''' is not a word of ' || internal.word_length()
                || ' letters. Write ? for each place that is not known.'
            )
        end
    )
    order by word;
