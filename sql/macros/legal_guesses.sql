-- The guesses that a mode allows after these clues.
create macro internal.legal_guesses(clue_text, play_mode) as table
    with barred as (
        select words.word
        from words, internal.clues(clue_text) as clue, range(1, internal.word_length() + 1) as tile (place)
        where not internal.allows(play_mode, clue.letters, clue.score, words.letters, tile.place)
    )

    select words.word as guess
    from words
    anti join barred using (word)
    where words.is_guess;
