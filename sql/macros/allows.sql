-- Whether a mode lets a word be played, going by one tile of one clue. A word is legal if every
-- tile of every clue allows it. Words are given as lists of letters.
--
-- hard:   greens stay in place, and a letter shown n times appears at least n times.
-- strict: as hard; and a tile that is not green moves, and a letter with a grey copy appears no
--         more often than it was shown. That is, the word itself fits the clue.
create macro internal.copies(some_letters, letter) as
    len(string_split(
        chr(2) || array_to_string(some_letters, chr(3) || chr(2)) || chr(3), chr(2) || letter || chr(3)
    )) - 1;

create macro internal.colours(clue_score) as
    string_split(lpad(clue_score::varchar, internal.word_length(), '0'), '')::int[];

create macro internal.surplus(clue_letters, clue_score, word_letters, place) as
    internal.copies(word_letters, clue_letters[place]) - coalesce(internal.copies(
        list_where(clue_letters, internal.colours(clue_score)::boolean[]), clue_letters[place]
    ), 0);

create macro internal.known_mode(play_mode) as
    case
        when play_mode::varchar in ('normal', 'hard', 'strict') then true
        else error(
            'Unknown mode ''' || coalesce(play_mode::varchar, 'NULL')
            || '''. Choose from normal, hard, strict.'
        )
    end;

create macro internal.allows(play_mode, clue_letters, clue_score, word_letters, place) as
    case
        when not internal.known_mode(play_mode) then null
        when play_mode = 'normal' then true
        when internal.colours(clue_score)[place] = 2 and word_letters[place] <> clue_letters[place]
            then false
        when play_mode = 'strict' and internal.colours(clue_score)[place] < 2
            and word_letters[place] = clue_letters[place]
            then false
        when play_mode = 'strict' and internal.colours(clue_score)[place] = 0
            then internal.surplus(clue_letters, clue_score, word_letters, place) = 0
        else internal.surplus(clue_letters, clue_score, word_letters, place) >= 0
    end;
