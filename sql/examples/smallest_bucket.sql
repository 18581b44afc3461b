-- Is there any guess whose smallest bucket holds more than one solution?
select count(*) filter (min_bucket > 1) as such_guesses, count(*) as all_guesses
from guess_stats;
