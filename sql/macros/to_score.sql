-- A score as an integer, from an integer or from text with one tile for each letter: digits,
-- B, Y and G in either case, or squares. A grey may also be . - _ or x. to_score('BBYBB') is 100.

-- Blue is yellow in high contrast, but grey in Sutom, which is known by its other two colours.
create macro internal.is_sutom(text) as
    regexp_matches(text, '[🟥🟡]') and not regexp_matches(text, '[⬛⬜🟧🟨🟩🟪]');

-- `beside` is any text that the marks are part of. Among Wordle's squares, Sutom's own two become ?,
-- which no score has. Pasting adds the last two characters unseen. With no partner, they are dropped.
create macro internal.digits(marks, beside := '') as
    translate(
        upper(trim(marks)),
        'BYG.-_X⬛🟨🟩⬜🟧🟪🟥🟡🟦' || chr(65039) || chr(65038),
        '0120000012021' || case when internal.is_sutom(marks || beside) then '210' else '??1' end
    );

create macro internal.are_digits(text) as
    regexp_full_match(text, '[012]{' || internal.word_length() || '}');

create macro to_score(marks) as
    case
        when typeof(marks) = 'VARCHAR' and internal.are_digits(internal.digits(marks::varchar))
            then internal.digits(marks::varchar)::bigint
        when typeof(marks) <> 'VARCHAR' and regexp_full_match(
            marks::varchar, '[012]{1,' || internal.word_length() || '}'
        ) then marks::varchar::bigint
        when marks is not null then error(
            '''' || marks::varchar || ''' is not a score. Give ' || internal.word_length()
            || ' tiles, each B, Y or G, or 0, 1 or 2, or a coloured square.'
        )
    end;
