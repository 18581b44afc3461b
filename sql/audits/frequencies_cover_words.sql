-- Each word must have one frequency, on the Zipf scale of 0 to 9.
select word, count(word_frequencies.zipf) as frequencies, max(word_frequencies.zipf) as zipf
from words
full join word_frequencies using (word)
group by word
having frequencies <> 1 or count(words.word) <> 1 or max(word_frequencies.zipf) not between 0 and 9;
