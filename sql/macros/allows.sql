-- Whether a mode lets a word be played after one clue. Words are given as lists of letters.
--
-- hard:   greens stay in place, and a letter shown n times appears at least n times.
-- strict: as hard; and a tile that is not green moves, and a letter with a grey copy appears no
--         more often than it was shown. That is, the word itself fits the clue.
create macro internal.colour(clue_score, place) as
    clue_score // (10 ** (internal.word_length() - place))::bigint % 10;

create macro internal.copies(word_letters, letter) as
    len([other for other in word_letters if other = letter]);

create macro internal.shown(clue_letters, clue_score, letter) as
    len([
        spot for spot in range(1, internal.word_length() + 1)
        if clue_letters[spot] = letter and internal.colour(clue_score, spot) > 0
    ]);

create macro internal.allows(play_mode, clue_letters, clue_score, word_letters) as
    play_mode = 'normal' or not list_contains([
        case
            when internal.colour(clue_score, place) = 2 and word_letters[place] <> clue_letters[place]
                then false
            when play_mode = 'strict' and internal.colour(clue_score, place) < 2
                and word_letters[place] = clue_letters[place]
                then false
            when play_mode = 'strict' and internal.colour(clue_score, place) = 0
                then internal.copies(word_letters, clue_letters[place])
                    = internal.shown(clue_letters, clue_score, clue_letters[place])
            else internal.copies(word_letters, clue_letters[place])
                >= internal.shown(clue_letters, clue_score, clue_letters[place])
        end
        for place in range(1, internal.word_length() + 1)
    ], false);
