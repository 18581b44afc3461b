-- What should I play next, in hard mode, after two clues?
select guess, is_candidate, round(expected_information, 4) as bits
from next_guesses('parse:BBYBB clint:BBYYB', mode := 'hard')
limit 3;
