-- Each word must have one frequency, on the Zipf scale of 0 to 9, and no rare word may be common.
select word, count(word_frequencies.zipf) as frequencies, max(word_frequencies.zipf) as zipf
from words
full join word_frequencies using (word)
group by word
having frequencies <> 1
    or count(words.word) <> 1
    or max(word_frequencies.zipf) not between 0 and 9
    or bool_or(is_common is null or (is_common and word_frequencies.zipf < 3));
