-- How common a word is, or NULL if the build cannot tell. Of words that tie and are equally likely,
-- rankings put the commoner first.
create macro internal.zipf_of(played) as (
    select _zipf
    from (select word as _word, zipf as _zipf from internal.word_frequencies())
    where _word = played
);
