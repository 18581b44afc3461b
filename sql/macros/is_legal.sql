-- Whether a mode allows a word after these clues: is_legal('groin', 'parse:BBYBB', mode := 'hard').
-- A word that is not among the guesses is never legal.
create macro is_legal(played, clues, mode := 'hard') as (
    with asked as (
        select internal.spell(played) as _word, clues as _clues, mode as _mode
    ),

    barred as (
        select count(*) filter (
            not internal.allows(_mode, clue.letters, clue.score, listed.letters, tile.place)
        ) as tile_count
        from asked
        cross join internal.clues(_clues) as clue
        cross join range(1, internal.word_length() + 1) as tile (place)
        left join words as listed on listed.word = _word
    )

    -- A comparison with both sides, not `and`, which could skip the checks of the mode and clues.
    select case
        when internal.known_mode(_mode) and _word is not null
            then coalesce(listed.is_guess, false)::int > tile_count
    end
    from asked
    cross join barred
    left join words as listed on listed.word = _word
);
