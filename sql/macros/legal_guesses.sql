-- The guesses that a mode allows after these clues.
create macro internal.legal_guesses(clue_text, play_mode) as table
    with rules as materialized (
        select _mode, clue.letters, clue.score
        from (select play_mode as _mode), internal.clues(clue_text) as clue
        where _mode is distinct from 'normal'
    ),

    barred as (
        select words.word
        from words, rules as clue, range(1, internal.word_length() + 1) as tile (place)
        where not internal.allows(_mode, clue.letters, clue.score, words.letters, tile.place)
    )

    select words.word as guess
    from words
    anti join barred using (word)
    where words.is_guess;
