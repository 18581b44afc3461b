-- A score as an integer, from an integer or from text with one tile for each letter: digits,
-- B, Y and G in either case, or squares. to_score('BBYBB') is 100.
create macro internal.digits(marks) as
    -- Light mode's grey is ⬜, and high contrast has 🟦 for yellow and 🟧 for green. Nerdle's yellow
    -- is 🟪. The last two characters have no partner, and so are dropped: pasting adds them unseen.
    translate(upper(trim(marks)), 'BYG⬛🟨🟩⬜🟦🟧🟪' || chr(65039) || chr(65038), '0120120121');

create macro internal.is_pattern(text) as
    regexp_full_match(internal.digits(text), '[012]{' || internal.word_length() || '}');

create macro to_score(marks) as
    case
        when typeof(marks) = 'VARCHAR' and internal.is_pattern(marks::varchar)
            then internal.digits(marks::varchar)::bigint
        when typeof(marks) <> 'VARCHAR' and regexp_full_match(
            marks::varchar, '[012]{1,' || internal.word_length() || '}'
        ) then marks::varchar::bigint
        when marks is not null then error(
            '''' || marks::varchar || ''' is not a score. Give ' || internal.word_length()
            || ' tiles, each B, Y or G, or 0, 1 or 2, or a coloured square.'
        )
    end;
