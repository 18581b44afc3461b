-- True for a guess in the dataset, however it was typed; for anything else, an error that names it.
create macro internal.unknown_guess(text) as
    error(
        coalesce('''' || text || '''', 'NULL') || ' is not a guess in this dataset. '
        || 'Check its spelling, or build from lists that have it.'
    );

create macro internal.known_guess(text) as (
    select if(count(*) > 0, true, internal.unknown_guess(text))
    from words as known
    where known.word = internal.spell(text) and known.is_guess
);
