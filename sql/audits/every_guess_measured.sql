-- Each guess must have one row of statistics.
select word, count(guess_stats.guess) as row_count
from (from words where is_guess) as expected
full join guess_stats on guess_stats.guess = expected.word
group by word
having word is null or row_count <> 1;
