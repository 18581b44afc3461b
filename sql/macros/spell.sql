-- The steps by which a typed word becomes the dataset's spelling of it, as in Python's
-- Spelling.normalise. internal.spell chains just those that the dataset's settings call for,
-- because DuckDB would bind the others anew in every query.
create macro internal.turkish(text) as
    replace(replace(replace(text, 'I' || chr(775), 'i'), 'İ', 'i'), 'I', 'ı');

-- DuckDB's lower() drops the dot of İ, and does not know that a final Σ becomes ς.
create macro internal.lowered(text) as
    lower(regexp_replace(replace(text, 'İ', 'i' || chr(775)), '([^-‐])Σ($|[-‐])', '\1ς\2', 'g'));

create macro internal.folded(text) as
    array_to_string([
        coalesce(internal.fold_to()[list_position(internal.fold_from(), letter)], letter)
        for letter in if(
            internal.letters() = 'grapheme',
            [substring_grapheme(text, place, 1) for place in range(1, length_grapheme(text) + 1)],
            string_split(text, '')
        )
    ], '');
