-- What should I play next, in hard mode, after this clue?
select guess, is_candidate, round(expected_information, 4) as bits
from next_guesses('parse:BBYBB', mode := 'hard')
limit 3;
