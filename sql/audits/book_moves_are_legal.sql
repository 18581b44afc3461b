-- Every move in the book must be one that its mode allows after its clues.
--
-- The parameters are a row of queries/book_parts.sql.
with moves as (
    select opener, mode, clues, guess, unnest(string_split(clues, ' ')) as clue
    from book
    where mode = $1 and opener between $2 and $3 and mode <> 'normal' and clues <> ''
)

select distinct opener, mode, clues, guess
from moves
inner join words as move on move.word = guess
inner join words as earlier on earlier.word = split_part(clue, ':', 1)
cross join range(1, internal.word_length() + 1) as tile (place)
where not internal.allows(
    mode,
    earlier.letters,
    try_cast(internal.digits(split_part(clue, ':', 2)) as bigint),
    move.letters,
    place
);
