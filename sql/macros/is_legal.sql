-- Whether a mode allows a word after these clues: is_legal('groin', 'parse:BBYBB', mode := 'hard').
-- A word that is not among the guesses is never legal.
create macro is_legal(played, clues, mode := 'hard') as (
    with asked as (
        select internal.spell(played) as spelled, clues as clues_given, mode as mode_given
    ),

    barred as (
        select count(*) filter (
            not internal.allows(mode_given, clue.letters, clue.score, listed.letters, tile.place)
        ) as tile_count
        from asked
        cross join internal.clues(clues_given) as clue
        cross join range(1, internal.word_length() + 1) as tile (place)
        left join words as listed on listed.word = spelled
    )

    -- A comparison with both sides, not `and`, which could skip the checks of the mode and clues.
    select case
        when internal.known_mode(mode_given) and spelled is not null
            then coalesce(listed.is_guess, false)::int > tile_count
    end
    from asked
    cross join barred
    left join words as listed on listed.word = spelled
);
