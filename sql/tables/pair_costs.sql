-- The best fixed pairs of openers by their true cost: one row for each pair, best first.
--
-- `found` has the search's results: the two words, their losses and total, and whether the search
-- has ruled out every other pair. `stakes` has each solution's weight.
select
    first_guess::varchar as first_guess,
    second_guess::varchar as second_guess,
    total::bigint as total_guesses,
    (total / (select sum(weight) from stakes))::double as avg_guesses,
    case when is_proven then rank() over (order by losses, total) end::bigint as rank,
    losses::bigint as losses
from found
order by losses, total, first_guess, second_guess;
