-- A word's weight as a solution, or else 0. Rankings give a tie to the likelier word.
create macro internal.weight_of(played) as (
    select coalesce(max(_weight), 0)
    from (select word as _word, weight as _weight from words)
    where _word = played
);
