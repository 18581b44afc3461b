-- True for a guess in the dataset, however it was typed; for anything else, an error that names it.
create macro internal.unknown_guess(text) as
    error(
        coalesce('''' || text || '''', 'NULL') || ' is not a guess in this dataset. '
        || 'Check its spelling, or build from lists that have it.'
    );

create macro internal.known_guess(text) as (
    select case when count(*) > 0 then true else internal.unknown_guess(text) end
    from (select word as _word from words where is_guess)
    where _word = internal.spell(text)
);
