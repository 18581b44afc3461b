-- What are my opener's optimal second guesses? Needs --with book.
select clues, candidate_count, guess, round(avg_guesses, 4) as more_guesses
from book
where opener = 'crane' and mode = 'normal' and turn = 2
order by candidate_count desc, clues
limit 5;
