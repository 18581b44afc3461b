-- The steps by which a typed word becomes the dataset's spelling of it, as in Python's
-- Spelling.normalise. internal.spell chains just those that the dataset's settings call for,
-- because DuckDB would bind the others anew in every query.
create macro internal.turkish(text) as
    replace(replace(replace(text, 'I' || chr(775), 'i'), 'İ', 'i'), 'I', 'ı');

-- DuckDB's lower() drops the dot of İ, and does not know that a final Σ becomes ς.
create macro internal.lowered(text) as
    lower(regexp_replace(replace(text, 'İ', 'i' || chr(775)), '([^-‐])Σ($|[-‐])', '\1ς\2', 'g'));

-- A fold applies to a letter together with its marks, so each is fenced off before replacing.
create macro internal.fenced(text) as
    regexp_replace(text, '(\PM\pM*)', chr(2) || '\1' || chr(3), 'g');

create macro internal.unfenced(text) as
    translate(text, chr(2) || chr(3), '');
