-- One row for each clue in a text such as 'parse:BBYBB clint:BBYYB', or in a list of clues, or an
-- error that names the first one that is wrong, or whose colours no word can give.

-- A list as one text, which is NULL if any of its items is.
--
-- DuckDB pastes an argument in wherever a macro names it, and plans each copy apart. Clues are
-- often a long expression, so this names them only once.
create macro internal.joined(items) as (
    select case
        when typeof(_items) not like '%]' then _items::varchar
        when list_count(try_cast(_items as varchar[])) = len(try_cast(_items as varchar[]))
            then coalesce(array_to_string(try_cast(_items as varchar[]), ' '), '')
    end
    from (select items as _items)
);

create macro internal.items(text) as
    regexp_extract_all(text, '[^\s\pZ,;]+');

create macro internal.clue(played, digits) as
    played || ':' || translate(digits, '012', 'BYG');

create macro internal.recoloured(digits, place, colour) as
    left(digits, place - 1) || colour || substr(digits, place + 1);

-- Each clue as it was typed and as it is read, whether or not a word can give its colours.
create macro internal.typed_clues(text) as table
    with typed as (
        select unnest(internal.items(_all)) as _clue, _all
        from (
            select coalesce(
                internal.joined(text), error('The clues are NULL. Give '''' for no clues.')
            ) as _all
        )
    ),

    halves as (
        select
            _clue as clue,
            split_part(_clue, ':', 1) as typed_guess,
            internal.digits(split_part(_clue, ':', 2), beside := _all) as digits
        from typed
    ),

    -- Checking in a filter, and materialising, keeps the optimiser from skipping the checks.
    checked as materialized (
        select clue, known.word as guess, known.letters, digits
        from halves
        left join (from words where is_guess) as known on known.word = internal.spell(typed_guess)
        where case
            when not regexp_full_match(clue, '[^:]+:[^:]+') or not internal.are_digits(digits)
                then error(
                    '''' || clue || ''' is not a clue. Write the guess, a colon and '
                    || internal.word_length() || ' tiles, each B, Y or G, or 0, 1 or 2, '
                    || 'or a coloured square, as in crane:BYBBG.'
                )
            when known.word is null then internal.unknown_guess(typed_guess)
            else true
        end
    )

    from checked;

create macro internal.clues(text) as table
    with given as materialized (
        select distinct guess, letters, digits from internal.typed_clues(text)
    ),

    tiles as (
        select
            guess,
            letters,
            digits,
            unnest(letters) as letter,
            unnest(string_split(digits, '')) as colour,
            generate_subscripts(letters, 1) as place
        from given
    ),

    -- Some word gives a score unless one of the guess's letters breaks one of the two rules below.
    copies as (
        select
            guess,
            letters,
            digits,
            letter,
            min(place) filter (colour = '0') as first_grey,
            max(place) filter (colour = '1') as last_yellow,
            count(*) filter (colour = '1') as yellows,
            len(replace(digits, '2', '')) - count(*) filter (colour <> '2') as other_places
        from tiles
        group by guess, letters, digits, letter
    ),

    possible as materialized (
        select guess, letters, digits
        from copies
        where case
            when first_grey < last_yellow then error(
                'No word gives the colours ' || internal.clue(guess, digits) || ': a repeated '
                || letter || ' is yellow before it is grey, and never after. Did you mean '
                || internal.clue(guess, internal.recoloured(
                    internal.recoloured(digits, first_grey, '1'), last_yellow, '0'
                )) || '?'
            )
            when yellows > other_places then error(
                'No word gives the colours ' || internal.clue(guess, digits) || ': the yellow '
                || letter || ' has no other place to go. Did you mean '
                || internal.clue(guess, internal.recoloured(digits, last_yellow, '0'))
                || ', or is a green wrong?'
            )
            else true
        end
    )

    select distinct guess, letters, digits::bigint as score
    from possible;
